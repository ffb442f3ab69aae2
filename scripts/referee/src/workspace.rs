//! What the scripts tell the referee, and which problems a command line chooses.
//!
//! A script calls `referee --workspace SCRIPT ROOT TARGET PROBLEMS BUILT VERB ARGUMENT...` twice.
//! PROBLEMS and BUILT are lists, a line each. With `?` as BUILT, the referee only prints Cargo's
//! options for the programs that it needs; the second call gives it the files that Cargo made.

use crate::options::{Options, Verb};
use crate::problem::{Choice, Problem};
use crate::program::{self, Program};
use crate::{Result, console};
use itertools::Itertools;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

#[derive(Default)]
pub struct Workspace {
    /// The script or the referee, as the user typed it.
    pub typed: PathBuf,
    /// The checkout, unless the referee runs by itself.
    pub root: Option<PathBuf>,
    /// Cargo's target folder.
    pub target: PathBuf,
    pub is_planning: bool,
    problems: Vec<String>,
    built: Vec<PathBuf>,
}

impl Workspace {
    /// Also returns the arguments that are left, from the verb on.
    pub fn from_arguments(arguments: &[OsString]) -> (Workspace, &[OsString]) {
        match arguments {
            [_, flag, script, root, target, problems, built, rest @ ..] if flag == "--workspace" => {
                let files = built.as_bytes().split(|&byte| byte == b'\n');
                let workspace = Workspace {
                    typed: script.into(),
                    root: Some(root.into()),
                    target: target.into(),
                    is_planning: built == "?",
                    problems: problems.to_string_lossy().lines().map(String::from).collect(),
                    built: files.map(|file| OsStr::from_bytes(file).into()).collect(),
                };
                (workspace, rest)
            }
            [typed, rest @ ..] => {
                let target = env::var_os("CARGO_TARGET_DIR").filter(|folder| !folder.is_empty());
                let target = target.unwrap_or("target".into()).into();
                (Workspace { typed: typed.into(), target, ..Workspace::default() }, rest)
            }
            [] => (Workspace::default(), arguments),
        }
    }

    /// What the command line `typed` asks for: one choice for each operand, or else for each
    /// problem, or else one that belongs to no problem.
    pub fn choose(&self, verb: Verb, typed: &Options, arguments: &[OsString]) -> Result<Vec<Choice>> {
        let Some(root) = &self.root else { return Ok(vec![choose_alone(verb, typed)?]) };
        for operand in &typed.operands {
            let name =
                if verb == Verb::Check { operand.split('/').next().unwrap_or(operand) } else { operand };
            if !self.problems.iter().any(|problem| problem == name) {
                return Err(self.ask_for_problem(&format!("unknown problem '{name}'")));
            }
        }
        let (has_cases, has_command) = (typed.cases.is_some(), !typed.command.is_empty());
        let selectors = match (verb, &typed.operands[..]) {
            (Verb::Check, []) if has_cases && has_command => return Ok(vec![Choice::outside(typed)]),
            (Verb::Check, [] | [_, _, ..]) if has_cases => {
                return Err("--cases needs one PROBLEM or a COMMAND".into());
            }
            (Verb::Check, []) if has_command => return Err("a COMMAND needs a PROBLEM or --cases".into()),
            (Verb::Stress, []) if has_command && !typed.helpers.is_empty() => {
                return Ok(vec![Choice::outside(typed)]);
            }
            (Verb::Stress, []) => {
                return Err(self.ask_for_problem("expected a PROBLEM, or --generator and a COMMAND"));
            }
            (Verb::Stress, [_, _, ..]) => return Err("expected only one PROBLEM".into()),
            (_, []) => &self.problems,
            (_, operands) => operands,
        };
        selectors.iter().map(|selector| Choice::inside(root, selector, verb, arguments)).collect()
    }

    /// The choice, with the programs that Cargo has built for it.
    pub fn equip(&self, choice: Choice) -> Result<Problem> {
        let problem = choice.equip(|name| {
            let file = self.built.iter().find(|file| file.file_name() == Some(name.as_ref()));
            Ok(Program::Words(vec![file.ok_or(format!("Cargo built no program named {name}"))?.into()]))
        })?;
        if problem.judge().has_helper() && problem.options.rules != Default::default() {
            console::note("a checker or an interactor decides, so --tolerance and --ignore-* have no effect");
        }
        Ok(problem)
    }

    /// The line that shows how to judge `selection` again, with the options that were `typed`.
    pub fn rerun(&self, selection: &[&OsStr], typed: &Options) -> String {
        let mut checker = self.typed.clone();
        if let Some(root) = &self.root {
            // The script may have been called by way of a link, with no check.sh beside it.
            let (real, beside) =
                (root.join("scripts/check.sh"), Path::new(".").join(&self.typed).with_file_name("check.sh"));
            let is_real = fs::canonicalize(&beside).is_ok_and(|file| file == real);
            checker = match self.typed.parent() {
                Some(folder) if is_real && folder != Path::new("") => folder.join("check.sh"),
                _ if is_real => beside,
                _ => real,
            };
        }
        let dashes = (!typed.command.is_empty()).then_some(OsStr::new("--"));
        let (judging, command) =
            (typed.judging.iter().map(AsRef::as_ref), typed.command.iter().map(AsRef::as_ref));
        let words =
            itertools::chain!([checker.as_os_str()], selection.iter().copied(), judging, dashes, command);
        format!("    rerun: {}\n", program::quote(words))
    }

    fn ask_for_problem(&self, complaint: &str) -> String {
        format!("{complaint}; choose from {}", self.problems.join(" "))
    }
}

/// The one choice of a referee that has no workspace.
fn choose_alone(verb: Verb, typed: &Options) -> Result<Choice> {
    if let Some(operand) = typed.operands.first() {
        Err(format!("unknown argument '{operand}'; see --help"))
    } else if typed.debug {
        Err("--debug needs the workspace's scripts, which build the programs".into())
    } else if verb == Verb::Check && typed.cases.is_none() {
        Err("expected --cases DIR; see --help".into())
    } else if typed.command.is_empty() {
        Err("expected a command after --".into())
    } else {
        Ok(Choice::outside(typed))
    }
}

/// Cargo's options for all that the choices need, a line each. Empty if they need nothing.
pub fn plan(choices: &[Choice]) -> String {
    let targets = choices.iter().flat_map(Choice::targets).unique().collect_vec();
    let debug = choices.iter().any(Choice::wants_debug);
    let profile = targets.first().map(|_| format!("--profile={}", if debug { "checked" } else { "release" }));
    profile.into_iter().chain(targets).map(|option| option + "\n").collect()
}
