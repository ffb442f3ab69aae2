//! The referee's command line, parsed once.

use anyhow::{Result, bail, ensure};
use judge::process::command::Folder;
use lexopt::{Arg, Parser};
use std::ffi::OsString;
use std::path::PathBuf;
use workspace::Workspace;
use workspace::problem::load::Overrides;
use workspace::problem::options::{OptionValue, as_typed, unknown_word};

const ONLY_FOR_CHECK: [&str; 4] = ["--cases", "--package", "--show", "--fail-fast"];
pub const ONLY_FOR_STRESS: [&str; 8] =
    ["--save", "--runs", "--max-size", "--seed", "--slowest", "--generator", "--reference", "--validator"];

#[derive(Debug)]
pub enum Request {
    Help,
    Version,
    Check(CheckRequest),
    /// Judge a package's own submissions.
    Verify(Overrides),
    Stress(StressRequest),
    Slowest(StressRequest),
    /// Write the generated cases of these problems.
    Generate(Vec<String>),
}

#[derive(Debug)]
pub struct CheckRequest {
    /// The problems, or their groups and cases.
    pub operands: Vec<String>,
    pub overrides: Overrides,
    pub cases: Option<PathBuf>,
    pub show: bool,
}

#[derive(Debug)]
pub struct StressRequest {
    pub operand: Option<String>,
    pub overrides: Overrides,
    /// Whether a failure becomes one of the problem's cases.
    pub save: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    Check,
    Stress,
    Generate,
}

impl Verb {
    fn takes(self, option: &str) -> bool {
        match self {
            Verb::Check => !ONLY_FOR_STRESS.contains(&option),
            Verb::Stress => !ONLY_FOR_CHECK.contains(&option),
            Verb::Generate => false,
        }
    }
}

impl Request {
    /// Only a `workspace` has problems. With no operand, the one in the current folder is meant.
    pub fn parse(arguments: &[OsString], workspace: Option<&Workspace>) -> Result<Request> {
        let (verb, arguments) = match arguments {
            [first, rest @ ..] if first == "check" => (Verb::Check, rest),
            [first, rest @ ..] if first == "stress" => (Verb::Stress, rest),
            [first, rest @ ..] if first == "generate" && workspace.is_some() => (Verb::Generate, rest),
            _ => (Verb::Check, arguments),
        };
        let mut operands = Vec::new();
        let mut overrides = Overrides::default();
        let mut cases = None;
        let mut show = false;
        let mut slowest = false;
        let mut save = false;

        let mut halves = arguments.splitn(2, |argument| argument == "--");
        let mut parser = Parser::from_args(halves.next().unwrap_or_default());
        while let Some(argument) = parser.next()? {
            let word = as_typed(&argument);
            let is_operand = matches!(argument, Arg::Value(_));
            let mut option = OptionValue::new(&word, &mut parser);
            match &*word {
                _ if is_operand => operands.push(word.trim_end_matches('/').to_string()),
                "-h" | "--help" => return Ok(Request::Help),
                "--version" => return Ok(Request::Version),
                _ if !verb.takes(&word) => bail!(unknown_word(&word)),
                "--cases" if cases.is_some() => bail!("--cases is given twice"),
                "--cases" => cases = Some(option.value()?.into()),
                "--package" => overrides.package = Some(option.value()?.into()),
                "--show" => show = true,
                "--slowest" => slowest = true,
                "--save" => save = true,
                _ => overrides.options.take(option, Folder::Current)?,
            }
        }
        if let Some(command) = halves.next() {
            ensure!(verb != Verb::Generate, unknown_word("--"));
            let has_program = command.first().is_some_and(|word| !word.to_string_lossy().trim().is_empty());
            ensure!(has_program, "expected a command after --");
            overrides.command = command.to_vec();
        }
        match (workspace, operands.first()) {
            (None, Some(operand)) => bail!(unknown_word(operand)),
            (Some(workspace), None) => operands.extend(workspace.current_problem()),
            _ => {}
        }
        ensure!(
            overrides.options.solution.is_none() || !operands.is_empty(),
            "--solution needs a PROBLEM; a COMMAND goes after --"
        );

        let names_no_solution = operands.is_empty() && overrides.command.is_empty();
        Ok(match verb {
            Verb::Check if overrides.package.is_some() && names_no_solution && cases.is_none() && !show => {
                Request::Verify(overrides)
            }
            Verb::Check => Request::Check(CheckRequest { operands, overrides, cases, show }),
            Verb::Stress => {
                ensure!(operands.len() <= 1, "expected only one PROBLEM");
                ensure!(!save || !operands.is_empty(), "--save needs a PROBLEM, to keep the case in");
                ensure!(!save || !slowest, "--save cannot go with --slowest, which finds no expected output");
                let request = StressRequest { operand: operands.pop(), overrides, save };
                if slowest { Request::Slowest(request) } else { Request::Stress(request) }
            }
            Verb::Generate => Request::Generate(operands),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Request> {
        let workspace =
            Workspace { root: "/absent".into(), target: "/absent".into(), languages: Default::default() };
        let words = Vec::from_iter(shlex::split(line).unwrap().into_iter().map(OsString::from));
        Request::parse(&words, Some(&workspace))
    }

    #[test]
    fn only_what_bears_on_a_verdict_is_repeated() {
        let line = "stress p/g/ --time-limit=1 --jobs 2 --seed 3 --debug -- cat -- -n";
        let Ok(Request::Stress(request)) = parse(line) else { panic!() };
        let repeated = crate::rerun::words_to_repeat(&request.overrides);
        assert_eq!(repeated, ["--time-limit", "1", "--debug", "--", "cat", "--", "-n"]);
        assert_eq!(request.operand.unwrap(), "p/g");
    }

    #[test]
    fn a_wrong_option_is_named() {
        for (line, message) in [
            ("check --fast", "unknown argument '--fast'; see --help"),
            ("check -x", "unknown argument '-x'; see --help"),
            ("check --runs 5", "unknown argument '--runs'; see --help"),
            ("stress --cases x", "unknown argument '--cases'; see --help"),
            ("generate --jobs 2", "unknown argument '--jobs'; see --help"),
            ("generate --debug", "unknown argument '--debug'; see --help"),
            ("generate -- cat", "unknown argument '--'; see --help"),
            ("check --tolerance", "--tolerance needs a value"),
            ("check --checker ' '", "--checker needs a value"),
            ("check --time-limit 2s", "--time-limit: expected a number above 0, found \"2s\""),
            ("check --memory-limit 0", "--memory-limit: expected a number above 0, found \"0\""),
            ("check --tolerance nan", "--tolerance: expected a number from 0 up and below 1, found \"nan\""),
            ("check --tolerance 1", "--tolerance: expected a number from 0 up and below 1, found \"1\""),
            ("check --cases cases -- ' '", "expected a command after --"),
            ("check --protocol oj", "--protocol: expected testlib or kattis, found \"oj\""),
            ("check --jobs 257", "--jobs: expected a number in 1..256, found '257'"),
            ("stress --runs 0", "--runs: expected a number in 1..999999999, found '0'"),
            ("check --cases a --cases b", "--cases is given twice"),
            ("check --input-file ../a", "--input-file: expected a name with no folder, found \"../a\""),
            ("stress --save", "--save needs a PROBLEM, to keep the case in"),
            ("check p --", "expected a command after --"),
        ] {
            assert_eq!(parse(line).unwrap_err().to_string(), message);
        }
    }
}
