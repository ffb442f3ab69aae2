//! Makes one file for an online judge of a problem's crate and its libraries, and judges that file.
//!
//! `crates` learns from Cargo what the program is made of, and `judges` what the judge has. `draft`
//! joins the crates by way of the `passes`, `submission` finishes the file, and `check` runs it.

mod check;
mod crates;
mod draft;
mod judges;
mod passes;
mod plan;
mod rustc;
mod submission;
mod syntax;

use anyhow::{Context, Result, bail};
use crates::Graph;
use itertools::Itertools;
use judge::console;
use judge::process::shutdown;
use judges::Judges;
use workspace::Workspace;
use workspace::invocation::{Invocation, run_tool};
use workspace::submissions::{DEFAULT, Submissions};

fn main() {
    run_tool(|invocation| match console::print(&answer(invocation)?) {
        Err(error) if !error.is::<console::ReaderLeft>() => Err(error),
        _ => Ok(true),
    })
}

/// What goes to standard output.
fn answer(invocation: &Invocation) -> Result<String> {
    let workspace = invocation.workspace.as_ref().context("this is the tool behind scripts/bundle.sh")?;
    let mut words = invocation.arguments.iter().map(|word| word.to_string_lossy()).collect_vec();
    if words == ["--list"] {
        return list(workspace);
    }
    let must_check = !words.contains(&"--no-check".into());
    words.retain(|word| word != "--no-check");
    if let Some(word) = words.iter().find(|word| word.starts_with('-')).or(words.get(2)) {
        bail!("unknown argument '{word}'; see --help");
    }
    let problem = workspace
        .select_one(words.first().ok_or_else(|| workspace.ask_for_problem("expected a PROBLEM"))?)?;
    // rustup and rustfmt look for their settings from here.
    std::env::set_current_dir(&workspace.root)?;
    bundle(workspace, &problem, words.get(1).map_or(DEFAULT, |judge| judge), must_check)
}

fn list(workspace: &Workspace) -> Result<String> {
    let mut lines = String::new();
    for problem in &workspace.problems {
        let Submissions(rows) = Submissions::read(&workspace.folder(problem))?;
        lines.extend(rows.iter().map(|row| format!("{problem} {}\n", row.judge)));
    }
    Ok(lines)
}

fn bundle(workspace: &Workspace, problem: &str, name: &str, must_check: bool) -> Result<String> {
    let folder = workspace.folder(problem);
    let (submissions, judges) = (Submissions::read(&folder)?, Judges::read(&workspace.root)?);
    if submissions.to(name).is_none() && !judges.names().contains(name) {
        let choices = submissions.0.iter().map(|row| &*row.judge).chain(judges.names()).unique().join(" ");
        bail!("unknown judge '{name}'; choose from {choices}");
    }
    let (entry, judge) = (submissions.entry(name), judges.builder_of(name));

    let mut graph = Graph::build(workspace, problem)?;
    if let Some(source) = &entry.source {
        graph.crates[0].root = folder.join(source);
    }
    let submission = submission::make(&graph, &judge, problem)?;
    let outcome = match must_check {
        true => check::run(workspace, problem, &entry, &graph, &submission)?,
        false => "the file was not checked".into(),
    };
    // Ctrl-C makes the check fail, and then this waits for the end.
    drop(shutdown::hold());
    console::note(&format!("{outcome}; it has {} bytes", submission.text.len()));
    Ok(submission.text)
}
