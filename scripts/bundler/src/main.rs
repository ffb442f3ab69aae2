//! Makes one file for an online judge of a problem's crate and its libraries.
//!
//! bundle.sh calls `bundler TARGET FOLDER JUDGE [SOURCE]` in the workspace's root: Cargo's target
//! folder, the problem's, and the file in it that is the program, if not the crate's own binary.
//!
//! Each step parses with syn, and changes the text only at the places that it finds there. So the
//! comments and the author's wording survive.

mod assemble;
mod cargo;
mod cfg;
mod doctests;
mod edit;
mod fastout;
mod includes;
mod modules;
mod prune;
mod relocate;
mod syntax;
mod tools;

use assemble::{Form, Submission};
use cargo::Graph;
use std::ffi::OsString;
use std::io::{ErrorKind, Write, stderr, stdout};
use std::path::Path;
use std::process::ExitCode;

// The scripts set this to a checksum of the sources, so that Cargo rebuilds them whatever their dates.
const _: Option<&str> = option_env!("TOOL_SUM");

/// An error is one line for the user, and status 2.
type Result<T> = std::result::Result<T, String>;

/// The one judge that supplies registry crates.
const WITH_CRATES: &str = "atcoder";

fn main() -> ExitCode {
    let print = |file: String| match stdout().write_all(file.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(format!("cannot write output: {error}")),
        _ => Ok(()),
    };
    match bundle(&std::env::args_os().collect::<Vec<_>>()).and_then(print) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            note(&message);
            ExitCode::from(2)
        }
    }
}

fn note(message: &str) {
    let _ = writeln!(stderr(), "bundle.sh: {message}");
}

/// The whole file, once it is known to build.
fn bundle(arguments: &[OsString]) -> Result<String> {
    let [_, target, folder, judge, source @ ..] = arguments else {
        return Err("expected TARGET FOLDER JUDGE [SOURCE]".into());
    };
    let (folder, judge) = (Path::new(folder), judge.to_string_lossy());
    let mut graph = Graph::build(Path::new(target), folder)?;
    if let Some(source) = source.first().filter(|source| !source.is_empty()) {
        graph.crates[0].root = folder.join(source);
    }
    let has_crates = judge == WITH_CRATES;

    // judge-io's short stand-in serves only its own fields, and the compiler can tell if they are all.
    let uses_judge_io = graph.crates.iter().any(|krate| krate.name == assemble::JUDGE_IO);
    let short = uses_judge_io.then(|| Submission::new(&graph, Form { has_crates: false, is_short: true }));
    let submission = match short {
        Some(Ok(short)) if !has_crates => short,
        short => {
            Submission::new(&graph, Form { has_crates, is_short: short.is_some_and(|short| short.is_ok()) })?
        }
    };

    let problem = folder.file_name().unwrap_or_default().to_string_lossy();
    submission.finish(&problem, &judge)
}
