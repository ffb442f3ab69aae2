//! Runs a solution on the largest random inputs, and keeps the one that takes longest.

use crate::request::StressRequest;
use crate::rerun::Rerun;
use crate::{problems, random_run};
use anyhow::{Result, ensure};
use judge::process::wire::{MB, RunStats};
use judge::process::{pool, runner::Runner};
use judge::report;
use judge::verdict::role::Role;
use judge::verdict::{Judgement, Verdict};
use std::ops::ControlFlow;
use std::time::SystemTime;
use stress::coverage;
use stress::inputs::{CaseGenerator, GeneratedCase};
use stress::saving::FailureFiles;
use stress::schedule::{Arguments, Schedule};
use support::console;
use workspace::launch::invocation::Invocation;
use workspace::problem::plan::Plan;

const USUAL_RUNS: usize = 20;
/// No output is looked at, so neither a reference nor a checker is needed.
const ROLES: [Role; 3] = [Role::Interactor, Role::Generator, Role::Validator];

/// What is remembered of each run.
struct Measurement {
    stats: RunStats,
    arguments: Arguments,
}

/// Returns whether every run kept within the limits. The first that does not ends the hunt.
pub fn run(invocation: &Invocation, request: &StressRequest) -> Result<bool> {
    let plan = problems::prepare_one(Plan::new(problems::to_stress(invocation, request)?, &ROLES)?)?;
    let problem = &plan.problem;
    let programs = plan.build()?;
    ensure!(plan.helpers.has(Role::Generator), problem.lacks(Role::Generator));
    let start = SystemTime::now();
    let runs = problem.options.runs.unwrap_or(USUAL_RUNS);
    // A cap in the problem's `options` is for its reference, which does not run here.
    let max_size = request.overrides.options.max_size;
    let schedule = Schedule::growing(&random_run::announce_seed(problem)?, runs, max_size).at_max_size();
    let generator = CaseGenerator::new(problem.name(), &programs.helpers, &problem.settings, schedule);

    let attempt = |runner: &Runner, index| generator.make_and_judge(runner, index, &programs);
    let mut kept = None::<(Judgement, GeneratedCase)>;
    let mut all = Vec::new();
    let outcome = pool::in_order(problem.options.jobs(), runs, attempt, |index, (judgement, made)| {
        console::progress(&format!("run {} of {runs}", index + 1));
        let stats = judgement.solution.stats;
        let has_failed = judgement.verdict != Verdict::AC;
        let is_slowest = kept.as_ref().is_none_or(|(other, _)| stats.seconds >= other.solution.stats.seconds);
        all.push(Measurement { stats, arguments: made.arguments });
        if has_failed || is_slowest {
            kept = Some((judgement, made));
        }
        Ok(if has_failed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    });
    // What was found is saved, even if a helper has failed since.
    let Some((judgement, made)) = kept else { return outcome.map(|_| true) };
    let name = random_run::name_of(problem);
    let files =
        FailureFiles::claim(&invocation.target().join("stress"), &format!("{name}.slowest"), start, None);
    files.save_input(&made.pair.input);

    let mut lines = peaks(&all);
    let has_passed = judgement.verdict == Verdict::AC;
    if !has_passed {
        lines += &format!("run {} of {runs} failed on {}\n", all.len(), made.arguments);
        lines += &report::in_brief(name, &judgement, None);
    }
    if let Some(fault) = files.fault() {
        console::note(&format!("the input was not saved: {fault}"));
    } else {
        let which = if has_passed { "slowest" } else { "failing" };
        lines += &format!("the {which} input is in {}\n", files.input.display());
        let mut selection = random_run::selection(problem, &files.input);
        selection.push("--show".into());
        lines += &Rerun::new(invocation, &request.overrides).line(&selection);
    }
    console::print(&lines)?;
    if outcome.is_ok() {
        coverage::warn_of_ignored_seed(&generator, &Runner::new()?);
    }
    outcome?;
    Ok(has_passed)
}

/// A line each for the highest time and the highest memory.
fn peaks(all: &[Measurement]) -> String {
    let highest = |figure: fn(&RunStats) -> f64| {
        let run = all.iter().max_by(|a, b| figure(&a.stats).total_cmp(&figure(&b.stats)));
        run.map(|run| (figure(&run.stats), run.arguments.to_string())).unwrap_or_default()
    };
    let (seconds, slowest) = highest(|stats| stats.seconds);
    let (megabytes, largest) = highest(|stats| stats.memory / MB);
    format!("highest time   {seconds:7.3} s  on {slowest}\nhighest memory {megabytes:7.1} MB on {largest}\n")
}
