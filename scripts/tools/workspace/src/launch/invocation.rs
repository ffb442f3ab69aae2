//! How a tool was called, and how it ends.
//!
//! This is all that the scripts and the tools agree on. A script runs
//!
//! ```text
//! TARGET/scripts/PACKAGE --workspace SCRIPT ROOT TARGET ARGUMENT...
//! ```
//!
//! If that file is not there yet, it first has Cargo run the tool with `--install` as the one ARGUMENT,
//! and marks when that build began. `--view NAME...` prints the manifest of a view of those problems.

use crate::Workspace;
use crate::languages::{self, Languages};
use crate::launch::tools::Tool;
use crate::problem::request::Request;
use anyhow::{Result, bail};
use judge::process::worker;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use support::console;
use support::files::read_optional;
use support::shutdown;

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

/// The whole of a tool's `main`. The `work` returns whether the solution passed, or a line for the user.
pub fn run_tool(tool: Tool, work: impl FnOnce(&Invocation) -> Result<bool>) {
    let (command, workspace, arguments) = match &env::args_os().collect::<Vec<_>>()[..] {
        [_, verb, scratch] if verb == worker::VERB => {
            let _ = worker::serve();
            let _ = fs::remove_dir_all(scratch);
            return;
        }
        [_, flag, script, root, target, rest @ ..] if flag == "--workspace" => {
            let workspace =
                Workspace { root: root.into(), target: target.into(), languages: Languages::default() };
            (script.into(), Some(workspace), rest.to_vec())
        }
        [command, rest @ ..] => (command.into(), None, rest.to_vec()),
        [] => Default::default(),
    };
    let mut invocation = Invocation { command, workspace, arguments };
    let _ = console::NAME.set(invocation.command.file_name().unwrap_or_default().to_string_lossy().into());
    let run = |()| match &mut invocation.workspace {
        Some(workspace) if invocation.arguments == ["--install"] => tool.install(workspace).map(|_| true),
        Some(workspace) => {
            replace_if_stale(tool, workspace)?;
            if invocation.arguments.first().is_some_and(|first| first == "--view") {
                let manifest = crate::build::view::View::lasting(workspace, &invocation.arguments[1..])?;
                return console::print(&format!("{}\n", manifest.display())).map(|()| true);
            }
            workspace.languages = Languages::parse(&read_optional(&workspace.root.join(languages::FILE))?)?;
            work(&invocation)
        }
        None => work(&invocation),
    };
    match shutdown::on_signal().and_then(run) {
        Ok(passed) => shutdown::exit(i32::from(!passed), console::clear_progress),
        Err(error) if error.is::<console::ReaderLeft>() => shutdown::exit(READER_LEFT, || {}),
        Err(error) => shutdown::exit(2, || console::note(&format!("{error:#}"))),
    }
}

/// If this is the scripts' copy of the tool and its sources have changed, its successor takes the call.
fn replace_if_stale(tool: Tool, workspace: &Workspace) -> Result<()> {
    let path = tool.path(workspace);
    let mut words = env::args_os();
    if words.next().is_some_and(|own| own == path) && tool.install(workspace)? {
        console::clear_progress();
        shutdown::hold().clean_up();
        bail!(Command::new(path).args(words).exec());
    }
    Ok(())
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

    /// The line that shows how to judge `selection` again, as the `request` did.
    pub fn rerun(&self, selection: &[OsString], request: &Request) -> String {
        let checker =
            self.workspace.as_ref().map_or(self.command.clone(), |workspace| self.check_sh(workspace));
        let selection = selection.iter().map(OsString::as_os_str);
        let words = itertools::chain!([checker.as_os_str()], selection, request.words_to_repeat());
        format!("    rerun: {}\n", support::shell::quote(words))
    }

    /// The script may have been called by way of a link, with no check.sh beside it.
    fn check_sh(&self, workspace: &Workspace) -> PathBuf {
        let folder =
            self.command.parent().filter(|&folder| folder != Path::new("")).unwrap_or(Path::new("."));
        let real = workspace.root.join("scripts/check.sh");
        let beside = folder.join("check.sh");
        if fs::canonicalize(&beside).is_ok_and(|file| file == real) { beside } else { real }
    }
}
