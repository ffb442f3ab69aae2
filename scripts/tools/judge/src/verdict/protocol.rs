//! How a checker or an interactor is called, and what its end means.

use super::role::Role;
use super::{excerpt, helper_error};
use crate::cases::Case;
use crate::process::runner::{Outcome, Runner};
use crate::process::wire::{Exit, Limits};
use anyhow::{Context, Result, bail};
use std::ffi::OsStr;
use std::fs;
use std::path::{self, PathBuf};
use support::files::unusable;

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
    /// With no expected file, the helper gets an empty file.
    pub fn new(protocol: Protocol, runner: &Runner, case: &Case, output: &[u8]) -> Result<Call> {
        // A helper may run in another folder.
        let whole = |path| path::absolute(path).with_context(unusable(path));
        Ok(Call {
            protocol,
            input: whole(&case.input)?,
            answer: case.expected.as_deref().map_or_else(|| runner.file("no-answer", b""), whole)?,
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
        let filed = self.filed();
        let failure = || {
            let filed = filed.iter().map(|text| excerpt::stderr_tail(text).replacen(':', ";", 1));
            format!("{}{}", helper_error::failure(role, helper, limits, case_name), String::from_iter(filed))
        };
        let Exit::Status(status) = helper.exit() else { bail!(failure()) };
        let [own, others @ ..] = &filed;
        let message =
            [if own.is_empty() { printed(role, helper) } else { own.clone() }, others.concat()].concat();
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

    /// What the helper has written in each of Kattis's files. All but the first are given with their names.
    fn filed(&self) -> [Vec<u8>; 4] {
        FEEDBACK.map(|name| {
            let text = (self.protocol == Protocol::Kattis).then(|| fs::read(self.feedback.join(name)));
            match text {
                Some(Ok(text)) if !text.trim_ascii().is_empty() => {
                    let label = if name == FEEDBACK[0] { String::new() } else { format!("{name}: ") };
                    [label.into_bytes(), whole_lines(&text)].concat()
                }
                _ => Vec::new(),
            }
        })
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
