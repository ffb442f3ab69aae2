//! Judges the built file on the problem's cases. Where it fails, the original solution is judged too.

use anyhow::{Result, bail, ensure};
use builder::program::Program;
use judge::cases::{self, Case, CaseSet};
use judge::process::command::{Folder, Runnable};
use judge::process::{pool, runner::Runner};
use judge::report;
use judge::verdict::settings::Settings;
use judge::verdict::{Programs, Verdict, judge_case};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use support::console;
use workspace::problem::judge_list::{DEFAULT, JudgeEntry, JudgeList};
use workspace::problem::load::ProblemDir;
use workspace::problem::plan::Plan;

/// What the file is judged on.
#[derive(Clone, Copy)]
pub enum Cases<'a> {
    /// Those of the problem's that are in this submission's format.
    Stored(&'a JudgeEntry),
    /// What `--cases` names.
    Given(&'a Path),
}

enum Finding {
    /// How many cases there are, and the verdict and name of each that failed.
    Judged(usize, Vec<String>),
    /// The name of a case on which the file does worse than the original, and the report on it.
    Differs(String, String),
}

/// Returns a few words on how it went. Fails only if the `file` is not the same program as the plan's solution.
pub fn run(plan: &Plan, cases: Cases, file: Result<Runnable>) -> Result<String> {
    Ok(match file.and_then(|file| compare(plan, cases, file)) {
        Ok(Finding::Differs(name, report)) => {
            console::detail(&report);
            let complaint = match plan.solution {
                Some(Program::Crate { .. }) => format!("the one file fails {name}, which the crate passes"),
                _ => format!("the file fails {name} only when it stands alone, as it will on the judge"),
            };
            bail!("{complaint}; to print it all the same, add --no-check");
        }
        Ok(Finding::Judged(count, failures)) => match failures.first() {
            Some(first) => {
                format!("warning: the file fails {} of {count} cases, first with {first}", failures.len())
            }
            None => format!("the file passes {count} of {count} cases"),
        },
        Err(error) => format!("warning: the file was not checked: {error:#}"),
    })
}

fn compare(plan: &Plan, cases: Cases, file: Runnable) -> Result<Finding> {
    let (cases, top) = find(plan, cases)?;
    ensure!(!cases.is_empty(), "there are no cases");
    let settings = &plan.problem.settings;
    let submitted = Programs::new(Runnable { folder: Folder::Empty, ..file }, plan.build_helpers()?);
    let name_of = |case: &Case| case.name(&top);

    let mut failures = Vec::new();
    let mut original = None;
    let work = |runner: &Runner, index: usize| {
        judge_case(runner, &submitted, settings, &cases[index], &name_of(&cases[index]))
    };
    let difference = pool::in_order(plan.problem.options.jobs(), cases.len(), work, |index, judgement| {
        let case = &cases[index];
        let verdict = judgement.verdict;
        let name = name_of(case);
        if verdict != Verdict::AC {
            failures.push(format!("{verdict:?} on {name}"));
        }
        if !matches!(verdict, Verdict::WA | Verdict::RE) {
            return Ok(ControlFlow::Continue(()));
        }
        let (original, runner) = match &mut original {
            Some(built) => built,
            None => original.insert((plan.build()?, Runner::new()?)),
        };
        let arguments = plan
            .problem
            .dir
            .iter()
            .flat_map(|dir| plan.format_arguments(&case.name(&dir.own_cases())))
            .collect();
        let before =
            judge_case(runner, original, &Settings { arguments, ..settings.clone() }, case, &name)?.verdict;
        // A source file that crashes only when alone lacks a module, whatever else is wrong with it.
        let is_new_crash = verdict == Verdict::RE
            && before != verdict
            && plan.solution.iter().all(|own| own.as_crate().is_none());
        if before != Verdict::AC && !is_new_crash {
            return Ok(ControlFlow::Continue(()));
        }
        let report = report::in_brief(&name, &judgement, Some((case, settings.rules)));
        Ok(ControlFlow::Break(Finding::Differs(name, report)))
    })?;
    Ok(difference.unwrap_or(Finding::Judged(cases.len(), failures)))
}

/// The cases that can be judged, and the folder that they are named from. Any other gets a note.
fn find(plan: &Plan, cases: Cases) -> Result<(Vec<Case>, PathBuf)> {
    let (mut found, top) = match (cases, &plan.problem.dir) {
        (Cases::Given(path), _) => (cases::find(path)?, path.into()),
        (Cases::Stored(entry), Some(dir)) => (find_stored(dir, entry)?, dir.workspace.testcases()),
        (Cases::Stored(_), None) => bail!("there are no cases; name some with --cases"),
    };
    if !plan.helpers.decide() {
        let unanswered = found.cases.extract_if(.., |case| case.expected.is_none());
        found.skipped.extend(unanswered.map(|case| (case.input, "it has no expected output".into())));
    }
    found.notes(&top).iter().for_each(|note| console::note(note));
    Ok((found.cases, top))
}

fn find_stored(dir: &ProblemDir, entry: &JudgeEntry) -> Result<CaseSet> {
    let folder = dir.own_cases();
    if !folder.is_dir() {
        return Ok(CaseSet::default());
    }
    let mut found = cases::find(&folder)?;
    let is_wanted = |case: &Case| {
        is_in_format(&dir.judge_list, entry, case.name(&folder).split('/').next().unwrap_or_default())
    };
    found.cases.retain(is_wanted);
    Ok(found)
}

/// A group that no submission lists is in the default format.
fn is_in_format(judge_list: &JudgeList, entry: &JudgeEntry, group: &str) -> bool {
    let main = PathBuf::from("src/main.rs");
    let has_source_of =
        |other: &JudgeEntry| other.source.as_ref().unwrap_or(&main) == entry.source.as_ref().unwrap_or(&main);
    match judge_list.first_with(group) {
        Some(_) if !entry.groups.is_empty() => entry.groups.iter().any(|listed| listed == group),
        Some(lister) => has_source_of(lister),
        None => has_source_of(&judge_list.entry(DEFAULT)),
    }
}
