//! The options that the command line and a problem's `options` file share.

use anyhow::{Context, Result, bail, ensure};
use builder::source::flags;
use compare::Rules;
use judge::process::command::{Folder, Runnable};
use judge::verdict::protocol::Protocol;
use judge::verdict::role::{Helpers, Role};
use judge::verdict::sandbox::Files;
use judge::verdict::settings::Settings;
use lexopt::{Arg, Parser};
use std::ffi::OsString;
use std::ops::Range;
use std::path::{Path, PathBuf};
use support::files::{as_saved, read_optional};
use support::text::printable;

/// Each is unset unless it was given.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub time_limit: Option<f64>,
    pub memory_limit: Option<f64>,
    /// Only a package has one.
    pub output_limit: Option<f64>,
    pub helper_time_limit: Option<f64>,
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    pub ignore_space: bool,
    pub debug: bool,
    pub fail_fast: bool,
    /// With their paths made absolute.
    pub flags: Vec<OsString>,
    pub debug_flags: Vec<OsString>,
    pub input_file: Option<OsString>,
    pub output_file: Option<OsString>,
    pub protocol: Option<Protocol>,
    pub helpers: Helpers<Runnable>,
    /// From the problem's folder.
    pub solution: Option<PathBuf>,
    pub jobs: Option<usize>,
    pub runs: Option<usize>,
    pub max_size: Option<usize>,
    pub seed: Option<String>,
    /// Each option as it was typed, with its value.
    pub typed: Vec<(String, Option<OsString>)>,
}

impl Options {
    /// The text of the `options` file in a problem's or a template's folder. Empty if there is none.
    pub fn text(folder: &Path) -> Result<String> {
        read_optional(&as_saved(folder, "options")?)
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
    pub fn take(&mut self, mut given: OptionValue, folder: Folder) -> Result<()> {
        match given.name {
            "--time-limit" => self.time_limit = Some(given.limit()?),
            "--memory-limit" => self.memory_limit = Some(given.limit()?),
            "--helper-time-limit" => self.helper_time_limit = Some(given.limit()?),
            "--tolerance" => self.tolerance = Some(given.number("from 0 up and below 1", 0.0..1.0)?),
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
            "--max-size" => self.max_size = Some(given.count(100)?),
            "--seed" => self.seed = Some(given.value()?.to_string_lossy().into()),
            name => {
                let role = Role::ALL.into_iter().find(|role| name == format!("--{}", role.name()));
                let role = role.with_context(|| unknown_word(name))?;
                self.helpers.0.insert(role, Runnable { folder, ..Runnable::of_line(given.value()?) });
            }
        }
        self.typed.push((given.name.into(), given.text));
        Ok(())
    }

    /// These options, and those of `lower` that they do not override. Flags add up.
    pub fn over(self, lower: Options) -> Options {
        Options {
            time_limit: self.time_limit.or(lower.time_limit),
            memory_limit: self.memory_limit.or(lower.memory_limit),
            output_limit: self.output_limit.or(lower.output_limit),
            helper_time_limit: self.helper_time_limit.or(lower.helper_time_limit),
            tolerance: self.tolerance.or(lower.tolerance),
            ignore_case: self.ignore_case || lower.ignore_case,
            ignore_space: self.ignore_space || lower.ignore_space,
            debug: self.debug || lower.debug,
            fail_fast: self.fail_fast || lower.fail_fast,
            flags: [lower.flags, self.flags].concat(),
            debug_flags: [lower.debug_flags, self.debug_flags].concat(),
            input_file: self.input_file.or(lower.input_file),
            output_file: self.output_file.or(lower.output_file),
            protocol: self.protocol.or(lower.protocol),
            helpers: Helpers(lower.helpers.0.into_iter().chain(self.helpers.0).collect()),
            solution: self.solution.or(lower.solution),
            jobs: self.jobs.or(lower.jobs),
            runs: self.runs.or(lower.runs),
            max_size: self.max_size.or(lower.max_size),
            seed: self.seed.or(lower.seed),
            typed: [lower.typed, self.typed].concat(),
        }
    }

    /// The same, with nothing that says which outputs are right.
    pub(super) fn without_comparing(self) -> Options {
        Options {
            tolerance: None,
            ignore_case: false,
            ignore_space: false,
            helpers: Helpers::default(),
            ..self
        }
    }

    /// The settings that they give, with the defaults for what is unset.
    pub fn settings(&self) -> Settings {
        let usual = Settings::default();
        Settings {
            seconds: self.time_limit.unwrap_or(usual.seconds),
            megabytes: self.memory_limit.unwrap_or(usual.megabytes),
            output_megabytes: self.output_limit,
            helper_seconds: self.helper_time_limit.unwrap_or(usual.helper_seconds),
            debug: self.debug,
            rules: Rules {
                tolerance: self.tolerance,
                ignore_case: self.ignore_case,
                ignore_space: self.ignore_space,
                kattis: None,
            },
            protocol: self.protocol.unwrap_or(usual.protocol),
            files: Files {
                input: self.input_file.clone(),
                output: self.output_file.clone(),
                ..Files::default()
            },
            ..usual
        }
    }

    /// How many cases run at a time.
    pub fn jobs(&self) -> usize {
        self.jobs.unwrap_or(1)
    }
}

/// The error for an argument that a tool does not take.
pub fn unknown(argument: &Arg) -> String {
    unknown_word(&as_typed(argument))
}

pub fn unknown_word(word: &str) -> String {
    format!("unknown argument '{}'; see --help", printable(word))
}

pub fn as_typed(argument: &Arg) -> String {
    match argument {
        Arg::Long(name) => format!("--{name}"),
        Arg::Short(letter) => format!("-{letter}"),
        Arg::Value(operand) => operand.to_string_lossy().into(),
    }
}

/// An option whose name has been parsed, and whose value may follow.
pub struct OptionValue<'a> {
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

    /// A value that is quoted as in a shell.
    pub fn words(&mut self) -> Result<Vec<OsString>> {
        let words = shlex::split(&self.value()?.to_string_lossy());
        let words = words.with_context(|| format!("{}: a quote is not closed", self.name))?;
        Ok(words.into_iter().map(OsString::from).collect())
    }

    fn flags(&mut self, folder: &Folder) -> Result<Vec<OsString>> {
        Ok(flags::anchored(&self.words()?, folder.path()))
    }

    fn protocol(&mut self) -> Result<Protocol> {
        match &*self.value()?.to_string_lossy() {
            "testlib" => Ok(Protocol::Testlib),
            "kattis" => Ok(Protocol::Kattis),
            other => bail!("--protocol: expected testlib or kattis, found {other:?}"),
        }
    }

    fn limit(&mut self) -> Result<f64> {
        self.number("above 0", f64::MIN_POSITIVE..f64::INFINITY)
    }

    fn number(&mut self, wanted: &str, range: Range<f64>) -> Result<f64> {
        let text = self.value()?;
        let value = text.to_str().and_then(|text| text.parse().ok());
        let value = value.filter(|value| range.contains(value));
        value.context(format!("{}: expected a number {wanted}, found {text:?}", self.name))
    }

    fn count(&mut self, most: usize) -> Result<usize> {
        let text = self.value()?.to_string_lossy().into_owned();
        let count = text.parse().ok().filter(|count| (1..=most).contains(count));
        count.context(format!("{}: expected a number in 1..{most}, found '{text}'", self.name))
    }
}

#[test]
fn the_defaults_are_the_manuals() {
    let manual = include_str!("../../../../docs/judging.md");
    let settings = Options::default().settings();
    let limits = settings.limits(0);
    let helper = settings.helper_limits();
    for (option, default) in [
        ("--time-limit", limits.seconds.to_string()),
        ("--memory-limit", (limits.memory / 1048576.0).to_string()),
        ("--helper-time-limit", helper.seconds.to_string()),
        ("--protocol", format!("`{:?}`", settings.protocol).to_lowercase()),
        ("--jobs", Options::default().jobs().to_string()),
    ] {
        let row = manual.lines().find(|row| row.starts_with(&format!("| `{option} "))).unwrap();
        assert!(row.ends_with(&format!("| {default} |")), "{default} is not in {row}");
    }
    for phrase in [
        format!("the wall time may be {} times as much", limits.wall_seconds / limits.seconds),
        format!("over {} MB on either stream", limits.output as f64 / 1048576.0),
        format!("take {} GB of memory and print {} GB", helper.memory / 2f64.powi(30), helper.output >> 30),
    ] {
        assert!(manual.contains(&phrase), "{phrase}");
    }
}
