//! The options, from the command line or a problem's `options` file.

use crate::Result;
use crate::compare::Rules;
use crate::program::Program;
use crate::protocol::Protocol;
use crate::wire::{Limits, MB};
use lexopt::{Arg, Parser};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The clock allows a solution this many times its processor time.
pub const CLOCK_FACTOR: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Check,
    Stress,
    Generate,
}

/// A part that a helper program plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Checker,
    Interactor,
    Generator,
    Reference,
    Validator,
}

impl Role {
    pub const ALL: [Role; 5] =
        [Role::Checker, Role::Interactor, Role::Generator, Role::Reference, Role::Validator];

    /// As in its option, and in the name of a problem's example.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Whether it has a say in a verdict. The others make cases.
    pub fn judges(self) -> bool {
        matches!(self, Role::Checker | Role::Interactor)
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    seconds: f64,
    megabytes: f64,
    pub helper_seconds: f64,
    pub rules: Rules,
    pub protocol: Protocol,
    pub helpers: BTreeMap<Role, Program>,
    pub jobs: usize,
    pub debug: bool,
    pub runs: usize,
    pub seed: Option<String>,
    pub cases: Option<PathBuf>,
    /// The problems, or their groups and cases.
    pub operands: Vec<String>,
    /// What follows `--`.
    pub command: Vec<OsString>,
    /// The options that bear on a verdict, as they were typed.
    pub judging: Vec<OsString>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            seconds: 2.0,
            megabytes: 256.0,
            helper_seconds: 30.0,
            rules: Rules::default(),
            protocol: Protocol::Testlib,
            helpers: BTreeMap::new(),
            jobs: 1,
            debug: false,
            runs: 200,
            seed: None,
            cases: None,
            operands: Vec::new(),
            command: Vec::new(),
            judging: Vec::new(),
        }
    }
}

impl Options {
    /// These options, overridden by `arguments`. Helpers named there run in `folder`, if given.
    pub fn with(mut self, verb: Verb, arguments: &[OsString], folder: Option<&Path>) -> Result<Options> {
        let mut halves = arguments.splitn(2, |argument| argument == "--");
        let mut parser = Parser::from_args(halves.next().unwrap_or_default());
        self.judging.clear();
        while let Some(argument) = parser.next().map_err(|error| error.to_string())? {
            let name = match argument {
                Arg::Long(name) => format!("--{name}"),
                Arg::Short(letter) => format!("-{letter}"),
                Arg::Value(operand) => {
                    self.operands.push(operand.to_string_lossy().trim_end_matches('/').into());
                    continue;
                }
            };
            let mut given = Given { name: &name, parser: &mut parser, text: None };
            if verb != Verb::Generate && self.take_judging(&mut given, folder)? {
                self.judging.extend([Some(name.clone().into()), given.text].into_iter().flatten());
            } else if verb == Verb::Generate || !self.take_other(verb, &mut given, folder)? {
                return Err(format!("unknown argument '{name}'; see --help"));
            }
        }
        match halves.next() {
            Some(_) if verb == Verb::Generate => return Err("unknown argument '--'; see --help".into()),
            Some([]) => return Err("expected a command after --".into()),
            command => self.command = command.unwrap_or_default().to_vec(),
        }
        Ok(self)
    }

    /// Takes an option that bears on a verdict. Returns whether it is one.
    fn take_judging(&mut self, given: &mut Given, folder: Option<&Path>) -> Result<bool> {
        match given.name {
            "--time-limit" => self.seconds = given.number("above 0", f64::MIN_POSITIVE)?,
            "--memory-limit" => self.megabytes = given.number("above 0", f64::MIN_POSITIVE)?,
            "--helper-time-limit" => self.helper_seconds = given.number("above 0", f64::MIN_POSITIVE)?,
            "--tolerance" => self.rules.tolerance = Some(given.number("from 0 up", 0.0)?),
            "--ignore-case" => self.rules.ignore_case = true,
            "--ignore-space" => self.rules.ignore_space = true,
            "--debug" => self.debug = true,
            "--checker" => self.take_helper(Role::Checker, given, folder)?,
            "--interactor" => self.take_helper(Role::Interactor, given, folder)?,
            "--protocol" => {
                self.protocol = match &*given.value()?.to_string_lossy() {
                    "testlib" => Protocol::Testlib,
                    "kattis" => Protocol::Kattis,
                    other => return Err(format!("--protocol: expected testlib or kattis, found {other:?}")),
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Takes any other option of `verb`. Returns whether it is one.
    fn take_other(&mut self, verb: Verb, given: &mut Given, folder: Option<&Path>) -> Result<bool> {
        match (verb, given.name) {
            (_, "--jobs") => self.jobs = given.count(256)?,
            (Verb::Check, "--cases") if self.cases.is_some() => return Err("--cases is given twice".into()),
            (Verb::Check, "--cases") => self.cases = Some(given.value()?.into()),
            (Verb::Stress, "--runs") => self.runs = given.count(999_999_999)?,
            (Verb::Stress, "--seed") => self.seed = Some(given.value()?.to_string_lossy().into()),
            (Verb::Stress, "--generator") => self.take_helper(Role::Generator, given, folder)?,
            (Verb::Stress, "--reference") => self.take_helper(Role::Reference, given, folder)?,
            (Verb::Stress, "--validator") => self.take_helper(Role::Validator, given, folder)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn take_helper(&mut self, role: Role, given: &mut Given, folder: Option<&Path>) -> Result<()> {
        self.helpers
            .insert(role, Program::Line { text: given.value()?, folder: folder.map(Path::to_path_buf) });
        Ok(())
    }

    /// The solution's limits, on a case whose expected output has `expected_size` bytes.
    pub fn limits(&self, expected_size: u64) -> Limits {
        let output = (2 * expected_size).max(64 << 20);
        Limits {
            seconds: self.seconds,
            clock: CLOCK_FACTOR * self.seconds,
            memory: self.megabytes * MB,
            output,
        }
    }

    /// A helper's limits. Those on memory and output only stop one that has run away.
    pub fn helper_limits(&self) -> Limits {
        Limits {
            seconds: self.helper_seconds,
            clock: self.helper_seconds,
            memory: 4096.0 * MB,
            output: 1 << 30,
        }
    }
}

/// An option that has just been read, and its value once that has been.
struct Given<'a> {
    name: &'a str,
    parser: &'a mut Parser,
    text: Option<OsString>,
}

impl Given<'_> {
    fn value(&mut self) -> Result<OsString> {
        self.text = self.parser.value().ok().filter(|text| !text.to_string_lossy().trim().is_empty());
        self.text.clone().ok_or(format!("{} needs a value", self.name))
    }

    fn number(&mut self, wanted: &str, least: f64) -> Result<f64> {
        let text = self.value()?;
        let value = text.to_str().and_then(|text| text.parse().ok());
        let value = value.filter(|value| (least..f64::INFINITY).contains(value));
        value.ok_or(format!("{}: expected a number {wanted}, found {text:?}", self.name))
    }

    fn count(&mut self, most: usize) -> Result<usize> {
        let text = self.value()?.to_string_lossy().into_owned();
        let count = text.parse().ok().filter(|count| (1..=most).contains(count));
        count.ok_or(format!("{}: expected a number in 1..{most}, found '{text}'", self.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<OsString> {
        shlex::split(line).unwrap().into_iter().map(OsString::from).collect()
    }

    fn parse(verb: Verb, line: &str) -> Result<Options> {
        Options::default().with(verb, &words(line), None)
    }

    #[test]
    fn the_defaults_are_the_manuals() {
        let options = parse(Verb::Stress, "").unwrap();
        let Limits { seconds, clock, memory, output } = options.limits(0);
        assert_eq!((seconds, clock, memory, output), (2.0, 6.0, 268_435_456.0, 67_108_864));
        let Limits { seconds, clock, memory, output } = options.helper_limits();
        assert_eq!((seconds, clock, memory, output), (30.0, 30.0, 4_294_967_296.0, 1_073_741_824));
        assert_eq!((options.jobs, options.runs, options.protocol), (1, 200, Protocol::Testlib));
        assert_eq!((options.debug, options.rules), (false, Rules::default()));
    }

    #[test]
    fn output_may_be_twice_the_expected_size() {
        assert_eq!(Options::default().limits(50_000_000).output, 100_000_000);
    }

    #[test]
    fn later_options_override_earlier_ones_and_only_they_are_repeated() {
        let file = parse(Verb::Stress, "--time-limit 5 --memory-limit 64 --protocol kattis").unwrap();
        let line = words("p/g/ --time-limit=1 --jobs 2 --protocol testlib --debug -- cat -- -n");
        let options = file.with(Verb::Check, &line, None).unwrap();
        assert_eq!((options.seconds, options.megabytes, options.jobs), (1.0, 64.0, 2));
        assert_eq!((options.protocol, options.debug), (Protocol::Testlib, true));
        assert_eq!(options.judging, words("--time-limit 1 --protocol testlib --debug"));
        assert_eq!((options.operands, options.command), (vec!["p/g".to_string()], words("cat -- -n")));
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
            (Verb::Check, "p --", "expected a command after --"),
        ] {
            assert_eq!(parse(verb, line).unwrap_err(), message);
        }
    }
}
