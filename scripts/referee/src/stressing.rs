//! Judges a solution on random inputs, and reports the first failure once it is shrunk.

use anyhow::Result;
use judge::process::{pool, runner::Runner};
use judge::report;
use judge::verdict::role::Role;
use judge::verdict::{Judge, Verdict};
use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};
use stress::inputs::{CaseGenerator, Pair};
use stress::saving::FailureFiles;
use stress::shrink::Failure;
use support::console;
use support::files::digest;
use support::shell::quote;
use workspace::build::program::Program;
use workspace::launch::invocation::Invocation;
use workspace::problem::plan::{Plan, ProblemDir};
use workspace::problem::request::Request;

/// Returns whether every run passed.
pub fn run(invocation: &Invocation, request: &Request, plan: &Plan) -> Result<bool> {
    let judge = &plan.build()?;
    let start = SystemTime::now();
    let runs = plan.runs;
    let (generator, seed) = begin(plan, judge)?;
    let Some((index, failure)) = first_failure(plan, judge, &generator)? else {
        return console::print(&format!("{runs} passed, 0 failed\n")).map(|()| true);
    };

    let name = name_of(plan);
    let place = FailureFiles::claim(&invocation.target().join("stress"), name, start);
    let destination =
        if place.fault().is_none() { format!(" in {}", place.input.display()) } else { String::new() };
    console::print(&format!("run {} of {runs} failed; shrinking it{destination}\n", index + 1))?;
    let (Failure { pair, judgement, occasion, .. }, remarks) =
        stress::shrink::shrink(judge, &generator, &place, failure, generator.size(index))?;

    let mut lines: String = remarks.iter().map(|remark| format!("{remark}\n")).collect();
    // What is not in a file is printed whole.
    let show = if place.fault().is_none() { beginning } else { whole };
    lines += &show("input", &pair.input);
    lines.extend(pair.expected.as_ref().map(|expected| show("expected", expected)));
    lines += &beginning("found", &judgement.solution.output);
    lines += &report::in_brief(name, &judgement, None);
    if let Some(fault) = place.fault() {
        console::print(&lines)?;
        console::note(&format!(
            "the failure, found with --seed {}{occasion}, was not saved: {fault}",
            quote([&seed])
        ));
        return Ok(false);
    }
    lines.extend(plan.home.as_ref().map(|home| keep(home, &place.input, &pair)));
    lines += &invocation.rerun(&selection(plan, &place.input), request);
    console::print(&lines).map(|()| false)
}

/// Prints the run's seed, and returns it with the maker of its inputs.
pub fn begin<'a>(plan: &'a Plan, judge: &'a Judge) -> Result<(CaseGenerator<'a>, String)> {
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let seed = plan.seed.clone().unwrap_or(now.to_string());
    let generator = CaseGenerator::new(plan, &judge.settings, &seed, plan.runs)?;
    console::print(&format!("seed {seed}\n")).map(|()| (generator, seed))
}

/// What the saved files are called.
pub fn name_of(plan: &Plan) -> &str {
    plan.name().unwrap_or("failure")
}

/// The arguments that have check.sh judge the problem on a saved `input`.
pub fn selection(plan: &Plan, input: &Path) -> Vec<OsString> {
    let selector = plan.name().map(OsString::from).into_iter();
    selector.chain(["--cases".into(), input.into()]).collect()
}

/// The line that shows how to make the failure at `saved` one of the problem's cases.
/// The case is named for its input, so it never takes the place of another.
fn keep(home: &ProblemDir, saved: &Path, pair: &Pair) -> String {
    let group = home.own_cases().join("edge");
    let case = group.join(format!("stress-{}", &digest(&pair.input[..])[8..]));
    let copy = |ending| format!("cp {}", quote([saved.with_extension(ending), case.with_extension(ending)]));
    let mut commands = vec![format!("mkdir -p {}", quote([&group])), copy("in")];
    commands.extend(pair.expected.as_ref().map(|_| copy("out")));
    format!("    keep: {}\n", commands.join(" && "))
}

/// The first run that fails, and its index.
fn first_failure(plan: &Plan, judge: &Judge, generator: &CaseGenerator) -> Result<Option<(usize, Failure)>> {
    let jobs = plan.jobs;
    let runs = plan.runs;
    let attempt = |runner: &Runner, index| {
        let made = generator.make(runner, index)?;
        let judgement = stress::shrink::judge(judge, runner, &made.pair, &made.occasion)?;
        let hash = digest(&made.pair.input);
        let failed = judgement.verdict != Verdict::AC;
        Ok((
            hash,
            made.refused,
            failed.then_some(Failure {
                pair: made.pair,
                judgement,
                effort: made.effort,
                occasion: made.occasion,
            }),
        ))
    };
    let mut first_hash = None;
    let mut varies = false;
    let mut refusals = 0;
    let found = pool::in_order(jobs, runs, attempt, |index, (hash, refused, failure)| {
        varies |= *first_hash.get_or_insert(hash.clone()) != hash;
        refusals += refused;
        console::progress(&format!("run {} of {runs}", index + 1));
        Ok(failure.map_or(ControlFlow::Continue(()), |failure| ControlFlow::Break((index, failure))))
    })?;

    if found.is_none() && runs > 1 && !varies {
        console::note(stress::shrink::MONOTONOUS);
    }
    // A problem's own validator may refuse on purpose, as draw-cards' does ties.
    if refusals > 0 && !matches!(plan.helpers.get(&Role::Validator), Some(Program::Crate(..))) {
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
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(MOST_BYTES)]);
    let more = text.lines().nth(MOST_LINES).map(|_| "...");
    let cut = (bytes.len() > MOST_BYTES).then(|| format!("(cut: {} bytes in all)", bytes.len()));
    let lines = text.lines().take(MOST_LINES).chain(more).chain(cut.as_deref());
    lines.fold(format!("{heading}:\n"), |shown, line| shown + line + "\n")
}

#[cfg(test)]
mod tests {
    use super::beginning;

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
