//! How a tool was called, and how it ends.
//!
//! This is all that the scripts and the tools agree on. A script runs
//!
//! ```text
//! TARGET/scripts/PACKAGE --workspace SCRIPT ROOT TARGET ARGUMENT...
//! ```
//!
//! Two more words may take the place of `--workspace`, so no ARGUMENT of a user's can be taken for them.
//! With `--install`, which Cargo runs if that file is not there yet, the tool puts itself there.
//! With `--view`, it prints the manifest of a view of the problems that the ARGUMENTs name.

use crate::Workspace;
use crate::launch::tools::Tool;
use anyhow::{Result, bail};
use builder::languages::{self, Languages};
use builder::view::View;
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

/// The words that may open a script's call.
const SCRIPTS_JOBS: [&str; 3] = ["--workspace", "--install", "--view"];

pub struct Invocation {
    /// The script or the tool, as the user typed it.
    pub command: PathBuf,
    /// `None` if the tool runs by itself.
    pub workspace: Option<Workspace>,
    /// The user's own.
    pub arguments: Vec<OsString>,
}

/// The whole of a tool's `main`. The `work` returns whether the solution passed, or a line for the user.
pub fn run_tool(tool: Tool, work: impl FnOnce(&Invocation) -> Result<bool>) {
    let words: Vec<_> = env::args_os().collect();
    if let [_, verb, scratch] = &words[..]
        && verb == worker::VERB
    {
        let _ = worker::serve(scratch.as_ref());
        let _ = fs::remove_dir_all(scratch);
        return;
    }
    match shutdown::on_signal().and_then(|()| start(tool, &words, work)) {
        Ok(passed) => shutdown::exit(i32::from(!passed), console::clear_progress),
        Err(error) if error.is::<console::ReaderLeft>() => shutdown::exit(READER_LEFT, || {}),
        Err(error) => shutdown::exit(2, || console::note(&format!("{error:#}"))),
    }
}

fn start(tool: Tool, words: &[OsString], work: impl FnOnce(&Invocation) -> Result<bool>) -> Result<bool> {
    let name_notes = |command: &OsString| {
        let _ =
            console::NAME.set(Path::new(command).file_name().unwrap_or_default().to_string_lossy().into());
    };
    match words {
        [_, job, script, root, target, arguments @ ..] if SCRIPTS_JOBS.iter().any(|own| job == own) => {
            name_notes(script);
            let mut workspace =
                Workspace { root: root.into(), target: target.into(), languages: Languages::default() };
            if job == "--install" {
                tool.install(&workspace)?;
                return Ok(true);
            }
            replace_if_stale(tool, &workspace)?;
            if job == "--view" {
                console::print(&format!("{}\n", View::lasting(&workspace.checkout(), arguments)?.display()))?;
                return Ok(true);
            }
            workspace.languages = Languages::parse(&read_optional(&workspace.root.join(languages::FILE))?)?;
            work(&Invocation {
                command: script.into(),
                workspace: Some(workspace),
                arguments: arguments.into(),
            })
        }
        [command, arguments @ ..] => {
            name_notes(command);
            work(&Invocation { command: command.into(), workspace: None, arguments: arguments.into() })
        }
        [] => bail!("the tool was started without its name"),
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
}
