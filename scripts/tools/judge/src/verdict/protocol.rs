//! How a checker or an interactor is called, and what its end means.

use super::role::Role;
use super::{excerpt, helper_error};
use crate::cases::Case;
use crate::process::runner::{Outcome, Runner};
use crate::process::wire::{Exit, Limits};
use anyhow::{Result, bail};
use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;
use support::{files, text};

/// The files in which a helper of Kattis's has its say.
const FEEDBACK: [&str; 4] = ["judgemessage.txt", "judgeerror.txt", "teammessage.txt", "score.txt"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protocol {
    Testlib,
    Kattis,
}

/// The files that a checker or an interactor is given for one case.
pub struct Call {
    protocol: Protocol,
    input: PathBuf,
    answer: PathBuf,
    /// The solution's output. Under testlib, an interactor writes it.
    pub output: PathBuf,
    /// Kattis's folder for messages, with a slash at the end.
    feedback: PathBuf,
}

/// What a checker or an interactor has decided.
pub struct CheckerResult {
    pub accepts: bool,
    pub message: Vec<u8>,
}

impl Protocol {
    /// The helper's status for a right answer.
    pub fn accepted(self) -> i32 {
        match self {
            Protocol::Testlib => 0,
            Protocol::Kattis => 42,
        }
    }

    fn is_rejection(self, status: i32) -> bool {
        match self {
            Protocol::Testlib => [1, 2, 4, 8].contains(&status),
            Protocol::Kattis => status == 43,
        }
    }
}

impl Call {
    /// The helper gets copies, as it may write to any of its arguments. With no expected file, the answer is empty.
    pub fn new(protocol: Protocol, runner: &Runner, case: &Case, output: &[u8]) -> Result<Call> {
        let answer = match &case.expected {
            Some(path) => files::read(path)?,
            None => Vec::new(),
        };
        Ok(Call {
            protocol,
            input: runner.file("helper.in", &files::read(&case.input)?)?,
            answer: runner.file("helper.ans", &text::decode(&answer))?,
            output: runner.file("output", output)?,
            feedback: if protocol == Protocol::Kattis { runner.folder("feedback/")? } else { PathBuf::new() },
        })
    }

    pub fn arguments(&self) -> [&OsStr; 3] {
        match self.protocol {
            Protocol::Testlib => [&self.input, &self.output, &self.answer],
            Protocol::Kattis => [&self.input, &self.answer, &self.feedback],
        }
        .map(|path| path.as_os_str())
    }

    /// An end outside the protocol is an error.
    pub fn result(
        &self,
        role: Role,
        helper: &Outcome,
        limits: Limits,
        case_name: &str,
    ) -> Result<CheckerResult> {
        let name = role.name();
        let feedback = FEEDBACK.map(|file| self.feedback_in(file));
        let failure = || {
            let mut line = helper_error::failure(role, helper, limits, case_name).to_string();
            for text in &feedback {
                line += &excerpt::stderr_tail(text).replacen(':', ";", 1);
            }
            line
        };
        let Exit::Status(status) = helper.exit() else { bail!(failure()) };
        let [judge_message, others @ ..] = &feedback;
        let mut message =
            if judge_message.is_empty() { printed(role, helper) } else { judge_message.clone() };
        message.extend(others.concat());

        let accepts = status == self.protocol.accepted();
        if accepts && self.protocol == Protocol::Kattis && self.feedback.join("nextpass.in").exists() {
            bail!(
                "the {name} wrote nextpass.in on {case_name}; problems of several passes are not supported"
            );
        }
        // The status of testlib's `_pc(N)` is N, so only its message tells it from a verdict.
        let is_partial = self.protocol == Protocol::Testlib
            && helper.errors.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"partially correct"));
        if !is_partial && (accepts || self.protocol.is_rejection(status)) {
            return Ok(CheckerResult { accepts, message });
        }
        let said = excerpt::stderr_tail(&message);
        let meaning = match (self.protocol, if is_partial { 7 } else { status }) {
            (Protocol::Testlib, 3) => {
                format!(", which in testlib means that the jury's answer or the {name} is wrong{said}")
            }
            (Protocol::Testlib, 7) => {
                format!(", which in testlib gives points, and those are not supported{said}")
            }
            (Protocol::Testlib, 42 | 43) => "; does it need --protocol kattis?".into(),
            (Protocol::Kattis, 0) => "; does it need --protocol testlib?".into(),
            _ => bail!(failure()),
        };
        bail!("the {name} ended with status {status} on {case_name}{meaning}")
    }

    /// What the helper has written in one of Kattis's files. Any but the usual one is given with its name.
    fn feedback_in(&self, file: &str) -> Vec<u8> {
        if self.protocol != Protocol::Kattis {
            return Vec::new();
        }
        let text = fs::read(self.feedback.join(file)).unwrap_or_default();
        if text.trim_ascii().is_empty() {
            return Vec::new();
        }
        let label = if file == FEEDBACK[0] { String::new() } else { format!("{file}: ") };
        [label.into_bytes(), whole_lines(&text)].concat()
    }
}

fn printed(role: Role, helper: &Outcome) -> Vec<u8> {
    // An interactor's standard output is its part of the dialogue.
    let output = if role == Role::Checker { &helper.output[..] } else { &[] };
    [whole_lines(output), whole_lines(&helper.errors)].concat()
}

/// The text with a line end at its end, unless it is empty.
fn whole_lines(text: &[u8]) -> Vec<u8> {
    let is_open = text.last().is_some_and(|&byte| byte != b'\n');
    [text, if is_open { b"\n" } else { b"" }].concat()
}
