//! A local judge. `usage.txt` and `help.txt` describe its command line.
//!
//! The words become a `Request`, and that a `Plan` for each problem. A plan builds its programs, and
//! one of the modules here runs them and prints the report.

mod check;
mod faults;
mod generate;
mod plans;
mod slowest;
mod stressing;
mod submissions;
mod time_limit;
mod verify;

use anyhow::{Result, anyhow};
use compare::Rules;
use faults::Faults;
use itertools::Itertools;
use support::console;
use workspace::build::cargo::{self, CargoTarget};
use workspace::launch::invocation::{Invocation, run_tool};
use workspace::launch::tools;
use workspace::problem::plan::Plan;
use workspace::problem::request::{Request, Verb};

fn main() {
    run_tool(tools::REFEREE, dispatch)
}

/// Runs the command that the arguments name. Returns whether the solution passed.
fn dispatch(invocation: &Invocation) -> Result<bool> {
    let workspace = invocation.workspace.as_ref();
    let (verb, arguments) = match invocation.arguments.split_first() {
        Some((first, rest)) if first == "check" => (Verb::Check, rest),
        Some((first, rest)) if first == "stress" => (Verb::Stress, rest),
        Some((first, rest)) if first == "generate" && workspace.is_some() => (Verb::Generate, rest),
        _ => (Verb::Check, &invocation.arguments[..]),
    };
    for argument in arguments.iter().take_while(|&argument| argument != "--") {
        let text = match argument.to_str() {
            Some("-h" | "--help") => concat!(include_str!("usage.txt"), include_str!("help.txt")),
            Some("--version") => concat!("referee ", env!("CARGO_PKG_VERSION"), "\n"),
            _ => continue,
        };
        return console::print(text).map(|()| true);
    }

    let request = Request::parse(verb, arguments)?;
    // A closed output is reported before any work is done.
    console::print("")?;
    let mut faults = Faults::default();
    let plans = plans::choose(workspace, &request)?.into_iter().filter_map(|plan| faults.ok_or_record(plan));
    let plans = build_crates(plans.collect(), &mut faults)?;
    let outcome = run(invocation, &request, &plans, &mut faults);
    faults.conclude(outcome)
}

/// Returns the plans whose crates all build.
fn build_crates(plans: Vec<Plan>, faults: &mut Faults) -> Result<Vec<Plan>> {
    cargo::build_together(plans.iter().flat_map(Plan::crates))?;
    let (broken, sound): (Vec<_>, Vec<_>) =
        plans.into_iter().partition(|plan| plan.crates().any(CargoTarget::has_failed));
    match &broken.iter().filter_map(Plan::name).unique().collect_vec()[..] {
        [] => {}
        [_] if sound.is_empty() && faults.is_empty() => faults.add(anyhow!("the build failed")),
        names => faults.add(anyhow!("the build failed for {}", names.join(" "))),
    }
    Ok(sound)
}

fn run(invocation: &Invocation, request: &Request, plans: &[Plan], faults: &mut Faults) -> Result<bool> {
    for plan in plans {
        if plan.helper_decides() && plan.settings.rules != Rules::default() {
            console::note_once(
                "a checker or an interactor decides, so --tolerance and --ignore-* have no effect",
            );
        }
    }
    match request.verb {
        _ if plans.is_empty() && !faults.is_empty() => Ok(false),
        Verb::Check if request.verifies() => verify::run(request, &plans[0], faults),
        Verb::Check => check::run(invocation, request, plans, faults),
        Verb::Stress if request.slowest => slowest::run(invocation, request, &plans[0]),
        Verb::Stress => stressing::run(invocation, request, &plans[0]),
        Verb::Generate => generate::run(plans, faults).map(|()| true),
    }
}
