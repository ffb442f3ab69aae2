//! Loads the problems that a request is about, and prepares their plans.

use crate::faults::Faults;
use crate::request::{CheckRequest, StressRequest};
use anyhow::{Context, Result, anyhow, bail, ensure};
use builder::BuildEnv;
use builder::cache::Cache;
use builder::cargo::{self, CargoTarget};
use builder::languages::Languages;
use builder::program::Program;
use compare::Rules;
use itertools::Itertools;
use support::console;
use workspace::Workspace;
use workspace::launch::invocation::Invocation;
use workspace::problem::load::Problem;
use workspace::problem::overrides::Overrides;
use workspace::problem::plan::Plan;
use workspace::problem::selector::Selector;

/// Each problem that the operands choose, or else all, or else the one that the command line gives whole.
pub fn to_check(invocation: &Invocation, request: &CheckRequest) -> Result<Vec<Result<Problem>>> {
    let overrides = &request.overrides;
    let has_cases = request.cases.is_some() || overrides.package.is_some();
    let has_command = !overrides.command.is_empty();
    let Some(workspace) = &invocation.workspace else {
        ensure!(has_cases, "expected --cases DIR; see --help");
        return Ok(vec![standalone(invocation, overrides)]);
    };
    let mut chosen = request.selectors.clone();
    match chosen.len() {
        1 => {}
        0 if has_cases && has_command => return Ok(vec![standalone(invocation, overrides)]),
        _ if overrides.package.is_some() => bail!("--package needs one PROBLEM or a COMMAND"),
        _ if has_cases => bail!("--cases needs one PROBLEM or a COMMAND"),
        0 if has_command => bail!("a COMMAND needs a PROBLEM or --cases"),
        0 => chosen = every_problem(workspace),
        _ => {}
    }
    Ok(chosen.into_iter().map(|selector| Problem::load(workspace, selector, overrides)).collect())
}

pub fn to_stress(invocation: &Invocation, request: &StressRequest) -> Result<Problem> {
    let needs = "--generator and a COMMAND";
    if let (Some(workspace), None) = (&invocation.workspace, &request.selector)
        && request.overrides.options.helpers.0.is_empty()
    {
        return Err(workspace.ask_for_problem(&format!("expected a PROBLEM, or {needs}")));
    }
    one(invocation, request.selector.clone(), &request.overrides, needs)
}

/// The problem that was chosen. With none, the command line `needs` to give that much.
pub fn one(
    invocation: &Invocation,
    selector: Option<Selector>,
    overrides: &Overrides,
    needs: &str,
) -> Result<Problem> {
    match (&invocation.workspace, selector) {
        (Some(workspace), Some(selector)) => Problem::load(workspace, selector, overrides),
        (Some(workspace), None) if overrides.command.is_empty() => {
            Err(workspace.ask_for_problem(&format!("expected a PROBLEM, or {needs}")))
        }
        _ => standalone(invocation, overrides),
    }
}

pub fn to_generate(invocation: &Invocation, selectors: &[Selector]) -> Result<Vec<Result<Problem>>> {
    let workspace = invocation.workspace.as_ref().context("only a workspace has problems")?;
    let chosen = if selectors.is_empty() { every_problem(workspace) } else { selectors.to_vec() };
    Ok(chosen.into_iter().map(|selector| Problem::load(workspace, selector, &Overrides::default())).collect())
}

/// The problem of a command line that gives everything.
pub fn standalone(invocation: &Invocation, overrides: &Overrides) -> Result<Problem> {
    if let Some(workspace) = &invocation.workspace {
        return Problem::standalone(workspace.build_env(), overrides);
    }
    let env = BuildEnv { languages: built_in_languages()?, cache: Cache::in_home(), checkout: None };
    let problem = Problem::standalone(env, overrides)?;
    if overrides.options.debug && matches!(problem.solution(), Ok(Program::Command(_))) {
        bail!("--debug needs the workspace's scripts, which build the programs, or a source file");
    }
    Ok(problem)
}

/// The table of a referee that has no workspace.
pub fn built_in_languages() -> Result<Languages> {
    Languages::parse(include_str!("languages.toml"))
}

fn every_problem(workspace: &Workspace) -> Vec<Selector> {
    workspace.problems("").into_iter().map(Selector::among_many).collect()
}

/// Builds the crates of all the plans at once. Returns the plans that have no fault.
pub fn prepare(plans: impl Iterator<Item = Result<Plan>>, faults: &mut Faults) -> Result<Vec<Plan>> {
    let plans = plans.filter_map(|plan| faults.ok_or_record(plan)).collect_vec();
    cargo::build_together(plans.iter().flat_map(Plan::crates))?;
    let (broken, sound): (Vec<_>, Vec<_>) =
        plans.into_iter().partition(|plan| plan.crates().any(CargoTarget::has_failed));
    match &broken.iter().filter_map(|plan| plan.problem.name()).unique().collect_vec()[..] {
        [] => {}
        [_] if sound.is_empty() && faults.is_empty() => faults.add(anyhow!("the build failed")),
        names => faults.add(anyhow!("the build failed for {}", names.join(" "))),
    }
    sound.iter().for_each(note_unused_rules);
    Ok(sound)
}

/// The same for a mode that has only one plan. A crate that has failed says so when the plan is built.
pub fn prepare_one(plan: Plan) -> Result<Plan> {
    cargo::build_together(plan.crates())?;
    note_unused_rules(&plan);
    Ok(plan)
}

fn note_unused_rules(plan: &Plan) {
    if plan.helpers.decide() && plan.problem.settings.rules != Rules::default() {
        console::note_once(
            "a checker or an interactor decides, so --tolerance and --ignore-* have no effect",
        );
    }
}
