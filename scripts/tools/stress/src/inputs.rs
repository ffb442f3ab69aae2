//! Makes cases with a generator, a validator and a reference, and no help from the solution.

use anyhow::{Context, Result, bail};
use judge::process::command::Runnable;
use judge::process::runner::{Outcome, Runner};
use judge::process::wire::{Exit, Limits};
use judge::verdict::role::{Helpers, Role};
use judge::verdict::sandbox::Files;
use judge::verdict::settings::Settings;
use judge::verdict::{excerpt, helper_error};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// The largest SIZE.
pub const FULL_SIZE: usize = 100;
/// How many inputs in a row the validator may refuse.
const DRAWS: usize = 100;
/// What a Rust program exits with when it panics.
const PANICKED: Exit = Exit::Status(101);

/// The generator's arguments for each case of a run.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// Where the sequence of seeds starts.
    origin: u64,
    /// How many cases are made.
    pub count: usize,
    /// The SIZE of the first case.
    first_size: usize,
}

impl Schedule {
    /// SIZE grows from 1 for the first case to 100 for the last.
    pub fn growing(seed: &str, count: usize) -> Schedule {
        // FNV-1a, which is the same on every machine.
        let origin = seed.bytes().fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        Schedule { origin, count, first_size: 1 }
    }

    /// The same, with the largest SIZE for every case.
    pub fn at_full_size(self) -> Schedule {
        Schedule { first_size: FULL_SIZE, ..self }
    }

    pub fn size(&self, index: usize) -> usize {
        let cases_left = self.count - 1 - index;
        FULL_SIZE - ((FULL_SIZE - self.first_size) * cases_left).checked_div(self.count - 1).unwrap_or(0)
    }

    /// The SEED of a draw. An odd multiplier scatters neighbours, and repeats none of the first 2^31.
    fn seed(&self, draw: usize) -> u64 {
        self.origin.wrapping_add(draw as u64).wrapping_mul(0x9e37_79b1) % (1 << 31)
    }
}

pub struct CaseGenerator<'a> {
    /// The problem's name, for messages.
    problem: Option<&'a str>,
    helpers: &'a Helpers<Runnable>,
    settings: &'a Settings,
    pub schedule: Schedule,
    /// Whether the reference prints anything on any of a few inputs. Asked only if it does not on one.
    reference_ever_prints: OnceLock<bool>,
}

/// An input, and the reference's output for it if there is a reference.
#[derive(Clone)]
pub struct Pair {
    pub input: Vec<u8>,
    pub expected: Option<Vec<u8>>,
}

pub struct GeneratedCase {
    pub pair: Pair,
    /// The generator's arguments, as in "SEED 5, SIZE 1".
    pub case_name: String,
    /// How many inputs the validator refused before this one.
    pub refused: usize,
    /// How long the helpers took over it.
    pub effort: Duration,
}

impl<'a> CaseGenerator<'a> {
    pub fn new(
        problem: Option<&'a str>,
        helpers: &'a Helpers<Runnable>,
        settings: &'a Settings,
        schedule: Schedule,
    ) -> CaseGenerator<'a> {
        CaseGenerator { problem, helpers, settings, schedule, reference_ever_prints: OnceLock::new() }
    }

    /// Case `index`. An input that the validator refuses is drawn again.
    pub fn make(&self, runner: &Runner, index: usize) -> Result<GeneratedCase> {
        let made = self.try_to_make(runner, index);
        match self.problem {
            Some(name) => made.with_context(|| name.to_string()),
            None => made,
        }
    }

    fn try_to_make(&self, runner: &Runner, index: usize) -> Result<GeneratedCase> {
        let limits = self.settings.helper_limits();
        let mut last_refusal = String::new();
        for refused in 0..DRAWS {
            let draw = index + refused * self.schedule.count;
            let (input, case_name) = self.generate(runner, draw, self.schedule.size(index))?;
            let file = runner.file("input", &input)?;
            let start = Instant::now();
            if let Some(validator) = self.refusal(runner, &file, limits)? {
                match validator.exit() {
                    exit @ Exit::Status(_) if exit != PANICKED && !helper_error::NOT_RUN.contains(&exit) => {}
                    _ => return Err(helper_error::failure(Role::Validator, &validator, limits, &case_name)),
                }
                last_refusal =
                    format!("the last was refused on {case_name}{}", excerpt::stderr_tail(&validator.errors));
                continue;
            }
            let expected = self.answer(runner, &file, limits, &case_name)?;
            let effort = start.elapsed();
            if expected.as_ref().is_some_and(Vec::is_empty) && !self.reference_ever_prints(runner) {
                bail!("the reference printed nothing on {case_name}, nor on larger inputs");
            }
            return Ok(GeneratedCase { pair: Pair { input, expected }, case_name, refused, effort });
        }
        bail!("the generator makes no valid input: of {DRAWS}, {last_refusal}")
    }

    /// One more input, on a seed that no case has. It may be invalid.
    pub fn spare_input(&self, runner: &Runner, number: usize, size: usize) -> Result<Vec<u8>> {
        Ok(self.generate(runner, DRAWS * self.schedule.count + number, size)?.0)
    }

    /// Completes any input, unless the validator or the reference does not take it within `patience`.
    pub fn complete(&self, runner: &Runner, input: &[u8], patience: Duration) -> Result<Option<Pair>> {
        let limits = self.settings.helper_limits();
        let seconds = patience.as_secs_f64().min(limits.seconds);
        let limits = Limits { seconds, wall_seconds: seconds, ..limits };
        let file = runner.file("input", input)?;
        if self.refusal(runner, &file, limits)?.is_some() {
            return Ok(None);
        }
        Ok(self.answer(runner, &file, limits, "").ok().map(|expected| Pair { input: input.into(), expected }))
    }

    fn generate(&self, runner: &Runner, draw: usize, size: usize) -> Result<(Vec<u8>, String)> {
        let seed = self.schedule.seed(draw).to_string();
        let size = size.to_string();
        let case_name = format!("SEED {seed}, SIZE {size}");
        let limits = self.settings.helper_limits();
        let arguments = [seed.as_ref(), size.as_ref()];
        let generator = self.run(runner, Role::Generator, &arguments, Path::new("/dev/null"), limits)?;
        Ok((output_of(Role::Generator, generator, limits, &case_name)?.unwrap_or_default(), case_name))
    }

    /// How the validator ended, if there is one and it does not take the input.
    fn refusal(&self, runner: &Runner, input: &Path, limits: Limits) -> Result<Option<Outcome>> {
        let validator = self.run(runner, Role::Validator, &[], input, limits)?;
        Ok(validator.filter(|validator| !matches!(validator.exit(), Exit::Status(0 | 42))))
    }

    fn answer(
        &self,
        runner: &Runner,
        input: &Path,
        limits: Limits,
        case_name: &str,
    ) -> Result<Option<Vec<u8>>> {
        output_of(Role::Reference, self.run(runner, Role::Reference, &[], input, limits)?, limits, case_name)
    }

    /// Empty output may be correct, but hardly for every input.
    fn reference_ever_prints(&self, runner: &Runner) -> bool {
        let prints = |size| {
            let pair =
                self.complete(runner, &self.spare_input(runner, size, size).ok()?, Duration::MAX).ok()??;
            pair.expected.filter(|expected| !expected.is_empty())
        };
        self.helpers.decide()
            || *self.reference_ever_prints.get_or_init(|| (1..=FULL_SIZE).any(|size| prints(size).is_some()))
    }

    /// Runs the helper in that role, if there is one.
    fn run(
        &self,
        runner: &Runner,
        role: Role,
        arguments: &[&OsStr],
        input: &Path,
        limits: Limits,
    ) -> Result<Option<Outcome>> {
        let settings = self.settings;
        // A reference may be written for the solution's files, or for the standard streams.
        let files = if role == Role::Reference { &settings.files } else { &Files::default() };
        let run = |helper: &Runnable| {
            let launch = files.prepare(runner, "helper", helper, arguments, limits)?;
            Ok(files.run(runner, launch, input, true)?.0)
        };
        self.helpers.get(role).map(run).transpose()
    }
}

fn output_of(
    role: Role,
    outcome: Option<Outcome>,
    limits: Limits,
    case_name: &str,
) -> Result<Option<Vec<u8>>> {
    match outcome {
        Some(outcome) if outcome.exit() != Exit::Status(0) => {
            Err(helper_error::failure(role, &outcome, limits, case_name))
        }
        outcome => Ok(outcome.map(|outcome| outcome.output)),
    }
}
