//! The referee's command line, parsed once.

use super::options::{OptionValue, Options, as_typed, unknown_word};
use anyhow::{Result, bail, ensure};
use judge::process::command::Folder;
use lexopt::{Arg, Parser};
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

const ONLY_FOR_CHECK: [&str; 4] = ["--cases", "--package", "--show", "--fail-fast"];
const ONLY_FOR_STRESS: [&str; 6] =
    ["--runs", "--seed", "--slowest", "--generator", "--reference", "--validator"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Verb {
    #[default]
    Check,
    Stress,
    Generate,
}

#[derive(Debug, Default)]
pub struct Request {
    pub verb: Verb,
    /// The problems, or their groups and cases.
    pub operands: Vec<String>,
    pub options: Options,
    pub cases: Option<PathBuf>,
    pub package: Option<PathBuf>,
    pub show: bool,
    pub slowest: bool,
    /// What follows `--`.
    pub command: Vec<OsString>,
}

impl Request {
    pub fn parse(verb: Verb, arguments: &[OsString]) -> Result<Request> {
        let mut request = Request { verb, ..Request::default() };
        let mut halves = arguments.splitn(2, |argument| argument == "--");
        let mut parser = Parser::from_args(halves.next().unwrap_or_default());
        while let Some(argument) = parser.next()? {
            let word = as_typed(&argument);
            match argument {
                Arg::Value(_) => request.operands.push(word.trim_end_matches('/').into()),
                _ => request.take(&word, &mut parser)?,
            }
        }
        match halves.next() {
            Some(_) if verb == Verb::Generate => bail!(unknown_word("--")),
            Some([]) => bail!("expected a command after --"),
            command => request.command = command.unwrap_or_default().to_vec(),
        }
        ensure!(
            request.options.solution.is_none() || !request.operands.is_empty(),
            "--solution needs a PROBLEM; a COMMAND goes after --"
        );
        Ok(request)
    }

    fn take(&mut self, name: &str, parser: &mut Parser) -> Result<()> {
        let is_allowed = match self.verb {
            Verb::Check => !ONLY_FOR_STRESS.contains(&name),
            Verb::Stress => !ONLY_FOR_CHECK.contains(&name),
            Verb::Generate => false,
        };
        ensure!(is_allowed, unknown_word(name));
        let mut given = OptionValue::new(name, parser);
        match name {
            "--cases" if self.cases.is_some() => bail!("--cases is given twice"),
            "--cases" => self.cases = Some(given.value()?.into()),
            "--package" => self.package = Some(given.value()?.into()),
            "--show" => self.show = true,
            "--slowest" => self.slowest = true,
            _ => self.options.take(given, Folder::Current)?,
        }
        Ok(())
    }

    /// Whether a package's own submissions are to be judged, as nothing else is named.
    pub fn verifies(&self) -> bool {
        self.package.is_some()
            && self.operands.is_empty()
            && self.command.is_empty()
            && self.cases.is_none()
            && !self.show
    }

    /// The arguments that make check.sh give the same verdict again: some options, and the command.
    pub fn words_to_repeat(&self) -> Vec<&OsStr> {
        let mut words = Vec::new();
        if let Some(package) = &self.package {
            words.extend(["--package".as_ref(), package.as_os_str()]);
        }
        for (name, value) in &self.options.typed {
            if name != "--jobs" && name != "--fail-fast" && !ONLY_FOR_STRESS.contains(&&**name) {
                words.push(name.as_ref());
                words.extend(value.as_deref());
            }
        }
        if !self.command.is_empty() {
            words.push("--".as_ref());
            words.extend(self.command.iter().map(OsString::as_os_str));
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(verb: Verb, line: &str) -> Result<Request> {
        Request::parse(verb, &Vec::from_iter(shlex::split(line).unwrap().into_iter().map(OsString::from)))
    }

    #[test]
    fn only_what_bears_on_a_verdict_is_repeated() {
        let request =
            parse(Verb::Stress, "p/g/ --time-limit=1 --jobs 2 --seed 3 --debug -- cat -- -n").unwrap();
        assert_eq!(request.words_to_repeat(), ["--time-limit", "1", "--debug", "--", "cat", "--", "-n"]);
        assert_eq!(request.operands, ["p/g"]);
    }

    #[test]
    fn a_wrong_option_is_named() {
        for (verb, line, message) in [
            (Verb::Check, "--fast", "unknown argument '--fast'; see --help"),
            (Verb::Check, "-x", "unknown argument '-x'; see --help"),
            (Verb::Check, "--runs 5", "unknown argument '--runs'; see --help"),
            (Verb::Stress, "--cases x", "unknown argument '--cases'; see --help"),
            (Verb::Generate, "--jobs 2", "unknown argument '--jobs'; see --help"),
            (Verb::Generate, "--debug", "unknown argument '--debug'; see --help"),
            (Verb::Generate, "-- cat", "unknown argument '--'; see --help"),
            (Verb::Check, "--tolerance", "--tolerance needs a value"),
            (Verb::Check, "--checker ' '", "--checker needs a value"),
            (Verb::Check, "--time-limit 2s", "--time-limit: expected a number above 0, found \"2s\""),
            (Verb::Check, "--memory-limit 0", "--memory-limit: expected a number above 0, found \"0\""),
            (Verb::Check, "--tolerance nan", "--tolerance: expected a number from 0 up, found \"nan\""),
            (Verb::Check, "--protocol oj", "--protocol: expected testlib or kattis, found \"oj\""),
            (Verb::Check, "--jobs 257", "--jobs: expected a number in 1..256, found '257'"),
            (Verb::Stress, "--runs 0", "--runs: expected a number in 1..999999999, found '0'"),
            (Verb::Check, "--cases a --cases b", "--cases is given twice"),
            (
                Verb::Check,
                "--input-file ../a",
                "--input-file: expected a name with no folder, found \"../a\"",
            ),
            (Verb::Check, "p --", "expected a command after --"),
        ] {
            assert_eq!(parse(verb, line).unwrap_err().to_string(), message);
        }
    }
}
