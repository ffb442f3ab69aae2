//! Which problems a request is about.

use anyhow::{Result, bail, ensure};
use workspace::Workspace;
use workspace::build::cache::Cache;
use workspace::build::program::Program;
use workspace::languages::Languages;
use workspace::problem::choosing::Selector;
use workspace::problem::plan::Plan;
use workspace::problem::request::{Request, Verb};

/// A plan for each problem that the operands choose, or else for all, or else for the command line alone.
pub fn choose(workspace: Option<&Workspace>, request: &Request) -> Result<Vec<Result<Plan>>> {
    let Some(workspace) = workspace else { return Ok(vec![without_workspace(request)]) };
    let mut chosen = Vec::new();
    for operand in &request.operands {
        chosen.extend(select(workspace, request.verb, operand)?);
    }

    let has_cases = request.cases.is_some() || request.package.is_some();
    let has_command = !request.command.is_empty();
    let has_helpers = !request.options.helpers.is_empty();
    let alone = || Ok(vec![Plan::alone(request, &workspace.languages, workspace.cache())]);
    match (request.verb, chosen.len()) {
        (Verb::Check, 0) if has_cases && has_command || request.verifies() => return alone(),
        (Verb::Check, 0 | 2..) if request.package.is_some() => {
            bail!("--package needs one PROBLEM or a COMMAND")
        }
        (Verb::Check, 0 | 2..) if has_cases => bail!("--cases needs one PROBLEM or a COMMAND"),
        (Verb::Check, 0) if has_command => bail!("a COMMAND needs a PROBLEM or --cases"),
        (Verb::Stress, 0) if has_command && has_helpers => return alone(),
        (Verb::Stress, 0) => {
            bail!(workspace.ask_for_problem("expected a PROBLEM, or --generator and a COMMAND"))
        }
        (Verb::Stress, 2..) => bail!("expected only one PROBLEM"),
        (_, 0) => chosen.extend(workspace.problems("").into_iter().map(Selector::among_many)),
        _ => {}
    }
    Ok(chosen.into_iter().map(|selector| Plan::for_problem(workspace, selector, request)).collect())
}

/// Only a check takes a part of a problem, and a stress run takes no whole contest.
fn select(workspace: &Workspace, verb: Verb, operand: &str) -> Result<Vec<Selector>> {
    let is_contest = |selectors: &[Selector]| selectors.iter().all(|one| !one.is_named && one.part.is_none());
    match (verb, workspace.select(operand)) {
        (Verb::Check, selectors) => selectors,
        (Verb::Generate, Ok(selectors)) if is_contest(&selectors) => Ok(selectors),
        _ => Ok(vec![workspace.select_one(operand)?]),
    }
}

/// The one plan of the installed referee.
fn without_workspace(request: &Request) -> Result<Plan> {
    if let Some(operand) = request.operands.first() {
        bail!("unknown argument '{operand}'; see --help");
    }
    let has_cases = request.cases.is_some() || request.package.is_some();
    ensure!(request.verb != Verb::Check || has_cases, "expected --cases DIR; see --help");
    ensure!(!request.command.is_empty() || request.verifies(), "expected a command after --");
    let languages = Languages::parse(include_str!("languages.toml"))?;
    let plan = Plan::alone(request, &languages, Cache::in_home())?;
    ensure!(
        !request.options.debug || !matches!(plan.solution, Some(Program::Command(_))),
        "--debug needs the workspace's scripts, which build the programs, or a source file"
    );
    Ok(plan)
}
