//! Judges a solution on stored cases.

use crate::cases::Case;
use crate::judge::Verdict;
use crate::options::Options;
use crate::problem::Problem;
use crate::runner::Runner;
use crate::selection::Selection;
use crate::workspace::Workspace;
use crate::{Result, console, pool, report};
use std::ops::ControlFlow;

/// Returns whether every case passed.
pub fn run(workspace: &Workspace, problems: &[Problem], typed: &Options) -> Result<bool> {
    let (mut selections, mut notes) = (Vec::new(), Vec::new());
    for problem in problems {
        let (selection, found) = Selection::find(problem)?;
        notes.extend(found.notes);
        if !found.cases.is_empty() {
            selections.push((selection, found.cases));
        } else if typed.operands.is_empty() && typed.cases.is_none() {
            // Nobody asked for this problem by name, and it may be unfinished.
            notes.push(selection.lacks_cases());
        } else {
            notes.iter().for_each(|note| console::note(note));
            return Err(selection.lacks_cases());
        }
    }
    let tasks: Vec<(&Selection, &Case)> = selections
        .iter()
        .flat_map(|(selection, cases)| cases.iter().map(move |case| (selection, case)))
        .collect();
    if tasks.is_empty() {
        return Err(notes.pop().unwrap_or("there are no problems to judge".into()));
    }

    let judge = |runner: &Runner, index: usize| {
        let (selection, case) = tasks[index];
        let name = selection.name(case);
        let judgement = selection.judge(&name).judge(runner, case, &format!(" on {name}"))?;
        let mut lines = report::describe(&name, &judgement, Some(&case.input));
        let passed = judgement.verdict == Verdict::AC;
        if !passed {
            lines += &workspace.rerun(&selection.arguments(case, &name), typed);
        }
        Ok((passed, lines))
    };
    let mut failed = 0;
    let jobs = problems.iter().map(|problem| problem.options.jobs).max().unwrap_or(1);
    pool::in_order(jobs, tasks.len(), judge, |_, (passed, lines)| {
        failed += usize::from(!passed);
        console::print(&lines).map(ControlFlow::<()>::Continue)
    })?;

    // Here, after however long a report, they will be seen.
    notes.iter().for_each(|note| console::note(note));
    console::print(&format!("{} passed, {failed} failed\n", tasks.len() - failed))?;
    Ok(failed == 0)
}
