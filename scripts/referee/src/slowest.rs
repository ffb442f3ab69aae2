//! Runs a solution on the largest random inputs, and keeps the one that takes longest.

use crate::stressing;
use anyhow::Result;
use judge::process::wire::{MB, RunStats};
use judge::process::{pool, runner::Runner};
use judge::report;
use judge::verdict::{Judgement, Verdict};
use std::ops::ControlFlow;
use std::time::SystemTime;
use stress::inputs::GeneratedCase;
use stress::saving::FailureFiles;
use support::console;
use support::files::digest;
use workspace::launch::invocation::Invocation;
use workspace::problem::plan::Plan;
use workspace::problem::request::Request;

/// Returns whether every run kept within the limits. The first that does not ends the hunt.
pub fn run(invocation: &Invocation, request: &Request, plan: &Plan) -> Result<bool> {
    let judge = &plan.build()?;
    let start = SystemTime::now();
    let runs = plan.runs;
    let (generator, _) = stressing::begin(plan, judge)?;
    let attempt = |runner: &Runner, index| {
        let made = generator.make(runner, index)?;
        Ok((stress::shrink::judge(judge, runner, &made.pair, &made.occasion)?, made))
    };
    let mut kept = None::<(Judgement, GeneratedCase)>;
    let mut all = Vec::new();
    let outcome = pool::in_order(plan.jobs, runs, attempt, |index, (judgement, made)| {
        console::progress(&format!("run {} of {runs}", index + 1));
        let stats = judgement.solution.stats;
        let has_failed = judgement.verdict != Verdict::AC;
        all.push((stats, made.occasion.clone(), digest(&made.pair.input)));
        if has_failed
            || kept.as_ref().is_none_or(|(slowest, _)| stats.seconds >= slowest.solution.stats.seconds)
        {
            kept = Some((judgement, made));
        }
        Ok(if has_failed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    });
    // What was found is saved, even if a helper has failed since.
    let Some((judgement, made)) = kept else { return outcome.map(|_| true) };
    let name = stressing::name_of(plan);
    let place = FailureFiles::claim(&invocation.target().join("stress"), &format!("{name}.slowest"), start);
    place.save_input(&made.pair.input);

    let highest = |figure: fn(&RunStats) -> f64| {
        let runs = all.iter().map(|(stats, occasion, _)| (figure(stats), &**occasion));
        runs.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    };
    let (seconds, slowest) = highest(|run| run.seconds);
    let (bytes, largest) = highest(|run| run.memory);
    let mut lines =
        format!("highest time   {seconds:7.3} s {slowest}\nhighest memory {:7.1} MB{largest}\n", bytes / MB);
    let has_passed = judgement.verdict == Verdict::AC;
    if !has_passed {
        lines += &format!("run {} of {runs} failed{}\n", all.len(), made.occasion);
        lines += &report::in_brief(name, &judgement, None);
    }
    if let Some(fault) = place.fault() {
        console::note(&format!("the input was not saved: {fault}"));
    } else {
        lines += &format!(
            "the {} input is in {}\n",
            if has_passed { "slowest" } else { "failing" },
            place.input.display()
        );
        let mut selection = stressing::selection(plan, &place.input);
        selection.push("--show".into());
        lines += &invocation.rerun(&selection, request);
    }
    console::print(&lines)?;
    if all.len() > 1 && all.iter().all(|(_, _, input)| *input == all[0].2) {
        console::note(stress::shrink::MONOTONOUS);
    }
    outcome.map(|_| has_passed)
}
