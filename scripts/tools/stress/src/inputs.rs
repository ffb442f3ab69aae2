//! Makes cases with a generator, a validator and a reference, and no help from the solution.

use crate::reference;
use crate::schedule::{Arguments, DRAWS, FULL_SIZE, Schedule};
use anyhow::{Context, Result, bail};
use judge::cases::Case;
use judge::process::command::Runnable;
use judge::process::runner::{Outcome, Runner};
use judge::process::wire::{Exit, LimitExceeded, Limits};
use judge::verdict::role::{Helpers, Role};
use judge::verdict::sandbox::Files;
use judge::verdict::settings::Settings;
use judge::verdict::{Judgement, Programs, excerpt, helper_error, judge_case};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// How a failed `assert` ends a program in C or C++.
const ABORTED: Exit = Exit::Signal(rustix::process::Signal::ABORT.as_raw());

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

impl Pair {
    /// The verdict on it. It is first written to the runner's scratch folder.
    pub fn judge(
        &self,
        runner: &Runner,
        programs: &Programs,
        settings: &Settings,
        name: &str,
    ) -> Result<Judgement> {
        let expected =
            self.expected.as_ref().map(|expected| runner.file("expected", expected)).transpose()?;
        let case = Case { input: runner.file("input", &self.input)?, expected };
        judge_case(runner, programs, settings, &case, name)
    }
}

pub struct GeneratedCase {
    pub pair: Pair,
    pub arguments: Arguments,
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

    /// Makes the case of that `index`, and judges the solution on it.
    pub fn make_and_judge(
        &self,
        runner: &Runner,
        index: usize,
        programs: &Programs,
    ) -> Result<(Judgement, GeneratedCase)> {
        let made = self.make(runner, index)?;
        let judgement = made.pair.judge(runner, programs, self.settings, &made.arguments.to_string())?;
        Ok((judgement, made))
    }

    fn try_to_make(&self, runner: &Runner, index: usize) -> Result<GeneratedCase> {
        let limits = self.settings.helper_limits();
        let mut last_refusal = String::new();
        for refused in 0..DRAWS {
            let arguments = self.schedule.arguments(index, refused);
            let input = self.generate(runner, arguments)?;
            let file = runner.file("input", &input)?;
            let start = Instant::now();
            if let Some(validator) = self.refusal(runner, &file, limits)? {
                let exit = validator.exit();
                if !matches!(exit, Exit::Status(_) | ABORTED) || helper_error::NOT_RUN.contains(&exit) {
                    bail!(helper_error::failure(Role::Validator, &validator, limits, &arguments.to_string()));
                }
                last_refusal =
                    format!("the last was refused on {arguments}{}", excerpt::stderr_tail(&validator.errors));
                continue;
            }
            let expected = self.answer(runner, &file, index, arguments)?;
            let effort = start.elapsed();
            if expected.as_ref().is_some_and(Vec::is_empty) && !self.reference_ever_prints(runner) {
                bail!("the reference printed nothing on {arguments}, nor on larger inputs");
            }
            return Ok(GeneratedCase { pair: Pair { input, expected }, arguments, refused, effort });
        }
        bail!("the generator makes no valid input: of {DRAWS}, {last_refusal}")
    }

    /// One more input, on a seed that no case has. It may be invalid.
    pub fn spare_input(&self, runner: &Runner, number: usize, size: usize) -> Result<Vec<u8>> {
        self.generate(runner, self.schedule.spare(number, size))
    }

    /// Completes an input that must be valid. Its `name` is for messages.
    pub fn with_answer(&self, runner: &Runner, input: Vec<u8>, name: &str) -> Result<Pair> {
        let limits = self.settings.helper_limits();
        let file = runner.file("input", &input)?;
        if let Some(validator) = self.refusal(runner, &file, limits)? {
            bail!("the validator refuses {name}{}", excerpt::stderr_tail(&validator.errors));
        }
        match self.run_reference(runner, &file, limits)? {
            Some(outcome) if outcome.exit() != Exit::Status(0) => {
                Err(helper_error::failure(Role::Reference, &outcome, limits, name))
            }
            outcome => Ok(Pair { input, expected: outcome.map(|outcome| outcome.output) }),
        }
    }

    /// Completes any input, unless the validator or the reference does not take it within `patience`.
    pub fn complete(&self, runner: &Runner, input: &[u8], patience: Duration) -> Result<Option<Pair>> {
        let limits = self.settings.helper_limits().within(patience.as_secs_f64());
        let file = runner.file("input", input)?;
        if self.refusal(runner, &file, limits)?.is_some() {
            return Ok(None);
        }
        let expected = match self.run_reference(runner, &file, limits)? {
            Some(outcome) if outcome.exit() != Exit::Status(0) => return Ok(None),
            outcome => outcome.map(|outcome| outcome.output),
        };
        Ok(Some(Pair { input: input.into(), expected }))
    }

    fn generate(&self, runner: &Runner, arguments: Arguments) -> Result<Vec<u8>> {
        let generator = self.helpers.get(Role::Generator).context("there is no generator")?;
        let limits = self.settings.helper_limits();
        let words = [arguments.seed.to_string(), arguments.size.to_string()];
        let launch = Files::default().prepare(
            runner,
            "helper",
            generator,
            &words.each_ref().map(OsStr::new),
            limits,
        )?;
        let outcome = runner.run(launch, Path::new("/dev/null"))?;
        if outcome.exit() != Exit::Status(0) {
            bail!(helper_error::failure(Role::Generator, &outcome, limits, &arguments.to_string()));
        }
        Ok(outcome.output)
    }

    /// How the validator ended, if there is one and it does not take the input.
    fn refusal(&self, runner: &Runner, input: &Path, limits: Limits) -> Result<Option<Outcome>> {
        let Some(validator) = self.helpers.get(Role::Validator) else { return Ok(None) };
        let outcome =
            runner.run(Files::default().prepare(runner, "helper", validator, &[], limits)?, input)?;
        Ok(if matches!(outcome.exit(), Exit::Status(0 | 42)) { None } else { Some(outcome) })
    }

    /// The reference's output for case `index`, if there is a reference.
    fn answer(
        &self,
        runner: &Runner,
        input: &Path,
        index: usize,
        arguments: Arguments,
    ) -> Result<Option<Vec<u8>>> {
        let limits = self.settings.helper_limits();
        let Some(outcome) = self.run_reference(runner, input, limits)? else { return Ok(None) };
        let failure = || helper_error::failure(Role::Reference, &outcome, limits, &arguments.to_string());
        match outcome.exit() {
            Exit::Status(0) => Ok(Some(outcome.output)),
            Exit::Exceeded(LimitExceeded::Seconds | LimitExceeded::WallTime) => {
                bail!("{}; {index} runs had passed, and --max-size N keeps SIZE lower", failure())
            }
            _ => Err(failure()),
        }
    }

    fn run_reference(&self, runner: &Runner, input: &Path, limits: Limits) -> Result<Option<Outcome>> {
        let Some(program) = self.helpers.get(Role::Reference) else { return Ok(None) };
        reference::run(runner, program, self.settings, input, limits).map(Some)
    }

    /// Empty output may be correct, but hardly for every input.
    fn reference_ever_prints(&self, runner: &Runner) -> bool {
        let answer = |size| {
            let input = self.spare_input(runner, size, size).ok()?;
            self.complete(runner, &input, Duration::MAX).ok()??.expected
        };
        let prints_once = || (1..=FULL_SIZE).filter_map(answer).any(|answer| !answer.is_empty());
        self.helpers.decide() || *self.reference_ever_prints.get_or_init(prints_once)
    }
}
