//! How a checker or an interactor is called, and what its end means.

use crate::helper;
use crate::options::Role;
use crate::runner::{Outcome, Runner};
use crate::wire::{Exit, Limits};
use crate::{Result, unusable};
use std::ffi::OsStr;
use std::fs;
use std::path::{self, Path, PathBuf};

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
    /// With no `answer`, the helper gets an empty file.
    pub fn new(
        protocol: Protocol,
        runner: &Runner,
        input: &Path,
        answer: Option<&Path>,
        output: &[u8],
    ) -> Result<Call> {
        // A helper may run in another folder.
        let whole = |path| path::absolute(path).map_err(unusable(path));
        Ok(Call {
            protocol,
            input: whole(input)?,
            answer: answer.map_or_else(|| runner.file("no-answer", b""), whole)?,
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

    /// The helper's message if it rejects the solution. An end outside the protocol is an error.
    pub fn rejection(
        &self,
        role: Role,
        helper: &Outcome,
        limits: Limits,
        occasion: &str,
    ) -> Result<Option<Vec<u8>>> {
        match helper.exit() {
            Exit::Status(status) if status == self.protocol.accepted() => Ok(None),
            Exit::Status(status) if self.protocol.is_rejection(status) => Ok(Some(self.message(helper))),
            Exit::Status(status @ (0 | 42 | 43)) => {
                let other = if status == 0 { "testlib" } else { "kattis" };
                Err(format!(
                    "the {} ended with status {status}{occasion}; does it need --protocol {other}?",
                    role.name()
                ))
            }
            _ => Err(helper::failure(role, helper, limits, occasion)),
        }
    }

    fn message(&self, helper: &Outcome) -> Vec<u8> {
        let filed =
            (self.protocol == Protocol::Kattis).then(|| fs::read(self.feedback.join("judgemessage.txt")));
        filed.and_then(|read| read.ok()).unwrap_or_else(|| helper.errors.clone())
    }
}
