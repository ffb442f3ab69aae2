//! Judges a solution on random inputs, and reports the first failure once it is shrunk.

use crate::request::StressRequest;
use crate::rerun::Rerun;
use crate::{keeping, problems};
use anyhow::{Result, ensure};
use builder::program::Program;
use judge::process::{pool, runner::Runner};
use judge::report;
use judge::verdict::role::Role;
use judge::verdict::{Programs, Verdict};
use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};
use stress::coverage::{self, Coverage};
use stress::inputs::CaseGenerator;
use stress::reference;
use stress::saving::FailureFiles;
use stress::schedule::{Arguments, Schedule};
use stress::shrink::{self, Failure};
use support::shell::quote;
use support::{console, text};
use workspace::launch::invocation::Invocation;
use workspace::problem::load::Problem;
use workspace::problem::plan::Plan;

const USUAL_RUNS: usize = 200;

/// Returns whether every run passed.
pub fn run(invocation: &Invocation, request: &StressRequest) -> Result<bool> {
    let plan = problems::prepare_one(Plan::new(problems::to_stress(invocation, request)?, &Role::ALL)?)?;
    let problem = &plan.problem;
    let programs = plan.build()?;
    ensure_makes_cases(&plan)?;
    reference::try_on_samples(&programs.helpers, &problem.settings, problem.samples()?)?;
    let start = SystemTime::now();
    let runs = problem.options.runs.unwrap_or(USUAL_RUNS);
    let seed = announce_seed(problem)?;
    let schedule = Schedule::growing(&seed, runs, problem.options.max_size);
    let generator = CaseGenerator::new(problem.name(), &programs.helpers, &problem.settings, schedule);
    let mut coverage = Coverage::default();
    let found = first_failure(&plan, &programs, &generator, &mut coverage)?;
    coverage::warn_of_ignored_seed(&generator, &Runner::new()?);
    let Some((index, failure)) = found else {
        coverage.warn_of_constant_answer();
        if coverage.distinct_inputs() < runs {
            console::print(&format!("{runs} inputs, {} distinct\n", coverage.distinct_inputs()))?;
        }
        console::print(&format!("{runs} passed, 0 failed\n"))?;
        return Ok(true);
    };

    let files = FailureFiles::claim(&invocation.target().join("stress"), name_of(problem), start);
    let destination =
        if files.fault().is_none() { format!(" in {}", files.input.display()) } else { String::new() };
    console::print(&format!("run {} of {runs} failed; shrinking it{destination}\n", index + 1))?;
    let (failure, remarks) = shrink::shrink(&programs, &problem.settings, &generator, &files, failure)?;
    for remark in remarks {
        console::print(&format!("{remark}\n"))?;
    }
    console::print(&describe(name_of(problem), &failure, files.fault().is_none()))?;

    let Arguments { seed: generators_seed, size } = failure.arguments;
    console::print(&format!("    first failed on the generator's SEED SIZE: {generators_seed} {size}\n"))?;
    if request.save
        && let Some(dir) = &problem.dir
    {
        console::print(&keeping::save(dir, &failure.pair)?)?;
    }

    if let Some(fault) = files.fault() {
        let seed = quote([&seed]);
        console::note(&format!(
            "the failure, found with --seed {seed} on {}, was not saved: {fault}",
            failure.arguments
        ));
        return Ok(false);
    }
    if !request.save
        && let Some(dir) = &problem.dir
    {
        console::print(&keeping::command_line(dir, &files.input, &failure.pair))?;
    }
    console::print(&Rerun::new(invocation, &request.overrides).line(&selection(problem, &files.input)))?;
    Ok(false)
}

/// Fails unless the plan has the helpers that make a case and say what is right.
pub fn ensure_makes_cases(plan: &Plan) -> Result<()> {
    ensure!(plan.helpers.has(Role::Generator), plan.problem.lacks(Role::Generator));
    ensure!(plan.helpers.has(Role::Reference) || plan.helpers.decide(), plan.problem.lacks(Role::Reference));
    Ok(())
}

/// Prints the run's seed, and returns it.
pub fn announce_seed(problem: &Problem) -> Result<String> {
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let seed = problem.options.seed.clone().unwrap_or(now.to_string());
    console::print(&format!("seed {seed}\n"))?;
    Ok(seed)
}

/// What the saved files are called.
pub fn name_of(problem: &Problem) -> &str {
    problem.name().unwrap_or("failure")
}

/// The arguments that have check.sh judge the problem on a saved `input`.
pub fn selection(problem: &Problem, input: &Path) -> Vec<OsString> {
    let selector = problem.name().map(OsString::from).into_iter();
    selector.chain(["--cases".into(), input.into()]).collect()
}

/// The failure's input, outputs and verdict. What is not saved in a file is printed whole.
fn describe(name: &str, failure: &Failure, is_saved: bool) -> String {
    let show = if is_saved { beginning } else { whole };
    let mut lines = show("input", &failure.pair.input);
    if let Some(expected) = &failure.pair.expected {
        lines += &show("expected", expected);
    }
    lines += &beginning("found", &failure.judgement.solution.output);
    lines + &report::in_brief(name, &failure.judgement, None)
}

/// The first run that fails, and its index.
fn first_failure(
    plan: &Plan,
    programs: &Programs,
    generator: &CaseGenerator,
    coverage: &mut Coverage,
) -> Result<Option<(usize, Failure)>> {
    let problem = &plan.problem;
    let runs = generator.schedule.count;
    let attempt = |runner: &Runner, index| {
        let made = generator.make(runner, index)?;
        let judgement =
            shrink::judge_pair(runner, programs, &problem.settings, &made.pair, &made.arguments.to_string())?;
        Ok((made, judgement))
    };
    let mut refusals = 0;
    let found = pool::in_order(problem.options.jobs(), runs, attempt, |index, (made, judgement)| {
        console::progress(&format!("run {} of {runs}", index + 1));
        coverage.add(&made.pair);
        refusals += made.refused;
        if judgement.verdict == Verdict::AC {
            return Ok(ControlFlow::Continue(()));
        }
        let failure = Failure { pair: made.pair, judgement, effort: made.effort, arguments: made.arguments };
        Ok(ControlFlow::Break((index, failure)))
    })?;

    // A problem's own validator may refuse on purpose, as draw-cards' does ties.
    if refusals > 0 && !matches!(plan.helpers.get(Role::Validator), Some(Program::Crate { .. })) {
        console::note(&format!(
            "the validator refused {refusals} of the generated inputs; others were drawn"
        ));
    }
    Ok(found)
}

fn whole(heading: &str, bytes: &[u8]) -> String {
    format!("{heading}:\n{}\n", String::from_utf8_lossy(bytes.strip_suffix(b"\n").unwrap_or(bytes)))
}

/// The start of a text, under a heading.
fn beginning(heading: &str, bytes: &[u8]) -> String {
    const MOST_BYTES: usize = 8000;
    const MOST_LINES: usize = 20;
    let mut lines = text::first_lines(bytes, MOST_BYTES);
    if lines.len() > MOST_LINES {
        lines.splice(MOST_LINES.., ["...".into()]);
    }
    lines.iter().fold(format!("{heading}:\n"), |shown, line| shown + line + "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_runs_are_the_manuals() {
        let row = format!("| `--runs N` | how many inputs | {USUAL_RUNS} |");
        assert!(include_str!("../../docs/stressing.md").contains(&row));
    }

    #[test]
    fn a_long_text_is_cut() {
        assert_eq!(beginning("x", "1\n".repeat(20).as_bytes()), format!("x:\n{}", "1\n".repeat(20)));
        assert_eq!(beginning("x", "1\n".repeat(21).as_bytes()), format!("x:\n{}...\n", "1\n".repeat(20)));
        assert_eq!(beginning("x", &[b'1'; 8000]), format!("x:\n{}\n", "1".repeat(8000)));
        assert_eq!(
            beginning("x", &[b'1'; 8001]),
            format!("x:\n{}\n(cut: 8001 bytes in all)\n", "1".repeat(8000))
        );
    }
}
