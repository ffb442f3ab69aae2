//! Judges the built file on the problem's cases. Where it fails, the original solution is judged too.

use anyhow::{Error, Result};
use judge::cases::{self, Case, CaseSet};
use judge::process::command::{Folder, Runnable};
use judge::process::{pool, runner::Runner};
use judge::report;
use judge::verdict::settings::Settings;
use judge::verdict::{Programs, Verdict, judge_case};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use workspace::problem::judge_list::{DEFAULT, JudgeEntry, JudgeList};
use workspace::problem::load::ProblemDir;
use workspace::problem::plan::Plan;
use workspace::problem::solution::CRATE_MAIN;

/// What the file is judged on.
#[derive(Default)]
pub struct Cases {
    pub found: CaseSet,
    /// The folder that they are named from.
    pub top: PathBuf,
}

#[derive(Default)]
pub struct Findings {
    /// The verdict and the name of each case that has failed.
    pub failures: Vec<String>,
    /// A case on which the file does worse than the original. None is judged after it.
    pub difference: Option<Difference>,
    /// What has kept the other cases from being judged.
    pub fault: Option<Error>,
}

pub struct Difference {
    pub case_name: String,
    pub report: String,
}

impl Cases {
    /// Those at the `given` path, or else the problem's that are in the `entry`'s format.
    pub fn find(plan: &Plan, given: Option<&Path>, entry: &JudgeEntry) -> Result<Cases> {
        let (mut found, top) = match (given, &plan.problem.dir) {
            (Some(path), _) => (cases::find_given(path)?, path.into()),
            (None, Some(dir)) => (find_stored(dir, entry)?, dir.workspace.testcases()),
            (None, None) => return Ok(Cases::default()),
        };
        if !plan.helpers.decide() {
            found.skip(|case| case.expected.is_none(), "it has no expected output");
        }
        Ok(Cases { found, top })
    }
}

pub fn run(plan: &Plan, cases: &Cases, file: &Runnable) -> Findings {
    let mut failures = Vec::new();
    match compare(plan, cases, file, &mut failures) {
        Ok(difference) => Findings { failures, difference, fault: None },
        Err(fault) => Findings { failures, difference: None, fault: Some(fault) },
    }
}

fn compare(
    plan: &Plan,
    cases: &Cases,
    file: &Runnable,
    failures: &mut Vec<String>,
) -> Result<Option<Difference>> {
    let Cases { found: CaseSet { cases, .. }, top } = cases;
    let settings = &plan.problem.settings;
    let submitted = Programs::new(Runnable { folder: Folder::Empty, ..file.clone() }, plan.build_helpers()?);
    let mut original = None;
    let work = |runner: &Runner, index: usize| {
        judge_case(runner, &submitted, settings, &cases[index], &cases[index].name(top))
    };
    pool::in_order(plan.problem.options.jobs(), cases.len(), work, |index, judgement| {
        let case = &cases[index];
        let verdict = judgement.verdict;
        let case_name = case.name(top);
        if verdict != Verdict::AC {
            failures.push(format!("{verdict:?} on {case_name}"));
        }
        if !matches!(verdict, Verdict::WA | Verdict::RE) {
            return Ok(ControlFlow::Continue(()));
        }
        let (original, runner) = match &mut original {
            Some(built) => built,
            None => original.insert((plan.build()?, Runner::new()?)),
        };
        let dirs = plan.problem.dir.iter();
        let arguments = dirs.flat_map(|dir| plan.format_arguments(&case.name(&dir.own_cases()))).collect();
        let before =
            judge_case(runner, original, &Settings { arguments, ..settings.clone() }, case, &case_name)?
                .verdict;
        // A source file that crashes only when alone lacks a module, whatever else is wrong with it.
        let is_new_crash =
            verdict == Verdict::RE && before != verdict && plan.solution()?.as_crate().is_none();
        if before != Verdict::AC && !is_new_crash {
            return Ok(ControlFlow::Continue(()));
        }
        let report = report::in_brief(&case_name, &judgement, Some((case, settings.rules)));
        Ok(ControlFlow::Break(Difference { case_name, report }))
    })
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
    let main = PathBuf::from(CRATE_MAIN);
    let has_source_of =
        |other: &JudgeEntry| other.source.as_ref().unwrap_or(&main) == entry.source.as_ref().unwrap_or(&main);
    match judge_list.first_with(group) {
        Some(_) if !entry.groups.is_empty() => entry.groups.iter().any(|listed| listed == group),
        Some(lister) => has_source_of(lister),
        None => has_source_of(&judge_list.entry(DEFAULT)),
    }
}
