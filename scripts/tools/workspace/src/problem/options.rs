//! The options that the command line and a problem's `options` file share.

use crate::build::source::flags;
use anyhow::{Context, Result, bail, ensure};
use judge::process::command::{Folder, Runnable};
use judge::verdict::protocol::Protocol;
use judge::verdict::role::Role;
use judge::verdict::settings::Settings;
use lexopt::{Arg, Parser};
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use support::console::printable;
use support::files::read_optional;

/// Each is unset unless it was given.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub time_limit: Option<f64>,
    pub memory_limit: Option<f64>,
    helper_time_limit: Option<f64>,
    tolerance: Option<f64>,
    ignore_case: bool,
    ignore_space: bool,
    pub debug: bool,
    pub fail_fast: bool,
    /// With their paths made absolute.
    pub flags: Vec<OsString>,
    pub debug_flags: Vec<OsString>,
    input_file: Option<OsString>,
    output_file: Option<OsString>,
    protocol: Option<Protocol>,
    pub helpers: HashMap<Role, Runnable>,
    /// From the problem's folder.
    pub solution: Option<PathBuf>,
    pub jobs: Option<usize>,
    pub runs: Option<usize>,
    pub seed: Option<String>,
    /// Each option as it was typed, with its value.
    pub typed: Vec<(String, Option<OsString>)>,
}

impl Options {
    /// The text of the `options` file in a problem's or a template's folder. Empty if there is none.
    pub fn text(folder: &Path) -> Result<String> {
        read_optional(&folder.join("options"))
    }

    /// Parses that file.
    pub fn read(folder: &Path) -> Result<Options> {
        let words = shlex::split(&Options::text(folder)?).context("a quote is not closed")?;
        ensure!(!words.iter().any(|word| word == "--"), "a command belongs on the command line");
        let mut options = Options::default();
        let mut parser = Parser::from_args(words);
        while let Some(argument) = parser.next()? {
            let name = as_typed(&argument);
            ensure!(!matches!(argument, Arg::Value(_)), "expected an option, found '{name}'");
            options.take(OptionValue::new(&name, &mut parser), Folder::At(folder.into()))?;
        }
        Ok(options)
    }

    /// Parses one option. Its paths start from `folder`.
    pub(super) fn take(&mut self, mut given: OptionValue, folder: Folder) -> Result<()> {
        match given.name {
            "--time-limit" => self.time_limit = Some(given.number("above 0", f64::MIN_POSITIVE)?),
            "--memory-limit" => self.memory_limit = Some(given.number("above 0", f64::MIN_POSITIVE)?),
            "--helper-time-limit" => {
                self.helper_time_limit = Some(given.number("above 0", f64::MIN_POSITIVE)?)
            }
            "--tolerance" => self.tolerance = Some(given.number("from 0 up", 0.0)?),
            "--ignore-case" => self.ignore_case = true,
            "--ignore-space" => self.ignore_space = true,
            "--fail-fast" => self.fail_fast = true,
            "--debug" => self.debug = true,
            "--flags" => self.flags.extend(given.flags(&folder)?),
            "--debug-flags" => self.debug_flags.extend(given.flags(&folder)?),
            "--input-file" => self.input_file = Some(given.file_name()?),
            "--output-file" => self.output_file = Some(given.file_name()?),
            "--protocol" => self.protocol = Some(given.protocol()?),
            "--solution" => self.solution = Some(given.value()?.into()),
            "--jobs" => self.jobs = Some(given.count(256)?),
            "--runs" => self.runs = Some(given.count(999_999_999)?),
            "--seed" => self.seed = Some(given.value()?.to_string_lossy().into()),
            name => {
                let role = Role::ALL.into_iter().find(|role| name == format!("--{}", role.name()));
                let role = role.with_context(|| unknown_word(name))?;
                self.helpers.insert(role, Runnable { folder, ..Runnable::of_line(given.value()?) });
            }
        }
        self.typed.push((given.name.into(), given.text));
        Ok(())
    }

    /// Overrides the `settings` with each option that was given.
    pub(super) fn apply_to(&self, settings: &mut Settings) {
        settings.seconds = self.time_limit.unwrap_or(settings.seconds);
        settings.megabytes = self.memory_limit.unwrap_or(settings.megabytes);
        settings.helper_seconds = self.helper_time_limit.unwrap_or(settings.helper_seconds);
        settings.protocol = self.protocol.unwrap_or(settings.protocol);
        settings.debug |= self.debug;
        settings.rules.tolerance = self.tolerance.or(settings.rules.tolerance);
        settings.rules.ignore_case |= self.ignore_case;
        settings.rules.ignore_space |= self.ignore_space;
        settings.files.input = self.input_file.clone().or(settings.files.input.take());
        settings.files.output = self.output_file.clone().or(settings.files.output.take());
    }

    /// Whether a checker or an interactor is among them.
    pub fn helper_decides(&self) -> bool {
        self.helpers.keys().any(|role| role.judges())
    }
}

/// The error for an argument that a tool does not take.
pub fn unknown(argument: &Arg) -> String {
    unknown_word(&as_typed(argument))
}

pub(super) fn unknown_word(word: &str) -> String {
    format!("unknown argument '{}'; see --help", printable(word))
}

pub(super) fn as_typed(argument: &Arg) -> String {
    match argument {
        Arg::Long(name) => format!("--{name}"),
        Arg::Short(letter) => format!("-{letter}"),
        Arg::Value(operand) => operand.to_string_lossy().into(),
    }
}

/// An option whose name has been parsed, and whose value may follow.
pub(super) struct OptionValue<'a> {
    name: &'a str,
    parser: &'a mut Parser,
    text: Option<OsString>,
}

impl<'a> OptionValue<'a> {
    pub fn new(name: &'a str, parser: &'a mut Parser) -> OptionValue<'a> {
        OptionValue { name, parser, text: None }
    }

    pub fn value(&mut self) -> Result<OsString> {
        self.text = self.parser.value().ok().filter(|text| !text.to_string_lossy().trim().is_empty());
        self.text.clone().context(format!("{} needs a value", self.name))
    }

    fn file_name(&mut self) -> Result<OsString> {
        let text = self.value()?;
        let name = Path::new(&text).strip_prefix(".").unwrap_or(text.as_ref());
        ensure!(
            name.file_name() == Some(name.as_ref()),
            "{}: expected a name with no folder, found {text:?}",
            self.name
        );
        Ok(name.into())
    }

    fn flags(&mut self, folder: &Folder) -> Result<Vec<OsString>> {
        let words = shlex::split(&self.value()?.to_string_lossy());
        let words = words.with_context(|| format!("{}: a quote is not closed", self.name))?;
        Ok(flags::anchored(&Vec::from_iter(words.into_iter().map(OsString::from)), folder.path()))
    }

    fn protocol(&mut self) -> Result<Protocol> {
        match &*self.value()?.to_string_lossy() {
            "testlib" => Ok(Protocol::Testlib),
            "kattis" => Ok(Protocol::Kattis),
            other => bail!("--protocol: expected testlib or kattis, found {other:?}"),
        }
    }

    fn number(&mut self, wanted: &str, least: f64) -> Result<f64> {
        let text = self.value()?;
        let value = text.to_str().and_then(|text| text.parse().ok());
        let value = value.filter(|value| (least..f64::INFINITY).contains(value));
        value.context(format!("{}: expected a number {wanted}, found {text:?}", self.name))
    }

    fn count(&mut self, most: usize) -> Result<usize> {
        let text = self.value()?.to_string_lossy().into_owned();
        let count = text.parse().ok().filter(|count| (1..=most).contains(count));
        count.context(format!("{}: expected a number in 1..{most}, found '{text}'", self.name))
    }
}
