//! Makes one file for an online judge of a problem's crate and its libraries, and judges that file.
//!
//! `crates` learns from Cargo what the program is made of, and `judges` what the judge has. `draft`
//! joins the crates by way of the `passes`, and `submission` finishes the file. `limits` builds it
//! on a `toolchain` of the judge, and `check` runs it. A solution that is no crate is a `source_file`.

mod cache;
mod check;
mod crates;
mod draft;
mod judges;
mod limits;
mod passes;
mod plan;
mod rustc;
mod source_file;
mod submission;
mod syntax;
mod toolchain;

use anyhow::{Context, Result, bail};
use crates::Graph;
use itertools::Itertools;
use judge::verdict::role::Role;
use judges::OnlineJudges;
use lexopt::{Arg, Parser};
use support::console;
use support::shutdown;
use workspace::Workspace;
use workspace::build::cargo;
use workspace::build::program::Program;
use workspace::launch::invocation::{Invocation, run_tool};
use workspace::launch::tools;
use workspace::problem::choosing::Selector;
use workspace::problem::load::{Overrides, Problem};
use workspace::problem::options::unknown;
use workspace::problem::plan::Plan;
use workspace::problem::submissions::{DEFAULT, Submissions};

fn main() {
    run_tool(tools::BUNDLER, |invocation| match dispatch(invocation) {
        Err(error) if !error.is::<console::ReaderLeft>() => Err(error),
        _ => Ok(true),
    })
}

fn dispatch(invocation: &Invocation) -> Result<()> {
    let workspace = invocation.workspace.as_ref().context("this is the tool behind scripts/bundle.sh")?;
    let mut operands = Vec::new();
    let mut must_check = true;
    let mut warms = false;
    let mut parser = Parser::from_args(&invocation.arguments);
    while let Some(argument) = parser.next()? {
        match argument {
            Arg::Long("list") if invocation.arguments.len() == 1 => return list(workspace),
            Arg::Long("warm") if invocation.arguments.len() <= 2 => warms = true,
            Arg::Long("no-check") => must_check = false,
            Arg::Value(operand) if operands.len() < 2 => {
                operands.push(operand.to_string_lossy().into_owned())
            }
            other => bail!(unknown(&other)),
        }
    }
    let problem = operands.first().ok_or_else(|| workspace.ask_for_problem("expected a PROBLEM"))?;
    let problem = workspace.select_one(problem)?;
    if warms {
        return warm(workspace, problem);
    }
    let judge = operands.get(1).map_or(DEFAULT, |judge| judge);
    console::print_bytes(&bundle(workspace, problem, judge, must_check)?)
}

fn warm(workspace: &Workspace, problem: Selector) -> Result<()> {
    let judges = OnlineJudges::read(&workspace.root)?;
    if let Program::Crate { krate, .. } =
        Problem::load(workspace, problem, &Overrides::default())?.solution()?
    {
        let graph = Graph::build(workspace, &krate)?;
        judges.names().chain([DEFAULT]).for_each(|name| submission::warm(&graph, &judges.builder_of(name)));
    }
    Ok(())
}

/// A problem whose submissions cannot be read is named after the others have been listed.
fn list(workspace: &Workspace) -> Result<()> {
    let mut outcome = Ok(());
    for problem in workspace.problems("") {
        match Submissions::read(&workspace.folder(&problem)) {
            Ok(Submissions(rows)) => {
                console::print(&rows.iter().map(|row| format!("{problem} {}\n", row.judge)).join(""))?
            }
            Err(fault) => outcome = Err(fault),
        }
    }
    outcome
}

fn bundle(workspace: &Workspace, selector: Selector, name: &str, must_check: bool) -> Result<Vec<u8>> {
    let problem = &selector.problem.clone();
    let folder = workspace.folder(&selector.problem);
    let submissions = Submissions::read(&folder)?;
    let judges = OnlineJudges::read(&workspace.root)?;
    if submissions.to(name).is_none() && !judges.names().contains(name) {
        let choices = submissions.0.iter().map(|row| &*row.judge).chain(judges.names()).unique().join(" ");
        bail!("unknown judge '{name}'; choose from {choices}");
    }
    let entry = submissions.entry(name);
    let judge = judges.builder_of(name);

    // A judge's own source overrides the problem's solution. If it is Rust, it is a part of the crate.
    let own_source = submissions.to(name).filter(|_| name != DEFAULT).and_then(|entry| entry.source.clone());
    let is_in_crate = own_source.as_ref().is_some_and(|source| source.extension() == Some("rs".as_ref()));
    let mut overrides = Overrides::default();
    overrides.options.solution = own_source;
    let mut plan = Plan::new(Problem::load(workspace, selector, &overrides)?, &Role::JUDGING)?;
    if is_in_crate || matches!(plan.solution, Some(Program::Crate { .. })) {
        // Whatever the options say, a judge builds without `--debug`.
        plan.solution = Some(
            Program::from(cargo::CargoTarget::of_problem(workspace, problem))
                .into_solution(&plan.problem.settings.files)?,
        );
    }

    let (bytes, outcome) = match plan.solution.as_ref().context("there is no solution")? {
        Program::Crate { krate, .. } => {
            let mut graph = Graph::build(workspace, krate)?;
            if let Some(source) = &entry.source {
                graph.crates[0].root = folder.join(source);
            }
            let submission = submission::make(&graph, &judge, problem)?;
            let file = || submission.runnable(&folder, problem, &entry);
            let outcome = must_check.then(|| check::run(&plan, &entry, file()));
            (submission.text.into_bytes(), outcome)
        }
        program => {
            let (bytes, alone) =
                source_file::make(workspace, program, &judge, plan.problem.settings.limits(0))?;
            (bytes, must_check.then(|| check::run(&plan, &entry, Ok(alone))))
        }
    };
    let outcome = outcome.unwrap_or(Ok("the file was not checked".into()))?;
    // Ctrl-C makes the check fail, and then this waits for the end.
    drop(shutdown::hold());
    if let Some(limit) = judge.size_limit.filter(|&limit| bytes.len() > limit) {
        console::note(&format!("warning: the file is over the size limit of {name}, which is {limit} bytes"));
    }
    console::note(&format!("{outcome}; it has {} bytes", bytes.len()));
    Ok(bytes)
}
