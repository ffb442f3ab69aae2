//! All that bears on a verdict, besides the programs and the case.

use super::protocol::Protocol;
use super::sandbox::Files;
use crate::process::wire::{Limits, MB};
use compare::Rules;

/// A solution's wall time may be this many times its limit of processor time.
pub const WALL_TIME_FACTOR: f64 = 3.0;

#[derive(Clone, Debug)]
pub struct Settings {
    pub seconds: f64,
    pub megabytes: f64,
    /// A package's limit, on both streams together.
    pub output_megabytes: Option<f64>,
    pub helper_seconds: f64,
    /// Whether programs are built with checks, and may print a backtrace.
    pub debug: bool,
    pub rules: Rules,
    pub protocol: Protocol,
    pub files: Files,
    /// What a package adds to the solution's words, and to those of its checker or interactor.
    pub arguments: Vec<String>,
    pub helper_arguments: Vec<String>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            seconds: 2.0,
            megabytes: 256.0,
            output_megabytes: None,
            helper_seconds: 30.0,
            debug: false,
            rules: Rules::default(),
            protocol: Protocol::Testlib,
            files: Files::default(),
            arguments: Vec::new(),
            helper_arguments: Vec::new(),
        }
    }
}

impl Settings {
    /// The solution's limits, on a case whose expected output has `expected_size` bytes.
    pub fn limits(&self, expected_size: u64) -> Limits {
        let usual = (2 * expected_size).max(64 << 20);
        let output = self.output_megabytes.map_or(usual, |megabytes| (megabytes * MB) as u64);
        Limits {
            seconds: self.seconds,
            wall_seconds: WALL_TIME_FACTOR * self.seconds,
            memory: self.megabytes * MB,
            output,
            joins_streams: self.output_megabytes.is_some(),
        }
    }

    /// The same for a reference, which may use more memory, and either the named files or the streams.
    pub fn for_reference(&self, seconds: f64) -> Settings {
        let files = Files { allows_streams: true, ..self.files.clone() };
        Settings { seconds, megabytes: self.helper_limits().memory / MB, debug: false, files, ..self.clone() }
    }

    /// A helper's limits. Those on memory and output only stop one that has run away.
    pub fn helper_limits(&self) -> Limits {
        Limits {
            seconds: self.helper_seconds,
            wall_seconds: self.helper_seconds,
            memory: 4096.0 * MB,
            output: 1 << 30,
            joins_streams: false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_may_be_twice_the_expected_size() {
        assert_eq!(Settings::default().limits(50_000_000).output, 100_000_000);
    }

    #[test]
    fn the_wall_time_may_be_three_times_the_processor_time() {
        assert_eq!(Settings { seconds: 0.5, ..Settings::default() }.limits(0).wall_seconds, 1.5);
    }

    #[test]
    fn a_packages_limit_on_output_takes_the_place_of_ours() {
        let settings = Settings { output_megabytes: Some(8.0), ..Settings::default() };
        assert_eq!(settings.limits(50_000_000).output, 8 << 20);
    }
}
