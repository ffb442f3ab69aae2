//! The cases that one operand, or `--cases`, selects, and the names that they go by.

use crate::Result;
use crate::cases::{self, Case, Found};
use crate::judge::Judge;
use crate::problem::{Home, Problem};
use itertools::Itertools;
use std::ffi::OsStr;
use std::path::Path;

/// The groups that can judge anyone's solution.
const STANDARD_GROUPS: [&str; 3] = ["sample", "edge", "generated"];

pub enum Selection<'a> {
    /// What `--cases` names.
    Given(&'a Problem, &'a Path),
    /// Some of the problem's own cases.
    Stored(&'a Problem, &'a Home),
}

impl<'a> Selection<'a> {
    pub fn find(problem: &'a Problem) -> Result<(Selection<'a>, Found)> {
        let lenient = problem.judge().has_helper();
        match (&problem.options.cases, &problem.home) {
            (Some(path), _) if !path.exists() => Err(format!("--cases: no such folder '{}'", path.display())),
            (Some(_), Some(Home { selector, testcases, .. }))
                if selector.contains('/') && !testcases.join(selector).is_dir() =>
            {
                Err(format!("unknown group '{selector}'"))
            }
            (Some(path), _) => Ok((Selection::Given(problem, path), cases::find(path, lenient)?)),
            (None, Some(home)) => {
                Ok((Selection::Stored(problem, home), find_stored(problem, home, lenient)?))
            }
            (None, None) => Err("expected --cases DIR; see --help".into()),
        }
    }

    pub fn name(&self, case: &Case) -> String {
        match self {
            Selection::Given(_, path) => case.name(path),
            Selection::Stored(_, home) => case.name(&home.testcases),
        }
    }

    /// The judge of the case of this name.
    pub fn judge(&self, name: &str) -> Judge<'a> {
        let (problem, path) = match self {
            Selection::Given(problem, _) => {
                (problem, problem.home.as_ref().map_or("", |home| &home.selector))
            }
            Selection::Stored(problem, _) => (problem, name),
        };
        problem.judge_of(path.split('/').nth(1).unwrap_or_default())
    }

    /// The arguments that select this case alone.
    pub fn arguments<'b>(&'b self, case: &'b Case, name: &'b str) -> Vec<&'b OsStr> {
        match self {
            Selection::Given(problem, _) => {
                let selector = problem.home.iter().map(|home| home.selector.as_ref());
                selector.chain(["--cases".as_ref(), case.input.as_os_str()]).collect()
            }
            Selection::Stored(..) => vec![name.as_ref()],
        }
    }

    /// What to say if it is empty.
    pub fn lacks_cases(&self) -> String {
        match self {
            Selection::Given(_, path) => format!("no cases in {}; {}", path.display(), cases::advice(path)),
            Selection::Stored(_, Home { name, selector, .. }) if name == selector => {
                format!("no cases in {name}; save a sample as testcases/{name}/sample/1.in and 1.out")
            }
            Selection::Stored(_, Home { selector, testcases, .. }) if testcases.join(selector).is_dir() => {
                format!("no cases in {selector}; {}", cases::advice(&testcases.join(selector)))
            }
            Selection::Stored(_, home) => format!("no cases in {}", home.selector),
        }
    }
}

fn find_stored(problem: &Problem, home: &Home, lenient: bool) -> Result<Found> {
    let own_cases = home.testcases.join(&home.name);
    cases::refuse_if_half_written(&own_cases)?;
    let paths = if home.selector == home.name && !problem.options.command.is_empty() {
        STANDARD_GROUPS.map(|group| own_cases.join(group)).to_vec()
    } else {
        // A case's name lacks the ending of its file.
        let endings = [".in", "", ".IN", ".In", ".iN", ".txt", ".TXT"];
        let paths = endings.map(|ending| home.testcases.join(format!("{}{ending}", home.selector)));
        paths.into_iter().filter(|path| path.exists()).take(1).collect()
    };

    let mut all = Found::default();
    for path in paths.iter().filter(|path| path.exists()) {
        let found = cases::find(path, lenient)?;
        all.cases.extend(found.cases);
        all.notes.extend(found.notes);
    }
    if paths.len() > 1 && !problem.lists_formats() {
        let groups = own_cases.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        for group in groups.filter(|group| group.is_dir() && !paths.contains(group)).sorted() {
            let group = group.strip_prefix(&home.testcases).unwrap_or(&group).display();
            all.notes.push(format!("skipped {group}: a COMMAND gets that group only if you name it"));
        }
    }
    Ok(all)
}
