//! The cases that one operand, or `--cases`, selects, and the names that they go by.

use super::package::Package;
use super::plan::{Plan, ProblemDir};
use super::request::Request;
use anyhow::{Result, bail};
use itertools::Itertools;
use judge::cases::{self, Case, CaseSet};
use judge::verdict::Judge;
use std::ffi::OsString;
use std::path::Path;

/// The groups that can judge anyone's solution.
const STANDARD_GROUPS: [&str; 3] = ["sample", "edge", "generated"];

pub struct Selection<'a> {
    plan: &'a Plan,
    origin: CaseSource<'a>,
}

#[derive(Clone, Copy)]
enum CaseSource<'a> {
    /// What `--cases` names.
    OptionValue(&'a Path),
    /// The cases of `--package`, or those of them that `--cases` names.
    Packaged(&'a Package, Option<&'a Path>),
    /// Some of the problem's own cases.
    Stored(&'a ProblemDir),
}

impl<'a> Selection<'a> {
    pub fn find(plan: &'a Plan, request: &'a Request) -> Result<(Selection<'a>, CaseSet)> {
        let origin = match (request.cases.as_deref(), &plan.package, &plan.home) {
            (Some(path), ..) if !path.exists() => bail!("--cases: no such folder '{}'", path.display()),
            (path, Some(package), _) => CaseSource::Packaged(package, path),
            (Some(path), ..) => CaseSource::OptionValue(path),
            (None, None, Some(home)) => CaseSource::Stored(home),
            (None, None, None) => bail!("expected --cases DIR; see --help"),
        };
        // With cases from elsewhere, a group only names their format.
        if let (
            Some(ProblemDir { selector, testcases, .. }),
            CaseSource::OptionValue(_) | CaseSource::Packaged(..),
        ) = (&plan.home, origin)
            && selector.part.is_some()
            && !testcases.join(selector.to_string()).is_dir()
        {
            bail!("unknown group '{selector}'");
        }
        let lenient = plan.helper_decides() || request.show;
        let found = match origin {
            CaseSource::OptionValue(path) => cases::find(path, lenient)?,
            CaseSource::Packaged(package, path) => {
                CaseSet { cases: package.cases(path, lenient)?, notes: Vec::new() }
            }
            CaseSource::Stored(home) => find_stored(home, !request.command.is_empty(), lenient)?,
        };
        Ok((Selection { plan, origin }, found))
    }

    pub fn name(&self, case: &Case) -> String {
        match self.origin {
            CaseSource::OptionValue(path) => case.name(path),
            CaseSource::Packaged(package, _) => case.name(&package.data()),
            CaseSource::Stored(home) => case.name(&home.testcases),
        }
    }

    /// The plan's `judge`, with what the case's group or package adds.
    pub fn judge_for(&self, mut judge: Judge, case: &Case) -> Result<Judge> {
        let part = match (self.origin, &self.plan.home) {
            (CaseSource::Stored(home), _) => Some(case.name(&home.own_cases())),
            (_, home) => home.as_ref().and_then(|home| home.selector.part.clone()),
        };
        judge.settings.arguments = self.plan.format_arguments(&part.unwrap_or_default());
        if let CaseSource::Packaged(package, _) = self.origin {
            package.adjust(&mut judge.settings, case)?;
        }
        Ok(judge)
    }

    /// The arguments that select this case alone.
    pub fn arguments(&self, case: &Case) -> Vec<OsString> {
        if let CaseSource::Stored(_) = self.origin {
            return vec![self.name(case).into()];
        }
        let selector = self.plan.home.iter().map(|home| home.selector.to_string().into());
        selector.chain(["--cases".into(), case.input.clone().into()]).collect()
    }

    /// What to say if it is empty.
    pub fn lacks_cases(&self) -> String {
        match self.origin {
            CaseSource::OptionValue(path) => {
                format!("no cases in {}; {}", path.display(), cases::advice(path))
            }
            CaseSource::Packaged(_, Some(path)) => {
                format!("no cases in {}; looked for NAME.in", path.display())
            }
            CaseSource::Packaged(package, None) => {
                format!("no cases in {0}/sample or {0}/secret", package.data().display())
            }
            CaseSource::Stored(ProblemDir { selector, .. }) if selector.part.is_none() => {
                format!("no cases in {selector}; save a sample as testcases/{selector}/sample/1.in and 1.out")
            }
            CaseSource::Stored(ProblemDir { selector, testcases, .. }) => match testcases
                .join(selector.to_string())
            {
                folder if folder.is_dir() => format!("no cases in {selector}; {}", cases::advice(&folder)),
                _ => format!("no cases in {selector}"),
            },
        }
    }
}

fn find_stored(home: &ProblemDir, is_for_command: bool, lenient: bool) -> Result<CaseSet> {
    let own_cases = home.own_cases();
    let selector = &home.selector;
    if selector.part.is_some() || !is_for_command {
        return selector
            .path(&home.testcases)
            .map_or(Ok(CaseSet::default()), |path| cases::find(&path, lenient));
    }

    // A COMMAND may not know the other judges' formats, nor cope with the largest cases.
    let mut all = find_in_groups(&own_cases, &STANDARD_GROUPS, lenient)?;
    let entries = own_cases.read_dir().into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
    for group in entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).sorted_unstable() {
        if !STANDARD_GROUPS.contains(&&*group) && home.submissions.first_with(&group).is_none() {
            all.notes
                .push(format!("skipped {selector}/{group}: a COMMAND gets that group only if you name it"));
        }
    }
    Ok(all)
}

/// The cases in those of the `groups` that exist, and then those that are in no group.
fn find_in_groups(own_cases: &Path, groups: &[&str], lenient: bool) -> Result<CaseSet> {
    let folders = groups.iter().map(|group| own_cases.join(group)).filter(|folder| folder.exists());
    let mut all = CaseSet::default();
    for found in
        folders.map(|folder| cases::find(&folder, lenient)).chain([cases::find_loose(own_cases, lenient)])
    {
        let CaseSet { cases, notes } = found?;
        all.cases.extend(cases);
        all.notes.extend(notes);
    }
    Ok(all)
}
