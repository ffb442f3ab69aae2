//! How a checker or an interactor is called, and what its end means.

use super::role::Role;
use super::{excerpt, mishap};
use crate::cases::Case;
use crate::process::runner::{Outcome, Runner};
use crate::process::wire::{Exit, Limits};
use crate::unusable;
use anyhow::{Context, Result, bail};
use std::ffi::OsStr;
use std::fs;
use std::path::{self, PathBuf};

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
pub struct Opinion {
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
    pub fn opinion(&self, role: Role, helper: &Outcome, limits: Limits, occasion: &str) -> Result<Opinion> {
        let Exit::Status(status) = helper.exit() else {
            bail!(mishap::failure(role, helper, limits, occasion))
        };
        let (name, message) = (role.name(), self.message(role, helper));
        let accepts = status == self.protocol.accepted();
        if accepts && self.protocol == Protocol::Kattis && self.feedback.join("nextpass.in").exists() {
            bail!("the {name} wrote nextpass.in{occasion}; problems of several passes are not supported");
        }
        if accepts || self.protocol.is_rejection(status) {
            return Ok(Opinion { accepts, message });
        }
        let said = excerpt::last_words(&message);
        let meaning = match (self.protocol, status) {
            (Protocol::Testlib, 3) => {
                format!(", which in testlib means that the jury's answer or the {name} is wrong{said}")
            }
            (Protocol::Testlib, 7) => {
                format!(", which in testlib gives points, and those are not supported{said}")
            }
            (Protocol::Testlib, 42 | 43) => "; does it need --protocol kattis?".into(),
            (Protocol::Kattis, 0) => "; does it need --protocol testlib?".into(),
            _ => bail!(mishap::failure(role, helper, limits, occasion)),
        };
        bail!("the {name} ended with status {status}{occasion}{meaning}")
    }

    fn message(&self, role: Role, helper: &Outcome) -> Vec<u8> {
        if self.protocol == Protocol::Kattis
            && let Ok(filed) = fs::read(self.feedback.join("judgemessage.txt"))
            && !filed.is_empty()
        {
            return filed;
        }
        // An interactor's standard output is its part of the dialogue.
        let mut message = if role == Role::Checker { helper.output.clone() } else { Vec::new() };
        if message.last().is_some_and(|&byte| byte != b'\n') {
            message.push(b'\n');
        }
        [message, helper.errors.clone()].concat()
    }
}
