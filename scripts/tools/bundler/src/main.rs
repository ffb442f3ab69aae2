//! Makes one file for an online judge of a solution and its libraries, and judges that file.
//!
//! The `request` becomes a `task`, `bundling` has the file made, and `check` runs it. For a `rust_solution`, `crates`
//! learns from Cargo what the program is made of, `draft` joins those by way of the `passes`, `finish` completes the
//! file, and `limits` builds it on a `toolchain` of the judge. Any other solution is a `source_file`.

mod bundling;
mod cache;
mod check;
mod crates;
mod draft;
mod finish;
mod limits;
mod passes;
mod plan;
mod request;
mod rust_solution;
mod rustc;
mod source_file;
mod syntax;
mod task;
mod toolchain;

use anyhow::{Context, Result, bail};
use builder::judges::OnlineJudges;
use check::Cases;
use crates::Graph;
use itertools::Itertools;
use judge::verdict::role::Role;
use request::{BundleRequest, Mode};
use std::path::PathBuf;
use support::console;
use support::files::is_same_file;
use task::Task;
use workspace::Workspace;
use workspace::launch::invocation::{Invocation, run_tool};
use workspace::launch::tools;
use workspace::problem::address::Origin;
use workspace::problem::judge_list::{DEFAULT, JudgeEntry, JudgeList};
use workspace::problem::load::Problem;
use workspace::problem::plan::Plan;
use workspace::problem::solution::CRATE_MAIN;

fn main() {
    run_tool(tools::BUNDLER, |invocation| match dispatch(invocation) {
        Err(error) if !error.is::<console::ReaderLeft>() => Err(error),
        _ => Ok(true),
    })
}

fn dispatch(invocation: &Invocation) -> Result<()> {
    let workspace = invocation.workspace.as_ref().context("this is the tool behind scripts/bundle.sh")?;
    match Mode::parse(&invocation.arguments, workspace)? {
        Mode::List => list(workspace),
        Mode::Warm(problem) => warm(workspace, &problem),
        Mode::Bundle(request) => console::print_bytes(&bundle(workspace, &request)?),
    }
}

fn warm(workspace: &Workspace, problem: &Problem) -> Result<()> {
    let judges = OnlineJudges::read(&workspace.root)?;
    if let Some(krate) = problem.solution()?.as_crate() {
        let graph = Graph::build(krate)?;
        judges.names().chain([DEFAULT]).for_each(|name| finish::warm(&graph, &judges.builder_of(name)));
    }
    Ok(())
}

/// A problem whose submissions cannot be read is named after the others have been listed.
fn list(workspace: &Workspace) -> Result<()> {
    let mut outcome = Ok(());
    for problem in workspace.problems("") {
        match JudgeList::read(&workspace.folder(&problem)) {
            Ok(JudgeList(rows)) => {
                console::print(&rows.iter().map(|row| format!("{problem} {}\n", row.judge)).join(""))?
            }
            Err(fault) => outcome = Err(fault),
        }
    }
    outcome
}

fn bundle(workspace: &Workspace, request: &BundleRequest) -> Result<Vec<u8>> {
    let judges = OnlineJudges::read(&workspace.root)?;
    let judge_list = match &request.selector {
        Some(selector) => JudgeList::read(&workspace.folder(&selector.problem))?,
        None => JudgeList(vec![JudgeEntry { judge: DEFAULT.into(), ..JudgeEntry::default() }]),
    };
    let name = &judge_name(workspace, request)?;
    if judge_list.to(name).is_none() && !judges.names().contains(&**name) {
        let choices = judge_list.0.iter().map(|row| &*row.judge).chain(judges.names()).unique().join(" ");
        bail!("unknown judge '{name}'; choose from {choices}");
    }
    let (mut problem, entry) = load(workspace, request, &judge_list, name)?;
    // Whatever the options say, a judge builds without `--debug`.
    problem.settings.debug = false;
    let plan = &Plan::new(problem, if request.must_check { &Role::JUDGING } else { &[] })?;

    let cases = match Cases::find(plan, request.cases.as_deref(), &entry) {
        Err(fault) if request.must_check => {
            return Err(bundling::not_checked(fault));
        }
        found => found.unwrap_or_default(),
    };
    let judge = &judges.builder_of(name);
    let task = Task { plan, judge, judges: &judges, entry: &entry, cases: &cases.found.cases, needed: &[] };
    if !request.must_check {
        return bundling::bundle(&task, None);
    }
    cases.found.notes(&cases.top).iter().for_each(|note| console::note(note));
    bundling::bundle(&task, Some(&cases))
}

/// The judge that the user has named, or else the one whose site the problem came from.
fn judge_name(workspace: &Workspace, request: &BundleRequest) -> Result<String> {
    if let Some(name) = &request.judge {
        return Ok(name.clone());
    }
    let Some(selector) = &request.selector else { return Ok(DEFAULT.into()) };
    let Some(Origin { judge, site }) = Origin::of(workspace, &selector.problem)? else {
        return Ok(DEFAULT.into());
    };
    console::note(&format!("the file is for {}, as the problem came from {site}", judge.name));
    Ok(judge.name)
}

/// The problem with the solution that goes to the judge of that `name`, and that judge's line of `submissions`.
fn load(
    workspace: &Workspace,
    request: &BundleRequest,
    judge_list: &JudgeList,
    name: &str,
) -> Result<(Problem, JudgeEntry)> {
    let mut overrides = request.overrides.clone();
    let Some(selector) = request.selector.clone() else {
        return Ok((Problem::standalone(workspace.build_env(), &overrides)?, judge_list.entry(name)));
    };
    let folder = workspace.folder(&selector.problem);
    let is_crate_main = |file: &PathBuf| is_same_file(file, &folder.join(CRATE_MAIN));
    let names_other_file = selector.solution.as_ref().is_some_and(|file| !is_crate_main(file));
    let mut entry = judge_list.entry(name);
    if names_other_file || overrides.named_solution().is_some() {
        entry = JudgeEntry { judge: name.into(), ..judge_list.entry(DEFAULT) };
    } else if let Some(source) = judge_list.to(name).and_then(|own| own.source.as_ref())
        && name != DEFAULT
    {
        // A judge's own source overrides the problem's solution. If it is Rust, it takes the place of the crate's `main`.
        let is_in_crate = source.extension() == Some("rs".as_ref()) && folder.join("Cargo.toml").is_file();
        overrides.options.solution = Some(if is_in_crate { CRATE_MAIN.into() } else { source.clone() });
    }
    Ok((Problem::load(workspace, selector, &overrides)?, entry))
}
