//! The command line: `[OPTION VALUE]... -- NAME INPUT EXPECTED COMMAND...`.

use std::ffi::OsString;

pub const MB: f64 = (1 << 20) as f64;
/// The clock allows this many times the processor time.
pub const CLOCK_FACTOR: f64 = 3.0;

pub struct Limits {
    pub seconds: f64,
    /// Bytes resident at once.
    pub memory: f64,
    /// Bytes on each stream.
    pub output: usize,
}

pub struct Options {
    pub limits: Limits,
    pub tolerance: Option<f64>,
    /// Where to keep the command's output.
    pub save: Option<OsString>,
    pub name: String,
    pub input: OsString,
    pub expected: OsString,
    pub command: Vec<OsString>,
}

impl Options {
    pub fn from_arguments() -> Result<Options, String> {
        let mut limits = Limits { seconds: 2.0, memory: 256.0 * MB, output: 64 << 20 };
        let (mut tolerance, mut save) = (None, None);
        let mut arguments = std::env::args_os().skip(1);
        let mut next =
            || arguments.next().ok_or("expected [OPTION VALUE]... -- NAME INPUT EXPECTED COMMAND...");
        loop {
            let option = next()?.to_string_lossy().into_owned();
            let mut number = |wanted: &str, least: f64| {
                let text = next()?;
                let value = text.to_str().and_then(|text| text.parse().ok());
                let value = value.filter(|value| (least..f64::INFINITY).contains(value));
                value.ok_or(format!("{option}: expected a number {wanted}, found {text:?}"))
            };
            match option.as_str() {
                "--time-limit" => limits.seconds = number("above 0", f64::MIN_POSITIVE)?,
                "--memory-limit" => limits.memory = number("above 0", f64::MIN_POSITIVE)? * MB,
                "--tolerance" => tolerance = Some(number("from 0 up", 0.0)?),
                "--save" => save = Some(next()?),
                "--" => break,
                _ => return Err(format!("unknown option {option:?}")),
            }
        }
        let (name, input, expected) = (next()?.to_string_lossy().into_owned(), next()?, next()?);
        let command = [next()?].into_iter().chain(arguments).collect();
        Ok(Options { limits, tolerance, save, name, input, expected, command })
    }
}
