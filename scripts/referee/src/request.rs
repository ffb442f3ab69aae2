//! The referee's command line, parsed once.

use crate::problems;
use anyhow::{Result, bail, ensure};
use judge::process::command::Folder;
use lexopt::{Arg, Parser};
use std::ffi::OsString;
use std::path::PathBuf;
use workspace::Workspace;
use workspace::problem::options::{OptionValue, as_typed, unknown_word};
use workspace::problem::overrides::Overrides;
use workspace::problem::selector::Selector;

const ONLY_FOR_CHECK: [&str; 4] = ["--cases", "--package", "--show", "--fail-fast"];
const FOR_RUN: [&str; 6] = ["--debug", "--flags", "--debug-flags", "--solution", "--memory-limit", "--under"];
pub const ONLY_FOR_STRESS: [&str; 9] = [
    "--save",
    "--shrink",
    "--runs",
    "--max-size",
    "--seed",
    "--slowest",
    "--generator",
    "--reference",
    "--validator",
];

#[derive(Debug)]
pub enum Request {
    Help,
    Version,
    Check(CheckRequest),
    /// Judge a package's own submissions.
    Verify(Overrides),
    Run(RunRequest),
    Stress(StressRequest),
    /// Shrink the input in this file.
    Shrink(StressRequest, PathBuf),
    Slowest(StressRequest),
    /// Write the generated cases of these problems.
    Generate(Vec<Selector>),
}

#[derive(Debug)]
pub struct CheckRequest {
    /// The problems, or their groups and cases.
    pub selectors: Vec<Selector>,
    pub overrides: Overrides,
    pub cases: Option<PathBuf>,
    pub show: bool,
}

#[derive(Debug)]
pub struct RunRequest {
    pub selector: Option<Selector>,
    pub overrides: Overrides,
    /// The words that go before the program's own.
    pub under: Vec<OsString>,
}

#[derive(Debug)]
pub struct StressRequest {
    pub selector: Option<Selector>,
    pub overrides: Overrides,
    /// Whether a failure becomes one of the problem's cases.
    pub save: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    Check,
    Run,
    Stress,
    Generate,
}

impl Verb {
    fn takes(self, option: &str) -> bool {
        match self {
            Verb::Run => FOR_RUN.contains(&option),
            _ if option == "--under" => false,
            Verb::Check => !ONLY_FOR_STRESS.contains(&option),
            Verb::Stress => !ONLY_FOR_CHECK.contains(&option),
            Verb::Generate => false,
        }
    }
}

/// All that the words say, before the operands are looked up.
#[derive(Default)]
struct Words {
    operands: Vec<String>,
    overrides: Overrides,
    cases: Option<PathBuf>,
    under: Vec<OsString>,
    shrink: Option<PathBuf>,
    show: bool,
    slowest: bool,
    save: bool,
}

impl Request {
    /// Only a `workspace` has problems.
    pub fn parse(arguments: &[OsString], workspace: Option<&Workspace>) -> Result<Request> {
        let (verb, arguments) = match arguments {
            [first, rest @ ..] if first == "check" => (Verb::Check, rest),
            [first, rest @ ..] if first == "run" => (Verb::Run, rest),
            [first, rest @ ..] if first == "stress" => (Verb::Stress, rest),
            [first, rest @ ..] if first == "generate" && workspace.is_some() => (Verb::Generate, rest),
            _ => (Verb::Check, arguments),
        };
        let mut words = Words::default();
        let mut halves = arguments.splitn(2, |argument| argument == "--");
        let mut parser = Parser::from_args(halves.next().unwrap_or_default());
        while let Some(argument) = parser.next()? {
            let word = as_typed(&argument);
            let is_operand = matches!(argument, Arg::Value(_));
            let mut option = OptionValue::new(&word, &mut parser);
            match &*word {
                _ if is_operand => words.operands.push(word.clone()),
                "-h" | "--help" => return Ok(Request::Help),
                "--version" => return Ok(Request::Version),
                _ if !verb.takes(&word) => bail!(unknown_word(&word)),
                "--cases" if words.cases.is_some() => bail!("--cases is given twice"),
                "--cases" => words.cases = Some(option.value()?.into()),
                "--package" => words.overrides.package = Some(option.value()?.into()),
                "--under" => words.under.extend(option.words()?),
                "--shrink" => words.shrink = Some(option.value()?.into()),
                "--show" => words.show = true,
                "--slowest" => words.slowest = true,
                "--save" => words.save = true,
                _ => words.overrides.options.take(option, Folder::Current)?,
            }
        }
        if let Some(command) = halves.next() {
            ensure!(verb != Verb::Generate, unknown_word("--"));
            let has_program = command.first().is_some_and(|word| !word.to_string_lossy().trim().is_empty());
            ensure!(has_program, "expected a command after --");
            words.overrides.command = command.to_vec();
        }
        let selectors = words.choose(verb, workspace)?;
        words.into_request(verb, selectors)
    }
}

impl Words {
    /// Looks up the operands.
    fn choose(&mut self, verb: Verb, workspace: Option<&Workspace>) -> Result<Vec<Selector>> {
        let Words { operands, overrides, .. } = self;
        let Some(workspace) = workspace else {
            for operand in operands {
                ensure!(
                    problems::built_in_languages()?.of(operand.as_ref()).is_some(),
                    unknown_word(operand)
                );
                overrides.take_source(operand.as_ref())?;
            }
            return Ok(Vec::new());
        };
        match verb {
            Verb::Check => workspace.choose(operands, overrides),
            Verb::Run | Verb::Stress => Ok(Vec::from_iter(workspace.choose_one(operands, overrides)?)),
            Verb::Generate => workspace.choose_whole(operands, overrides),
        }
    }

    fn into_request(self, verb: Verb, mut selectors: Vec<Selector>) -> Result<Request> {
        let Words { overrides, cases, under, shrink, show, slowest, save, .. } = self;
        let has_problem = !selectors.is_empty();
        ensure!(
            overrides.options.solution.is_none() || has_problem,
            "--solution needs a PROBLEM; a COMMAND goes after --"
        );
        let names_no_solution = !has_problem && overrides.command.is_empty();
        Ok(match verb {
            Verb::Check if overrides.package.is_some() && names_no_solution && cases.is_none() && !show => {
                Request::Verify(overrides)
            }
            Verb::Check => Request::Check(CheckRequest { selectors, overrides, cases, show }),
            Verb::Run => Request::Run(RunRequest { selector: selectors.pop(), overrides, under }),
            Verb::Stress => {
                ensure!(!save || has_problem, "--save needs a PROBLEM, to keep the case in");
                ensure!(!save || !slowest, "--save cannot go with --slowest, which finds no expected output");
                let has_runs = slowest || overrides.options.runs.is_some();
                ensure!(
                    shrink.is_none() || !has_runs,
                    "--shrink takes one input, so neither --runs nor --slowest"
                );
                let request = StressRequest { selector: selectors.pop(), overrides, save };
                match shrink {
                    Some(file) => Request::Shrink(request, file),
                    None if slowest => Request::Slowest(request),
                    None => Request::Stress(request),
                }
            }
            Verb::Generate => {
                if let Some(source) = overrides.named_solution() {
                    bail!("{} is in no problem's folder", source.display());
                }
                Request::Generate(selectors)
            }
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
        let line = "stress --time-limit=1 --jobs 2 --seed 3 --debug -- cat -- -n";
        let Ok(Request::Stress(request)) = parse(line) else { panic!() };
        let repeated = crate::rerun::words_to_repeat(&request.overrides);
        assert_eq!(repeated, ["--time-limit", "1", "--debug", "--", "cat", "--", "-n"]);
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
            ("check --under gdb", "unknown argument '--under'; see --help"),
            ("run --time-limit 1", "unknown argument '--time-limit'; see --help"),
            ("run --under \"gdb '\"", "--under: a quote is not closed"),
            ("stress --shrink a --runs 5", "--shrink takes one input, so neither --runs nor --slowest"),
            ("check p --", "expected a command after --"),
        ] {
            assert_eq!(parse(line).unwrap_err().to_string(), message);
        }
    }
}
