//! A local judge. `usage.txt` and `help.txt` describe its command line.
//!
//! `check`, `stress` and `generate` are its three commands. They get verdicts from `judge`, which
//! has a `worker` process run each program. The workspace's scripts call it through `workspace`.

mod cases;
mod check;
mod compare;
mod console;
mod excerpt;
mod generate;
mod helper;
mod judge;
mod maker;
mod options;
mod pool;
mod problem;
mod program;
mod protocol;
mod report;
mod runner;
mod saving;
mod selection;
mod shrink;
mod shutdown;
mod signals;
mod stress;
mod wire;
mod worker;
mod workspace;

use options::{Options, Verb};
use std::ffi::OsString;
use std::path::Path;
use workspace::Workspace;

/// An error is one line for the user, and status 2.
type Result<T> = std::result::Result<T, String>;

fn main() {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    if let [_, verb, scratch] = &arguments[..]
        && verb == worker::VERB
    {
        let _ = worker::serve();
        let _ = std::fs::remove_dir_all(scratch);
        return;
    }
    match run(&arguments) {
        Ok(passed) => shutdown::exit(i32::from(!passed), || {}),
        Err(message) => shutdown::exit(2, || console::note(&message)),
    }
}

/// Returns whether the solution passed.
fn run(arguments: &[OsString]) -> Result<bool> {
    let (workspace, arguments) = Workspace::from_arguments(arguments);
    let _ = console::NAME.set(workspace.typed.file_name().unwrap_or_default().to_string_lossy().into());
    let (verb, arguments) = match arguments.split_first() {
        Some((first, rest)) if first == "check" => (Verb::Check, rest),
        Some((first, rest)) if first == "stress" => (Verb::Stress, rest),
        Some((first, rest)) if first == "generate" && workspace.root.is_some() => (Verb::Generate, rest),
        _ => (Verb::Check, arguments),
    };
    for argument in arguments.iter().take_while(|&argument| argument != "--") {
        let text = match argument.to_str() {
            Some("-h" | "--help") => concat!(include_str!("usage.txt"), include_str!("help.txt")),
            Some("--version") => concat!("referee ", env!("CARGO_PKG_VERSION"), "\n"),
            _ => continue,
        };
        return console::print(text).map(|()| true);
    }

    let typed = Options::default().with(verb, arguments, None)?;
    let choices = workspace.choose(verb, &typed, arguments)?;
    if workspace.is_planning {
        return console::print(&workspace::plan(&choices)).map(|()| true);
    }
    console::print("")?;
    shutdown::on_signal().map_err(|error| format!("cannot catch signals: {error}"))?;
    let problems = choices.into_iter().map(|choice| workspace.equip(choice)).collect::<Result<Vec<_>>>()?;
    match verb {
        Verb::Check => check::run(&workspace, &problems, &typed),
        Verb::Stress => stress::run(&workspace, &problems[0], &typed),
        Verb::Generate => generate::run(&problems, &typed).map(|()| true),
    }
}

/// The error for a file that cannot be read or written.
fn unusable(path: &Path) -> impl Fn(std::io::Error) -> String + use<'_> {
    move |error| format!("cannot use {path:?}: {error}")
}
