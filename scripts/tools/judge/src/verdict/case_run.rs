//! One run of the solution on one case.

use super::protocol::{Call, CheckerResult, Protocol};
use super::role::{Helpers, Role};
use super::sandbox::Files;
use super::settings::{Settings, WALL_TIME_FACTOR};
use super::{Judgement, Speech, Verdict, excerpt, helper_error, stack_trace};
use crate::cases::Case;
use crate::process::command::{CommandLine, Runnable};
use crate::process::runner::{Outcome, Runner, TRACING, Turn};
use crate::process::wire::{Exit, InteractorRules, Launch, LimitExceeded, Limits, MB};
use anyhow::{Context, Result, bail};
use std::{env, fs};
use support::console;
use support::files::unusable;
use support::{signals, text};

pub struct CaseRun<'a> {
    pub solution: &'a Runnable,
    pub helpers: &'a Helpers<Runnable>,
    pub settings: &'a Settings,
    pub runner: &'a Runner,
    pub case: &'a Case,
    pub limits: Limits,
    pub case_name: &'a str,
}

/// What has come of one run of the solution with the interactor.
struct Dialogue {
    call: Call,
    solution: Outcome,
    interactor: Outcome,
    turns: Vec<Turn>,
}

impl CaseRun<'_> {
    pub fn run(&self) -> Result<Judgement> {
        match self.helpers.get(Role::Interactor) {
            Some(interactor) => self.judge_dialogue(interactor),
            None => self.judge_output(),
        }
    }

    fn launch(&self) -> Result<Launch> {
        let arguments: Vec<_> = self.settings.arguments.iter().map(AsRef::as_ref).collect();
        let mut launch =
            self.settings.files.prepare(self.runner, "run", self.solution, &arguments, self.limits)?;
        if self.settings.debug {
            // The solution's own come last, and so override the user's.
            launch
                .variables
                .splice(..0, TRACING.iter().filter_map(|&name| Some((name.into(), env::var(name).ok()?))));
        }
        Ok(launch)
    }

    fn launch_helper(&self, helper: &Runnable, call: &Call) -> Result<Launch> {
        let more = self.settings.helper_arguments.iter().map(AsRef::as_ref);
        let arguments: Vec<_> = call.arguments().into_iter().chain(more).collect();
        Files::default().prepare(self.runner, "helper", helper, &arguments, self.settings.helper_limits())
    }

    fn judge_output(&self) -> Result<Judgement> {
        let (solution, has_written) =
            self.settings.files.run(self.runner, self.launch()?, &self.case.input)?;
        let mut judgement = self.judge_exit(solution)?;
        if judgement.verdict != Verdict::AC {
            return Ok(judgement);
        }
        if let Some(name) = &self.settings.files.output
            && !has_written
            && !self.settings.files.allows_streams
        {
            judgement.verdict = Verdict::WA;
            judgement.cause = format!("the output file {name:?} is missing");
        } else if let Some(result) = self.ask_checker(&judgement.solution.output)? {
            add_result(&mut judgement, Role::Checker, result);
            if judgement.verdict != Verdict::AC && self.checker_rejects_expected()? {
                judgement.cause += "note: the checker rejects the expected output too, so it may be at fault";
            }
        } else if let Some(expected) = self.expected()? {
            let rules = self.settings.rules;
            let found = &judgement.solution.output;
            if let Some(difference) = rules.difference(&expected, found) {
                judgement.cause = difference + &rules.advice(&expected, found);
                judgement.verdict = Verdict::WA;
                judgement.compared = true;
            }
        }
        Ok(judgement)
    }

    fn judge_dialogue(&self, program: &Runnable) -> Result<Judgement> {
        let protocol = self.settings.protocol;
        let mut talk = self.talk(self.launch()?, program, true)?;
        if talk.solution.stats.closed_early && talk.solution.exit() != Exit::Status(0) {
            // The interactor may have objected only to the end of its input, which the failure explains.
            let again = self.talk(self.launch()?, program, false)?;
            match again.interactor.exit() {
                exit if exit == Exit::CutShort || exit == Exit::Status(protocol.accepted()) => {
                    talk.interactor.stats.exit = Exit::CutShort
                }
                _ => talk = again,
            }
        }
        let Dialogue { call, solution, interactor, turns } = talk;
        let mut judgement = self.judge_exit(solution)?;

        // A rejection that stands is for what was said before any crash.
        if interactor.exit() != Exit::CutShort {
            let limits = self.settings.helper_limits();
            let result = call.result(Role::Interactor, &interactor, limits, self.case_name)?;
            if !result.accepts && !judgement.solution.stats.was_read && !self.listens(program)? {
                let case_name = self.case_name;
                let said = excerpt::stderr_tail(&result.message);
                bail!(
                    "the interactor rejected the solution before reading from it on {case_name}, so it is broken{said}"
                );
            }
            add_result(&mut judgement, Role::Interactor, result);
        }
        judgement.dialogue = Some(speeches(&turns, &judgement.solution.output, &interactor.output));
        if judgement.verdict == Verdict::TLE {
            judgement.cause += &format!("\n{}", how_far_it_came(&judgement.solution, &interactor));
        }
        if judgement.verdict == Verdict::AC {
            let output = match protocol {
                Protocol::Testlib => fs::read(&call.output).with_context(unusable(&call.output))?,
                Protocol::Kattis => judgement.solution.output.clone(),
            };
            match self.ask_checker(&output)? {
                Some(result) => add_result(&mut judgement, Role::Checker, result),
                None if protocol == Protocol::Testlib && !output.is_empty() => console::note_once(
                    "the interactor wrote its output file, and nothing checked that; does it need a --checker?",
                ),
                None => {}
            }
        }
        Ok(judgement)
    }

    fn talk(&self, solution: Launch, interactor: &Runnable, may_tell_early: bool) -> Result<Dialogue> {
        let protocol = self.settings.protocol;
        let call = Call::new(protocol, self.runner, self.case, b"")?;
        let interactor = self.launch_helper(interactor, &call)?;
        let rules = InteractorRules { accepted: protocol.accepted(), may_tell_early };
        let ([solution, interactor], turns) = self.runner.converse(solution, interactor, rules)?;
        Ok(Dialogue { call, solution, interactor, turns })
    }

    /// Whether the interactor waits for a solution that says nothing. Then an empty output may be rejected.
    fn listens(&self, interactor: &Runnable) -> Result<bool> {
        let silent = Runnable::of_words(["false"]).launch(&[], self.settings.helper_limits());
        Ok(self.talk(silent, interactor, false)?.interactor.exit() == Exit::CutShort)
    }

    fn expected(&self) -> Result<Option<Vec<u8>>> {
        self.case.expected.as_ref().map(|path| fs::read(path).with_context(unusable(path))).transpose()
    }

    /// What the checker makes of `output`, if there is a checker.
    fn ask_checker(&self, output: &[u8]) -> Result<Option<CheckerResult>> {
        let Some(checker) = self.helpers.get(Role::Checker) else { return Ok(None) };
        let limits = self.settings.helper_limits();
        let call = Call::new(self.settings.protocol, self.runner, self.case, output)?;
        let checker = self.runner.run(self.launch_helper(checker, &call)?, &call.output)?;
        call.result(Role::Checker, &checker, limits, self.case_name).map(Some)
    }

    /// An empty expected file only holds a place, and a checker is right to reject it.
    fn checker_rejects_expected(&self) -> Result<bool> {
        let Some(expected) = self.expected()?.filter(|bytes| !bytes.is_empty()) else { return Ok(false) };
        Ok(matches!(
            self.ask_checker(&text::decode(&expected)),
            Ok(Some(CheckerResult { accepts: false, .. }))
        ))
    }

    /// The verdict on how the solution ran, whatever it printed.
    fn judge_exit(&self, solution: Outcome) -> Result<Judgement> {
        if let CommandLine::Line(text) = &self.solution.text
            && helper_error::NOT_RUN.contains(&solution.exit())
            && solution.errors.starts_with(b"sh: ")
        {
            bail!("cannot run {text:?}{}", excerpt::stderr_tail(&solution.errors));
        }
        let Limits { seconds, memory, output, .. } = self.limits;
        let flood = |place| format!("stopped after {:.0} MB {place}", output as f64 / MB);
        let (verdict, mut cause) = match solution.exit() {
            Exit::Status(0) | Exit::CutShort => (Verdict::AC, String::new()),
            Exit::Exceeded(LimitExceeded::Memory) => {
                (Verdict::MLE, format!("over the memory limit of {} MB", memory / MB))
            }
            Exit::Exceeded(LimitExceeded::Output) => (
                Verdict::OLE,
                flood(if self.settings.files.output.is_some() { "of output" } else { "on standard output" }),
            ),
            Exit::Exceeded(LimitExceeded::Errors) => (Verdict::OLE, flood("on standard error")),
            Exit::Exceeded(LimitExceeded::Streams) => {
                (Verdict::OLE, flood("on standard output and error together"))
            }
            Exit::Exceeded(LimitExceeded::Seconds) => {
                (Verdict::TLE, format!("over the limit of {seconds} s of processor time"))
            }
            Exit::Exceeded(LimitExceeded::WallTime) => (
                Verdict::TLE,
                format!("over the wall time, which is {WALL_TIME_FACTOR} times the limit of {seconds} s"),
            ),
            Exit::Exceeded(LimitExceeded::Dialogue) => (
                Verdict::TLE,
                format!(
                    "the interactor was still answering after its {} s (--helper-time-limit)",
                    self.settings.helper_seconds
                ),
            ),
            Exit::Signal(signal) => (Verdict::RE, format!("killed by {}", signals::name(signal))),
            Exit::Status(status) => (Verdict::RE, format!("exit status {status}")),
        };
        if verdict == Verdict::RE
            && let Some(finding) = stack_trace::finding(&solution.errors)
        {
            cause += &format!("\n{finding}");
        }
        if verdict == Verdict::RE
            && self.solution.python_script.is_some()
            && let Some(hint) = stack_trace::import_hint(&solution.errors)
        {
            cause += &format!("\n{hint}");
        }
        if verdict == Verdict::TLE
            && let Some(why) = self.solution.why_slow
        {
            cause += &format!("\n{why}");
        }
        Ok(Judgement { verdict, cause, solution, compared: false, messages: Vec::new(), dialogue: None })
    }
}

/// Adds a helper's result to the judgement. A rejection makes it WA.
fn add_result(judgement: &mut Judgement, role: Role, result: CheckerResult) {
    if !result.accepts {
        let message = excerpt::labelled(&role.name(), &result.message, 1, 3);
        judgement.verdict = Verdict::WA;
        judgement.cause =
            if message.is_empty() { format!("rejected by the {}\n", role.name()) } else { message };
    }
    judgement.messages.push((role, result.message));
}

/// What may help with a dialogue that has run out of time.
fn how_far_it_came(solution: &Outcome, interactor: &Outcome) -> String {
    let stats = solution.stats;
    if stats.exit == Exit::Exceeded(LimitExceeded::WallTime) && stats.was_stalled && !stats.closed_early {
        return "each may be waiting for the other: flush the output after every line".into();
    }
    let lines = |side: &Outcome| side.output.split_inclusive(|&byte| byte == b'\n').count();
    let unread =
        if interactor.stats.was_read || lines(interactor) == 0 { "" } else { ", which it never read" };
    format!("lines from the solution: {}; lines to it: {}{unread}", lines(solution), lines(interactor))
}

/// Cuts the two outputs of a dialogue into its turns.
fn speeches<'a>(turns: &[Turn], mut solution: &'a [u8], mut interactor: &'a [u8]) -> Vec<Speech> {
    let speech = |&Turn { is_solutions, length }: &Turn| {
        let rest = if is_solutions { &mut solution } else { &mut interactor };
        Speech { is_solutions, text: rest.split_off(..length).unwrap_or_default().into() }
    };
    turns.iter().map(speech).collect()
}
