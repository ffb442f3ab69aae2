//! What a problem's folder provides: its options, its helpers and its judges' formats.

use crate::cargo::{Order, Target};
use crate::choosing::problem_of;
use crate::options::{Options, Verb};
use crate::submissions::Submissions;
use crate::{Workspace, read_optional};
use anyhow::{Context, Result};
use judge::console;
use judge::process::program::Program;
use judge::verdict::Judge;
use judge::verdict::role::Role;
use std::ffi::OsString;
use std::path::PathBuf;

/// Where a problem stands in the workspace.
pub struct Home {
    pub name: String,
    /// `PROBLEM`, `PROBLEM/GROUP` or `PROBLEM/GROUP/NAME`.
    pub selector: String,
    /// Whether the user asked for this very problem. Any other may be unfinished.
    pub is_named: bool,
    /// The folder of every problem's cases.
    pub testcases: PathBuf,
    pub submissions: Submissions,
}

/// All that is needed to judge: a workspace problem, or just what the command line gave.
pub struct Problem {
    pub home: Option<Home>,
    pub options: Options,
    pub solution: Program,
    /// Its programs that are still to be built: a helper in its role, or else the solution.
    unbuilt: Vec<(Option<Role>, Target)>,
}

impl Problem {
    pub fn outside(options: &Options) -> Problem {
        let solution = Program::from_command(&options.command);
        Problem { home: None, options: options.clone(), solution, unbuilt: Vec::new() }
    }

    /// The command line's `arguments` override the problem's `options` file, and both its examples.
    pub fn inside(
        workspace: &Workspace,
        selector: &str,
        is_named: bool,
        verb: Verb,
        arguments: &[OsString],
    ) -> Result<Problem> {
        let name = problem_of(selector);
        let folder = workspace.folder(name);
        let stored = read_optional(&folder.join("options")).and_then(|text| Options::stored(&text, &folder));
        let options =
            stored.with_context(|| format!("problems/{name}/options"))?.with(verb, arguments, None)?;

        let package = workspace.package(name);
        if package != name {
            console::note_once(&format!(
                "problems/{name}/Cargo.toml says name = {package:?}; for plain Cargo's sake, make that {name:?}"
            ));
        }
        // A copy's examples may still have the original's name too.
        let example = |role: Role| {
            let names = [name, &package].map(|owner| format!("{owner}-{}", role.name()));
            let is_there = |example: &String| {
                [".rs", "/main.rs"]
                    .iter()
                    .any(|end| folder.join(format!("examples/{example}{end}")).is_file())
            };
            Some((Some(role), Target::Example(names.into_iter().find(is_there)?)))
        };
        let is_needed = |role: Role| (verb != Verb::Check || role.judges()) && !options.settings.has(role);
        let mut unbuilt: Vec<_> =
            Role::ALL.into_iter().filter(|&role| is_needed(role)).filter_map(example).collect();
        if verb != Verb::Generate && options.command.is_empty() {
            unbuilt.push((None, Target::Bin(package)));
        }
        let home = Home {
            name: name.into(),
            selector: selector.into(),
            is_named,
            testcases: workspace.testcases(),
            submissions: Submissions::read(&folder)?,
        };
        Ok(Problem { home: Some(home), unbuilt, ..Problem::outside(&options) })
    }

    /// Takes a solution that is built already, so that only the helpers are left to build.
    pub fn with_solution(mut self, program: PathBuf) -> Problem {
        self.unbuilt.retain(|(role, _)| role.is_some());
        Problem { solution: Program::Words(vec![program.into()]), ..self }
    }

    /// Builds the problems' programs. Returns the problems that are ready, and the names of the others.
    pub fn build_all(workspace: &Workspace, problems: Vec<Problem>) -> Result<(Vec<Problem>, Vec<String>)> {
        let orders: Vec<_> = problems.iter().filter_map(|problem| problem.order(workspace)).collect();
        let mut results = workspace.build(&orders)?.into_iter();
        let (mut ready, mut broken) = (Vec::new(), Vec::new());
        for mut problem in problems {
            if !problem.unbuilt.is_empty() {
                let Some(built) = results.next().flatten() else {
                    broken.extend(problem.home.map(|home| home.name));
                    continue;
                };
                for ((role, _), file) in problem.unbuilt.drain(..).zip(built.programs) {
                    let program = Program::Words(vec![file.into()]);
                    match role {
                        Some(role) => drop(problem.options.settings.helpers.insert(role, program)),
                        None => problem.solution = program,
                    }
                }
            }
            ready.push(problem);
        }
        Ok((ready, broken))
    }

    fn order(&self, workspace: &Workspace) -> Option<Order> {
        let home = self.home.as_ref().filter(|_| !self.unbuilt.is_empty())?;
        let targets = self.unbuilt.iter().map(|(_, target)| target.clone()).collect();
        Some(Order { targets, ..workspace.order(&home.name, self.options.settings.debug) })
    }

    /// Whether the user asked for this very problem.
    pub fn is_named(&self) -> bool {
        self.home.as_ref().is_none_or(|home| home.is_named)
    }

    pub fn judge(&self) -> Judge<'_> {
        Judge { solution: self.solution.clone(), settings: &self.options.settings }
    }

    /// The judge of one group, whose format our own program is told.
    pub fn judge_of(&self, group: &str) -> Judge<'_> {
        let mut judge = self.judge();
        let format = self.home.as_ref().and_then(|home| home.submissions.first_with(group)?.format());
        if let (Some(format), Program::Words(words)) = (format, &mut judge.solution)
            && self.options.command.is_empty()
        {
            words.extend(["--judge".into(), format.into()]);
        }
        judge
    }

    /// Says where to put a helper that is missing.
    pub fn lacks(&self, role: Role) -> String {
        match &self.home {
            Some(Home { name, .. }) => format!("{name} has no {}; {}", role.name(), how_to_add(name, role)),
            None => format!("expected --{} CMD; see --help", role.name()),
        }
    }
}

/// Says where a helper of the problem `name` goes.
pub fn how_to_add(name: &str, role: Role) -> String {
    let role = role.name();
    format!("write problems/{name}/examples/{name}-{role}.rs, or put --{role} CMD in problems/{name}/options")
}
