//! What a problem's folder provides: its options, its helpers and its judges' formats.

use crate::judge::Judge;
use crate::options::{Options, Role, Verb};
use crate::program::Program;
use crate::{Result, unusable};
use std::ffi::OsString;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// Where a problem stands in the workspace.
pub struct Home {
    pub name: String,
    /// `PROBLEM`, `PROBLEM/GROUP` or `PROBLEM/GROUP/NAME`.
    pub selector: String,
    pub folder: PathBuf,
    /// The folder of every problem's cases.
    pub testcases: PathBuf,
}

/// A problem whose programs are still to be built.
pub struct Choice {
    home: Option<Home>,
    options: Options,
    /// The helpers that come from its examples.
    examples: Vec<Role>,
    needs_solver: bool,
}

/// All that is needed to judge: a workspace problem, or just what the command line gave.
pub struct Problem {
    pub home: Option<Home>,
    pub options: Options,
    solution: Program,
    /// Each submission's source and groups, if there is a `submissions` file.
    submissions: Option<Vec<(PathBuf, Vec<String>)>>,
}

impl Choice {
    pub fn outside(typed: &Options) -> Choice {
        Choice { home: None, options: typed.clone(), examples: Vec::new(), needs_solver: false }
    }

    /// The command line's `arguments` override the problem's `options` file, and both its examples.
    pub fn inside(root: &Path, selector: &str, verb: Verb, arguments: &[OsString]) -> Result<Choice> {
        let name = selector.split('/').next().unwrap_or(selector);
        let folder = root.join("problems").join(name);
        let stored = stored_options(&folder).map_err(|error| format!("problems/{name}/options: {error}"))?;
        let options = stored.with(verb, arguments, None)?;

        let has_example = |role: Role| {
            let example = folder.join("examples").join(format!("{name}-{}", role.name()));
            example.with_extension("rs").is_file() || example.join("main.rs").is_file()
        };
        let is_needed =
            |role: Role| (verb != Verb::Check || role.judges()) && !options.helpers.contains_key(&role);
        let examples = Role::ALL.into_iter().filter(|&role| is_needed(role) && has_example(role)).collect();
        let needs_solver = verb != Verb::Generate && options.command.is_empty();
        let home =
            Home { name: name.into(), selector: selector.into(), folder, testcases: root.join("testcases") };
        Ok(Choice { home: Some(home), options, examples, needs_solver })
    }

    /// Cargo's options for its programs.
    pub fn targets(&self) -> Vec<String> {
        let Some(Home { name, .. }) = &self.home else { return Vec::new() };
        let mut targets: Vec<_> =
            self.examples.iter().map(|role| format!("--example={name}-{}", role.name())).collect();
        targets.extend(self.needs_solver.then(|| format!("--bin={name}")));
        if !targets.is_empty() {
            targets.push(format!("--package={name}"));
        }
        targets
    }

    pub fn wants_debug(&self) -> bool {
        self.options.debug
    }

    /// `built` finds a program by its name.
    pub fn equip(self, built: impl Fn(&str) -> Result<Program>) -> Result<Problem> {
        let Choice { home, mut options, examples, needs_solver } = self;
        let (mut solution, mut submissions) = (Program::from_command(&options.command), None);
        if let Some(Home { name, folder, .. }) = &home {
            for role in examples {
                options.helpers.insert(role, built(&format!("{name}-{}", role.name()))?);
            }
            if needs_solver {
                solution = built(name)?;
            }
            submissions = read_if_there(&folder.join("submissions"))?.map(|table| submission_rows(&table));
        }
        Ok(Problem { home, options, solution, submissions })
    }
}

impl Problem {
    pub fn judge(&self) -> Judge<'_> {
        Judge { solution: self.solution.clone(), options: &self.options }
    }

    /// The judge of one group. Our own program gets `--judge NAME` if the first submission that
    /// lists the group is `src/judges/NAME.rs`.
    pub fn judge_of(&self, group: &str) -> Judge<'_> {
        let mut judge = self.judge();
        let row =
            self.submissions.iter().flatten().find(|(_, groups)| groups.iter().any(|other| other == group));
        if let (Some((source, _)), Program::Words(words)) = (row, &mut judge.solution)
            && source.starts_with("src/judges")
            && self.options.command.is_empty()
        {
            words.extend(["--judge".into(), source.file_stem().unwrap_or_default().into()]);
        }
        judge
    }

    /// Whether it has said which groups are in which format.
    pub fn lists_formats(&self) -> bool {
        self.submissions.is_some()
    }

    /// The message, under the problem's name if it has one.
    pub fn about(&self, message: &str) -> String {
        self.home.as_ref().map_or(message.into(), |home| format!("{}: {message}", home.name))
    }

    /// Says where to put a helper that is missing.
    pub fn lacks(&self, role: Role) -> String {
        let role = role.name();
        match &self.home {
            Some(Home { name, .. }) => format!(
                "{name} has no {role}; write problems/{name}/examples/{name}-{role}.rs, \
                 or put --{role} CMD in problems/{name}/options"
            ),
            None => format!("expected --{role} CMD; see --help"),
        }
    }
}

fn stored_options(folder: &Path) -> Result<Options> {
    let text = read_if_there(&folder.join("options"))?.unwrap_or_default().replace('\r', "");
    let words = shlex::split(text.trim_start_matches('\u{feff}')).ok_or("a quote is not closed")?;
    let words: Vec<OsString> = words.into_iter().map(OsString::from).collect();
    let options = Options::default().with(Verb::Stress, &words, Some(folder))?;
    match (options.operands.first(), options.command.is_empty()) {
        (Some(operand), _) => Err(format!("expected an option, found '{operand}'")),
        (None, false) => Err("a command belongs on the command line".into()),
        (None, true) => Ok(options),
    }
}

/// Each line but comments is `JUDGE SOURCE GROUP...`.
fn submission_rows(table: &str) -> Vec<(PathBuf, Vec<String>)> {
    let row = |line: &str| {
        let mut words = line.split_whitespace().skip(1);
        Some((words.next()?.into(), words.map(String::from).collect()))
    };
    table.lines().filter(|line| !line.starts_with('#')).filter_map(row).collect()
}

fn read_if_there(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(unusable(path)),
    }
}
