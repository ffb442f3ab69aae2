//! Makes one file for an online judge of a problem's crate and its libraries, and judges that file.
//!
//! `crates` learns from Cargo what the program is made of, and `judges` what the judge has. `draft`
//! joins the crates by way of the `passes`, and `finish` completes the file. `limits` builds it
//! on a `toolchain` of the judge, and `check` runs it. A solution that is no crate is a `source_file`.

mod cache;
mod check;
mod crates;
mod draft;
mod finish;
mod limits;
mod passes;
mod plan;
mod request;
mod rustc;
mod source_file;
mod syntax;
mod toolchain;

use anyhow::{Context, Result, bail};
use builder::cargo::CargoTarget;
use builder::judges::{OnlineJudge, OnlineJudges};
use builder::program::Program;
use check::Cases;
use crates::Graph;
use itertools::Itertools;
use judge::process::command::{CommandLine, Runnable};
use judge::verdict::role::Role;
use request::{BundleRequest, Mode};
use std::env;
use support::{console, files, shutdown};
use workspace::Workspace;
use workspace::launch::invocation::{Invocation, run_tool};
use workspace::launch::tools;
use workspace::problem::address::Origin;
use workspace::problem::judge_list::{DEFAULT, JudgeEntry, JudgeList};
use workspace::problem::load::Problem;
use workspace::problem::plan::Plan;

/// The bytes to submit, and what runs just those.
struct OneFile {
    bytes: Vec<u8>,
    runnable: Box<dyn FnOnce() -> Result<Runnable>>,
}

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
        let graph = Graph::build(workspace, krate)?;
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
    let folder = request.selector.as_ref().map(|selector| workspace.folder(&selector.problem));
    let judge_list = match &folder {
        Some(folder) => JudgeList::read(folder)?,
        None => JudgeList(vec![JudgeEntry { judge: DEFAULT.into(), ..JudgeEntry::default() }]),
    };
    let name = match &request.judge {
        Some(name) => name,
        None => &judge_of_origin(workspace, request)?,
    };
    if judge_list.to(name).is_none() && !judges.names().contains(&**name) {
        let choices = judge_list.0.iter().map(|row| &*row.judge).chain(judges.names()).unique().join(" ");
        bail!("unknown judge '{name}'; choose from {choices}");
    }
    let judge = judges.builder_of(name);
    let (plan, entry) = plan_for(workspace, request, &judge_list, name)?;

    let users_folder = env::current_dir()?;
    let file = make_file(workspace, &plan, &entry, &judge, &judges)?;
    let outcome = if request.must_check {
        let cases = request.cases.as_deref().map_or(Cases::Stored(&entry), Cases::Given);
        let runnable = (file.runnable)();
        // A crate is bundled from the root, but the command line's paths start from here.
        env::set_current_dir(users_folder)?;
        check::run(&plan, cases, runnable)?
    } else {
        "the file was not checked".into()
    };
    // Ctrl-C makes the check fail, and then this waits for the end.
    drop(shutdown::hold());
    if let Some(limit) = judge.size_limit.filter(|&limit| file.bytes.len() > limit) {
        console::note(&format!("warning: the file is over the size limit of {name}, which is {limit} bytes"));
    }
    console::note(&format!("{outcome}; it has {} bytes", file.bytes.len()));
    Ok(file.bytes)
}

/// The judge whose site the problem in that `folder` came from, by the address in its `options`.
fn judge_of_origin(workspace: &Workspace, request: &BundleRequest) -> Result<String> {
    let Some(selector) = &request.selector else { return Ok(DEFAULT.into()) };
    let Some(Origin { judge, site }) = Origin::of(workspace, &selector.problem)? else {
        return Ok(DEFAULT.into());
    };
    console::note(&format!("the file is for {}, as the problem came from {site}", judge.name));
    Ok(judge.name)
}

/// The solution that goes to the judge of that `name`, and that judge's line of `submissions`.
fn plan_for(
    workspace: &Workspace,
    request: &BundleRequest,
    judge_list: &JudgeList,
    name: &str,
) -> Result<(Plan, JudgeEntry)> {
    let mut overrides = request.overrides.clone();
    let mut entry = judge_list.entry(name);
    let mut is_in_crate = false;
    if overrides.options.solution.is_some() {
        entry = JudgeEntry { judge: name.into(), ..judge_list.entry(DEFAULT) };
    } else if let Some(source) = judge_list.to(name).and_then(|own| own.source.as_ref())
        && name != DEFAULT
    {
        // A judge's own source overrides the problem's solution. If it is Rust, it is a part of the crate.
        is_in_crate = source.extension() == Some("rs".as_ref());
        overrides.options.solution = Some(source.clone());
    }
    let problem = match &request.selector {
        Some(selector) => Problem::load(workspace, selector.clone(), &overrides)?,
        None => Problem::standalone(workspace.build_env(), &overrides)?,
    };
    let mut plan = Plan::new(problem, &Role::JUDGING)?;
    if is_in_crate && let Some(problem) = plan.problem.name() {
        let krate = Program::from(CargoTarget::of_problem(&workspace.checkout(), problem));
        plan.solution = Some(krate.into_solution(&plan.problem.settings.files)?);
    }
    // Whatever the options say, a judge builds without `--debug`.
    if let Some(solution) = &mut plan.solution {
        solution.set_checks(false);
    }
    Ok((plan, entry))
}

fn make_file(
    workspace: &Workspace,
    plan: &Plan,
    entry: &JudgeEntry,
    judge: &OnlineJudge,
    judges: &OnlineJudges,
) -> Result<OneFile> {
    let problem = &plan.problem;
    let (graph, title) = match plan.solution.as_ref().context("there is no solution")? {
        Program::Crate { krate, .. } => {
            let name = problem.name().context("the crate is no problem's")?;
            let mut graph = Graph::build(workspace, krate)?;
            if let Some(source) = &entry.source {
                graph.crates[0].root = workspace.folder(name).join(source);
            }
            (graph, name.to_string())
        }
        Program::Source { source, .. } => {
            match source_file::make(source, judge, judges, problem.settings.limits(0)) {
                Ok((bytes, runnable)) => return Ok(OneFile { bytes, runnable: Box::new(|| Ok(runnable)) }),
                Err(error) if source.language.family == builder::languages::Family::Rust => {
                    let graph = Graph::build(workspace, &source.as_crate(&problem.env, error)?)?;
                    (graph, problem.name().map_or(files::name_of(&source.path), String::from))
                }
                Err(error) => return Err(error),
            }
        }
        Program::Command(command) => return as_it_is(command),
    };
    let bundle = finish::make(&graph, judge, judges, &title)?;
    let folder = workspace.folder(&title);
    let entry = entry.clone();
    Ok(OneFile {
        bytes: bundle.text.clone().into(),
        runnable: Box::new(move || bundle.runnable(&folder, &title, &entry)),
    })
}

/// A solution in no known language is a file that runs by itself.
fn as_it_is(command: &Runnable) -> Result<OneFile> {
    let CommandLine::Words(words) = &command.text else { bail!("the solution is no file") };
    let bytes = files::read(words[0].as_ref())?;
    let copy = rustc::scratch()?.join("program");
    files::write_executable(&copy, &bytes)?;
    Ok(OneFile { bytes, runnable: Box::new(|| Ok(Runnable::of_words([copy]))) })
}
