//! Judges a solution on random inputs, and reports the first failure once it is shrunk.

use crate::judge::Verdict;
use crate::maker::Maker;
use crate::options::{Options, Role};
use crate::problem::Problem;
use crate::program::Program;
use crate::runner::Runner;
use crate::saving::Place;
use crate::shrink::{self, Failure};
use crate::workspace::Workspace;
use crate::{Result, console, pool, report};
use itertools::Itertools;
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::time::{SystemTime, UNIX_EPOCH};

/// Returns whether every run passed.
pub fn run(workspace: &Workspace, problem: &Problem, typed: &Options) -> Result<bool> {
    let (start, runs) = (SystemTime::now(), problem.options.runs);
    let now = start.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    let seed = problem.options.seed.clone().unwrap_or(now.to_string());
    let maker = Maker::new(problem, &seed, runs)?;
    console::print(&format!("seed {seed}\n"))?;
    let Some((index, failure)) = first_failure(problem, &maker)? else {
        return console::print(&format!("{runs} passed, 0 failed\n")).map(|()| true);
    };

    let name = problem.home.as_ref().map_or("failure", |home| &home.name);
    let place = Place::claim(&workspace.target.join("stress"), name, start)?;
    console::print(&format!(
        "run {} of {runs} failed; shrinking it in {}\n",
        index + 1,
        place.input.display()
    ))?;
    let (Failure { pair, judgement, .. }, remarks) =
        shrink::shrink(problem, &maker, &place, failure, maker.size(index))?;

    let mut lines: String = remarks.iter().map(|remark| format!("{remark}\n")).collect();
    lines += &show("input", &pair.input);
    lines.extend(pair.expected.map(|expected| show("expected", &expected)));
    lines += &show("found", &judgement.solution.output);
    lines += &report::describe(name, &judgement, None);
    let selector = problem.home.iter().map(|home| home.name.as_ref());
    lines +=
        &workspace.rerun(&selector.chain(["--cases".as_ref(), place.input.as_os_str()]).collect_vec(), typed);
    console::print(&lines).map(|()| false)
}

/// The first run that fails, and its index.
fn first_failure(problem: &Problem, maker: &Maker) -> Result<Option<(usize, Failure)>> {
    let (Options { jobs, runs, helpers, .. }, hasher) = (&problem.options, RandomState::new());
    let attempt = |runner: &Runner, index| {
        let made = maker.make(runner, index)?;
        let judgement = shrink::judge(problem, runner, &made.pair, &made.occasion)?;
        let hash = hasher.hash_one(&made.pair.input);
        let failed = judgement.verdict != Verdict::AC;
        Ok((
            hash,
            made.refused,
            failed.then_some(Failure { pair: made.pair, judgement, effort: made.effort }),
        ))
    };
    let (mut first_hash, mut varies, mut refusals) = (None, false, 0);
    let found = pool::in_order(*jobs, *runs, attempt, |index, (hash, refused, failure)| {
        varies |= *first_hash.get_or_insert(hash) != hash;
        refusals += refused;
        console::progress(&format!("run {} of {runs}", index + 1));
        Ok(failure.map_or(ControlFlow::Continue(()), |failure| ControlFlow::Break((index, failure))))
    })?;

    if found.is_none() && *runs > 1 && !varies {
        console::note(shrink::MONOTONOUS);
    }
    // A problem's own validator may refuse on purpose, as draw-cards' does ties.
    if refusals > 0 && matches!(helpers.get(&Role::Validator), Some(Program::Line { .. })) {
        console::note(&format!(
            "the validator refused {refusals} of the generated inputs; others were drawn"
        ));
    }
    Ok(found)
}

/// The start of a text, under a heading.
fn show(heading: &str, bytes: &[u8]) -> String {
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
    use super::show;

    #[test]
    fn a_long_text_is_cut() {
        assert_eq!(show("x", "1\n".repeat(20).as_bytes()), format!("x:\n{}", "1\n".repeat(20)));
        assert_eq!(show("x", "1\n".repeat(21).as_bytes()), format!("x:\n{}...\n", "1\n".repeat(20)));
        assert_eq!(show("x", &[b'1'; 8000]), format!("x:\n{}\n", "1".repeat(8000)));
        assert_eq!(show("x", &[b'1'; 8001]), format!("x:\n{}\n(cut: 8001 bytes in all)\n", "1".repeat(8000)));
    }
}
