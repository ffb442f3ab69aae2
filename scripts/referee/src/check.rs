//! Judges a solution on stored cases.

use anyhow::{Result, bail};
use judge::cases::Case;
use judge::console;
use judge::process::{pool, runner::Runner};
use judge::report;
use judge::verdict::Verdict;
use std::ops::ControlFlow;
use workspace::invocation::Invocation;
use workspace::options::Options;
use workspace::problem::Problem;
use workspace::selection::Selection;

/// Returns whether every case passed.
pub fn run(invocation: &Invocation, problems: &[Problem], given: &Options) -> Result<bool> {
    let (mut selections, mut notes) = (Vec::new(), Vec::new());
    for problem in problems {
        let (selection, found) = Selection::find(problem)?;
        notes.extend(found.notes);
        if !found.cases.is_empty() {
            selections.push((problem, selection, found.cases));
        } else if problem.is_named() {
            notes.iter().for_each(|note| console::note(note));
            bail!(selection.lacks_cases());
        } else {
            notes.push(selection.lacks_cases());
        }
    }
    let tasks: Vec<(&Problem, &Selection, &Case)> = selections
        .iter()
        .flat_map(|(problem, selection, cases)| cases.iter().map(move |case| (*problem, selection, case)))
        .collect();
    if tasks.is_empty() {
        let last = notes.pop().unwrap_or("there are no problems to judge".into());
        notes.iter().for_each(|note| console::note(note));
        bail!(last);
    }

    let judge = |runner: &Runner, index: usize| {
        let (problem, selection, case) = tasks[index];
        let name = selection.name(case);
        let judgement = selection.judge(&name).judge(runner, case, &format!(" on {name}"))?;
        // Only --show lets in a case that nothing can judge.
        let counts = case.expected.is_some() || problem.options.settings.helper_decides();
        let verdict = counts.then_some(judgement.verdict);
        let mut lines = match given.show {
            true => report::in_full(&name, verdict, &judgement, case),
            false => report::in_brief(&name, &judgement, Some((case, problem.options.settings.rules))),
        };
        if verdict.is_some_and(|verdict| verdict != Verdict::AC) {
            lines += &invocation.rerun(&selection.arguments(case, &name), given);
        }
        Ok((verdict, lines))
    };
    let (mut passed, mut failed) = (0, 0);
    let jobs = problems.iter().map(|problem| problem.options.jobs).max().unwrap_or(1);
    pool::in_order(jobs, tasks.len(), judge, |_, (verdict, lines)| {
        match verdict {
            Some(Verdict::AC) => passed += 1,
            Some(_) => failed += 1,
            None => {}
        }
        console::print(&lines).map(ControlFlow::<()>::Continue)
    })?;

    // Here, after however long a report, they will be seen.
    notes.iter().for_each(|note| console::note(note));
    console::print(&format!("{passed} passed, {failed} failed\n"))?;
    Ok(failed == 0)
}
