//! The verdict on one solution for one case.

use crate::cases::Case;
use crate::options::{CLOCK_FACTOR, Options, Role};
use crate::program::Program;
use crate::protocol::{Call, Protocol};
use crate::runner::{Outcome, Runner};
use crate::wire::{Breach, Exit, Limits, MB};
use crate::{Result, excerpt, helper, signals, unusable};
use std::fs;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::upper_case_acronyms, reason = "as judges print them")]
pub enum Verdict {
    AC,
    WA,
    RE,
    TLE,
    OLE,
    MLE,
}

pub struct Judgement {
    pub verdict: Verdict,
    /// Why it is not AC, in a few lines.
    pub cause: String,
    pub solution: Outcome,
    /// Whether `cause` shows where the output goes wrong.
    pub compared: bool,
}

pub struct Judge<'a> {
    pub solution: Program,
    pub options: &'a Options,
}

impl Judge<'_> {
    /// Whether a helper gives the verdict, so that a case needs no expected output.
    pub fn has_helper(&self) -> bool {
        self.options.helpers.keys().any(|role| role.judges())
    }

    /// `occasion` tells of the case in the error about a helper, as in " on sample/1".
    pub fn judge(&self, runner: &Runner, case: &Case, occasion: &str) -> Result<Judgement> {
        let stamp = |path: &Path| {
            fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?))).map_err(unusable(path))
        };
        let expected = case.expected.as_deref();
        let before = expected.map(stamp).transpose()?;
        let limits = self.options.limits(before.map_or(0, |(size, _)| size));
        let trial = Trial { solution: &self.solution, options: self.options, runner, case, limits, occasion };
        let judgement = match self.options.helpers.get(&Role::Interactor) {
            Some(interactor) => trial.judge_dialogue(interactor),
            None => trial.judge_output(),
        };
        match expected {
            Some(path) if stamp(path).ok() != before => {
                Err(format!("{path:?} changed while the command ran"))
            }
            _ => judgement,
        }
    }
}

/// One run of the solution on one case.
struct Trial<'a> {
    solution: &'a Program,
    options: &'a Options,
    runner: &'a Runner,
    case: &'a Case,
    limits: Limits,
    occasion: &'a str,
}

impl Trial<'_> {
    fn judge_output(&self) -> Result<Judgement> {
        let Trial { runner, case, limits, .. } = *self;
        let solution = runner.run(self.solution.launch(&[], limits), &case.input)?;
        let mut fault = self.fault(&solution)?;
        let compared = fault.is_none() && !self.options.helpers.contains_key(&Role::Checker);
        if compared {
            let expected =
                case.expected.as_ref().map(|path| fs::read(path).map_err(unusable(path))).transpose()?;
            let difference = self.options.rules.difference(&expected.unwrap_or_default(), &solution.output);
            fault = difference.map(|difference| (Verdict::WA, difference));
        } else if fault.is_none() {
            fault = self.check(&solution.output)?;
        }
        let (verdict, cause) = fault.unwrap_or((Verdict::AC, String::new()));
        Ok(Judgement { verdict, cause, solution, compared })
    }

    fn judge_dialogue(&self, interactor: &Program) -> Result<Judgement> {
        let Trial { runner, case, limits, occasion, .. } = *self;
        let (protocol, helper_limits) = (self.options.protocol, self.options.helper_limits());
        let call = Call::new(protocol, runner, &case.input, case.expected.as_deref(), b"")?;
        let interactor = interactor.launch(&call.arguments(), helper_limits);
        let [solution, interactor] =
            runner.converse(self.solution.launch(&[], limits), interactor, protocol.accepted())?;

        // The interactor is never shown a crash, so if it ended of itself, it failed first.
        let own_fault = self.fault(&solution)?;
        let rejection = match interactor.exit() {
            Exit::CutShort => None,
            _ => call.rejection(Role::Interactor, &interactor, helper_limits, occasion)?,
        };
        let mut fault = rejection.map(|message| rejected(Role::Interactor, &message)).or(own_fault);
        if fault.is_none() {
            let output = match protocol {
                Protocol::Testlib => fs::read(&call.output).map_err(unusable(&call.output))?,
                Protocol::Kattis => solution.output.clone(),
            };
            fault = self.check(&output)?;
        }
        let (verdict, mut cause) = fault.unwrap_or((Verdict::AC, String::new()));
        if solution.exit() == Exit::Broke(Breach::Clock) {
            cause += "\neach may be waiting for the other: flush the output after every line";
        }
        if verdict != Verdict::AC {
            cause = format!("{}\n{}", cause.trim_end(), excerpt::labelled("stdin", &interactor.output, 1, 2));
        }
        Ok(Judgement { verdict, cause, solution, compared: false })
    }

    /// What the checker has against `output`, if there is a checker.
    fn check(&self, output: &[u8]) -> Result<Option<(Verdict, String)>> {
        let Trial { runner, case, occasion, .. } = *self;
        let Some(checker) = self.options.helpers.get(&Role::Checker) else { return Ok(None) };
        let limits = self.options.helper_limits();
        let call = Call::new(self.options.protocol, runner, &case.input, case.expected.as_deref(), output)?;
        let checker = runner.run(checker.launch(&call.arguments(), limits), &call.output)?;
        Ok(call
            .rejection(Role::Checker, &checker, limits, occasion)?
            .map(|message| rejected(Role::Checker, &message)))
    }

    /// What is wrong with how the solution ran, whatever it printed.
    fn fault(&self, solution: &Outcome) -> Result<Option<(Verdict, String)>> {
        let limits = self.limits;
        let flood =
            |stream| format!("stopped after {:.0} MB on standard {stream}", limits.output as f64 / MB);
        let seconds = limits.seconds;
        if let Program::Line { text, .. } = self.solution
            && helper::NOT_RUN.contains(&solution.exit())
            && solution.errors.starts_with(b"sh: ")
        {
            return Err(format!("cannot run {text:?}{}", excerpt::last_words(&solution.errors)));
        }
        Ok(Some(match solution.exit() {
            Exit::Status(0) | Exit::CutShort => return Ok(None),
            Exit::Broke(Breach::Memory) => {
                (Verdict::MLE, format!("over the memory limit of {} MB", limits.memory / MB))
            }
            Exit::Broke(Breach::Output) => (Verdict::OLE, flood("output")),
            Exit::Broke(Breach::Errors) => (Verdict::OLE, flood("error")),
            Exit::Broke(Breach::Seconds) => {
                (Verdict::TLE, format!("over the limit of {seconds} s of processor time"))
            }
            Exit::Broke(Breach::Clock) => (
                Verdict::TLE,
                format!("stopped by the clock at {CLOCK_FACTOR} times the limit of {seconds} s"),
            ),
            Exit::Signal(signal) => (Verdict::RE, format!("killed by {}", signals::name(signal))),
            Exit::Status(status) => (Verdict::RE, format!("exit status {status}")),
        }))
    }
}

fn rejected(role: Role, message: &[u8]) -> (Verdict, String) {
    let message = excerpt::labelled(&role.name(), message, 1, 2);
    (Verdict::WA, if message.is_empty() { format!("rejected by the {}", role.name()) } else { message })
}
