//! How a tool was called, and how it ends.
//!
//! A script hands over with `TOOL --workspace SCRIPT ROOT TARGET ARGUMENT...`.

use crate::Workspace;
use crate::options::Options;
use anyhow::Result;
use judge::console;
use judge::process::{program, shutdown, worker};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// What a shell gives for a program that died of a closed pipe.
const READER_LEFT: i32 = 141;

pub struct Invocation {
    /// The script or the tool, as the user typed it.
    command: PathBuf,
    /// `None` if the tool runs by itself.
    pub workspace: Option<Workspace>,
    /// The user's own.
    pub arguments: Vec<OsString>,
}

/// The whole of a tool's `main`. The `tool` returns whether the solution passed, or a line for the user.
pub fn run_tool(tool: impl FnOnce(&Invocation) -> Result<bool>) {
    let (command, workspace, arguments) = match &env::args_os().collect::<Vec<_>>()[..] {
        [_, verb, scratch] if verb == worker::VERB => {
            let _ = worker::serve();
            let _ = fs::remove_dir_all(scratch);
            return;
        }
        [_, flag, script, root, target, rest @ ..] if flag == "--workspace" => {
            (script.into(), Some(Workspace::open(root.as_ref(), target.as_ref())), rest.to_vec())
        }
        [command, rest @ ..] => (command.into(), None, rest.to_vec()),
        [] => Default::default(),
    };
    let invocation = Invocation { command, workspace, arguments };
    let _ = console::NAME.set(invocation.command.file_name().unwrap_or_default().to_string_lossy().into());
    match shutdown::on_signal().and_then(|()| tool(&invocation)) {
        Ok(passed) => shutdown::exit(i32::from(!passed), console::clear_progress),
        Err(error) if error.is::<console::ReaderLeft>() => shutdown::exit(READER_LEFT, || {}),
        Err(error) => shutdown::exit(2, || console::note(&format!("{error:#}"))),
    }
}

impl Invocation {
    /// Cargo's target folder.
    pub fn target(&self) -> PathBuf {
        match &self.workspace {
            Some(workspace) => workspace.target.clone(),
            None => env::var_os("CARGO_TARGET_DIR")
                .filter(|folder| !folder.is_empty())
                .unwrap_or("target".into())
                .into(),
        }
    }

    /// The line that shows how to judge `selection` again, with the options that were `given`.
    pub fn rerun(&self, selection: &[&OsStr], given: &Options) -> String {
        let checker =
            self.workspace.as_ref().map_or(self.command.clone(), |workspace| self.check_sh(workspace));
        let dashes = (!given.command.is_empty()).then_some(OsStr::new("--"));
        let (judging, command) =
            (given.judging.iter().map(AsRef::as_ref), given.command.iter().map(AsRef::as_ref));
        let words =
            itertools::chain!([checker.as_os_str()], selection.iter().copied(), judging, dashes, command);
        format!("    rerun: {}\n", program::quote(words))
    }

    /// The script may have been called by way of a link, with no check.sh beside it.
    fn check_sh(&self, workspace: &Workspace) -> PathBuf {
        let folder =
            self.command.parent().filter(|&folder| folder != Path::new("")).unwrap_or(Path::new("."));
        let (real, beside) = (workspace.root.join("scripts/check.sh"), folder.join("check.sh"));
        if fs::canonicalize(&beside).is_ok_and(|file| file == real) { beside } else { real }
    }
}
