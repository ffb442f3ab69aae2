//! The cases that one operand, or `--cases`, selects, and the names that they go by.

use super::load::ProblemDir;
use super::package::Package;
use super::plan::Plan;
use super::solution::CRATE_MAIN;
use anyhow::{Result, bail};
use judge::cases::{self, Case, CaseSet};
use judge::verdict::role::Role;
use judge::verdict::settings::Settings;
use std::ffi::OsString;
use std::path::Path;
use support::files::{entries, name_of};

/// The groups that can judge anyone's solution.
const STANDARD_GROUPS: [&str; 3] = ["sample", "edge", "generated"];

pub struct Selection<'a> {
    plan: &'a Plan,
    source: CaseSource<'a>,
}

#[derive(Clone, Copy)]
enum CaseSource<'a> {
    /// What `--cases` names.
    Folder(&'a Path),
    /// The cases of `--package`, or those of them that `--cases` names.
    Packaged(&'a Package, Option<&'a Path>),
    /// Some of the problem's own cases.
    Stored(&'a ProblemDir),
}

impl<'a> Selection<'a> {
    /// `folder` is what `--cases` names.
    pub fn new(plan: &'a Plan, folder: Option<&'a Path>) -> Result<Selection<'a>> {
        let problem = &plan.problem;
        ensure_exists(folder)?;
        let source = match (folder, &problem.package, &problem.dir) {
            (path, Some(package), _) => CaseSource::Packaged(package, path),
            (Some(path), ..) => CaseSource::Folder(path),
            (None, None, Some(dir)) => CaseSource::Stored(dir),
            (None, None, None) => bail!("expected --cases DIR; see --help"),
        };
        // With cases from elsewhere, a group only names their format.
        if !matches!(source, CaseSource::Stored(_))
            && let Some(dir) = &problem.dir
            && let Some(part) = &dir.selector.part
            && !dir.own_cases().join(part).is_dir()
        {
            bail!("unknown group '{}'", dir.selector);
        }
        Ok(Selection { plan, source })
    }

    /// Some may have no expected file.
    pub fn cases(&self) -> Result<CaseSet> {
        match self.source {
            CaseSource::Folder(path) => cases::find_given(path),
            CaseSource::Packaged(package, path) => {
                Ok(CaseSet { cases: package.cases(path)?, skipped: Vec::new() })
            }
            CaseSource::Stored(dir) => {
                let is_for_command = !self.plan.problem.overrides.command.is_empty();
                let mut found = find_stored(dir, is_for_command)?;
                let has_crate = dir.workspace.folder(dir.name()).join(CRATE_MAIN).is_file();
                if dir.selector.part.is_none() && has_crate && !self.plan.knows_formats() {
                    found.skip(|case| self.has_other_format(case), "it is in another judge's format");
                }
                Ok(found)
            }
        }
    }

    /// A line for each reason why a file was skipped.
    pub fn notes(&self, found: &CaseSet) -> Vec<String> {
        match self.source {
            CaseSource::Stored(dir) => found.notes(&dir.workspace.testcases()),
            _ => found.notes(Path::new("")),
        }
    }

    pub fn name(&self, case: &Case) -> String {
        match self.source {
            CaseSource::Folder(path) => case.name(path),
            CaseSource::Packaged(package, _) => case.name(&package.data()),
            CaseSource::Stored(dir) => case.name(&dir.workspace.testcases()),
        }
    }

    /// Whether the case is in another judge's format than the problem's helpers know.
    pub fn has_other_format(&self, case: &Case) -> bool {
        let dir = self.plan.problem.dir.as_ref();
        dir.is_some_and(|dir| dir.format_of(&self.part_of(case)).is_some())
    }

    /// `GROUP` or `GROUP/NAME`, or nothing if the case has no group.
    fn part_of(&self, case: &Case) -> String {
        match self.source {
            CaseSource::Stored(dir) => case.name(&dir.own_cases()),
            _ => self.plan.problem.dir.as_ref().and_then(|dir| dir.selector.part.clone()).unwrap_or_default(),
        }
    }

    /// The problem's settings, with what the case's group or package adds.
    pub fn settings_for(&self, case: &Case) -> Result<Settings> {
        let mut settings = self.plan.problem.settings.clone();
        settings.arguments = self.plan.format_arguments(&self.part_of(case));
        if let CaseSource::Packaged(package, _) = self.source {
            package.adjust(&mut settings, case, self.plan.helpers.decide())?;
        }
        Ok(settings)
    }

    /// The arguments that select this case alone.
    pub fn arguments(&self, case: &Case) -> Vec<OsString> {
        let dir = self.plan.problem.dir.as_ref();
        if let CaseSource::Stored(dir) = self.source {
            return dir.operands(Some(&self.part_of(case)));
        }
        let mut arguments = dir.map(|dir| dir.operands(dir.selector.part.as_deref())).unwrap_or_default();
        arguments.extend(["--cases".into(), case.input.clone().into()]);
        arguments
    }

    /// What to say if it is empty.
    pub fn lacks_cases(&self) -> String {
        match self.source {
            CaseSource::Folder(path) => format!("no cases in {}; {}", path.display(), cases::advice(path)),
            CaseSource::Packaged(_, Some(path)) => {
                format!("no cases in {}; looked for NAME.in", path.display())
            }
            CaseSource::Packaged(package, None) => {
                format!("no cases in {0}/sample or {0}/secret", package.data().display())
            }
            CaseSource::Stored(dir) => {
                let selector = &dir.selector;
                match selector.part.as_ref().map(|part| dir.own_cases().join(part)) {
                    None if self.plan.helpers.has(Role::Interactor) => format!(
                        "no cases in {selector}; save the interactor's data as testcases/{selector}/sample/1.in"
                    ),
                    None => format!(
                        "no cases in {selector}; save a sample as testcases/{selector}/sample/1.in and 1.out"
                    ),
                    Some(folder) if folder.is_dir() => {
                        format!("no cases in {selector}; {}", cases::advice(&folder))
                    }
                    Some(_) => format!("no cases in {selector}"),
                }
            }
        }
    }
}

/// Fails if `--cases` has `given` a path that leads nowhere.
pub fn ensure_exists(given: Option<&Path>) -> Result<()> {
    match given {
        Some(path) if !path.exists() => bail!("--cases: no such file or folder '{}'", path.display()),
        _ => Ok(()),
    }
}

fn find_stored(dir: &ProblemDir, is_for_command: bool) -> Result<CaseSet> {
    let own_cases = dir.own_cases();
    let selector = &dir.selector;
    let mut all = CaseSet::default();
    if selector.part.is_some() || !is_for_command {
        for path in selector.paths(&dir.workspace.testcases()) {
            all.append(cases::find(&path)?);
        }
        return Ok(all);
    }

    // A COMMAND may not know the other judges' formats, nor cope with the largest cases.
    for group in STANDARD_GROUPS.map(|group| own_cases.join(group)).iter().filter(|group| group.is_dir()) {
        all.append(cases::find(group)?);
    }
    all.append(cases::find_loose(&own_cases)?);
    for group in entries(&own_cases).iter().filter(|path| path.is_dir()).map(|path| name_of(path)) {
        if !STANDARD_GROUPS.contains(&&*group) && dir.judge_list.first_with(&group).is_none() {
            let reason = "a COMMAND gets that group only if you name it";
            all.skipped.push((own_cases.join(group), reason.into()));
        }
    }
    Ok(all)
}
