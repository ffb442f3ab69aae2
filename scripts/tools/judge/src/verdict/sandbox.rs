//! Runs a program in an empty folder, with only the files that its judge would put there.
//!
//! This keeps honest mistakes away from the user's files. It is no defence against a hostile program.

use crate::process::anchor::{self, Anchor};
use crate::process::command::{CommandLine, Folder, Runnable};
use crate::process::runner::{Outcome, Runner};
use crate::process::wire::{Exit, Launch, LimitExceeded, Limits};
use anyhow::{Context, Result};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use support::files::{copy_all, unusable};

static VARIABLES: LazyLock<Vec<(String, String)>> = LazyLock::new(anchor::variables);

#[derive(Clone, Debug, Default)]
pub struct Files {
    pub input: Option<OsString>,
    pub output: Option<OsString>,
    /// Whether the program may use the standard streams in place of those two, as a reference may.
    pub allows_streams: bool,
    /// A folder whose files the program finds beside it.
    pub provided: Option<PathBuf>,
}

impl Files {
    pub fn are_named(&self) -> bool {
        self.input.is_some() || self.output.is_some()
    }

    /// What anchors the paths of a command that was meant to run in `folder`.
    pub fn anchor<'a>(&'a self, folder: &'a Folder) -> Anchor<'a> {
        Anchor {
            folder: folder.path(),
            except: self.input.iter().chain(&self.output).map(|name| &**name).collect(),
        }
    }

    /// How to start the command. If it needs an empty folder, that is made among the runner's, as `name`.
    pub fn prepare(
        &self,
        runner: &Runner,
        name: &str,
        command: &Runnable,
        arguments: &[&OsStr],
        limits: Limits,
    ) -> Result<Launch> {
        let anchor = self.anchor(&command.folder);
        let text = match &command.text {
            text if command.folder == Folder::Empty => text.clone(),
            _ if !self.are_named() && self.provided.is_none() => return Ok(command.launch(arguments, limits)),
            CommandLine::Words(words) => CommandLine::Words(anchor.command(words)),
            CommandLine::Line(line) => CommandLine::Line(anchor.line(line)),
        };
        let folder = runner.folder(name)?;
        for provided in command.files.iter().chain(&self.provided) {
            copy_all(provided, &folder)?;
        }
        let variables = [&VARIABLES[..], &command.variables].concat();
        Ok(Runnable { text, folder: Folder::At(folder), variables, ..command.clone() }
            .launch(arguments, limits))
    }

    /// Runs what was prepared on `input`.
    /// Returns whether it wrote the output file, which then takes the place of what it printed.
    pub fn run(&self, runner: &Runner, launch: Launch, input: &Path) -> Result<(Outcome, bool)> {
        let folder = PathBuf::from(OsStr::from_bytes(launch.folder.as_deref().unwrap_or_default()));
        if let Some(file) = self.input.as_ref().map(|name| folder.join(name)) {
            fs::copy(input, &file).with_context(unusable(&file))?;
        }
        let stream = if self.input.is_none() || self.allows_streams { input } else { Path::new("/dev/null") };
        let limit = launch.limits.output;
        let mut outcome = runner.run(Launch { writes_file: self.output.is_some(), ..launch }, stream)?;

        let Some(file) = self.output.as_ref().map(|name| folder.join(name)) else {
            return Ok((outcome, false));
        };
        runner.ensure_room()?;
        if !file.is_file() {
            return Ok((outcome, false));
        }
        outcome.output = fs::read(&file).with_context(unusable(&file))?;
        if outcome.output.len() as u64 > limit && outcome.exit() != Exit::Exceeded(LimitExceeded::Memory) {
            outcome.stats.exit = Exit::Exceeded(LimitExceeded::Output);
        }
        Ok((outcome, true))
    }
}
