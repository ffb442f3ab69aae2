//! Builds a solution and starts it once, on the caller's own streams.

use crate::problems;
use crate::request::RunRequest;
use anyhow::{Context, Result};
use judge::process::resources;
use judge::process::runner::TRACING;
use judge::process::shell_line::BY_SHELL;
use std::ffi::OsString;
use std::os::unix::{ffi::OsStringExt, process::ExitStatusExt};
use std::process::Command;
use support::{console, foreground, signals};
use workspace::launch::invocation::Invocation;
use workspace::problem::plan::Plan;

/// Returns whether the program ended with status 0.
pub fn run(invocation: &Invocation, request: &RunRequest) -> Result<bool> {
    let problem = problems::one(invocation, request.selector.clone(), &request.overrides, "a COMMAND")?;
    let plan = problems::prepare_one(Plan::new(problem, &[])?)?;
    let settings = &plan.problem.settings;
    let launch = plan.build_solution()?.launch(&[], settings.limits(0));

    let mut words = request.under.clone();
    if launch.or_shell {
        words.extend(BY_SHELL.map(OsString::from));
    }
    words.extend(launch.words.into_iter().map(OsString::from_vec));
    let mut command = Command::new(&words[0]);
    if !settings.debug {
        for name in TRACING {
            command.env_remove(name);
        }
    }
    command.args(&words[1..]).envs(launch.variables);
    resources::allow_stack(launch.limits.memory);

    let status = foreground::run(&mut command).with_context(|| format!("cannot run {:?}", words[0]))?;
    match (status.code(), status.signal()) {
        (Some(0), _) => {}
        (Some(code), _) => console::note(&format!("the program ended with status {code}")),
        (None, signal) => {
            console::note(&format!("the program was killed by {}", signals::name(signal.unwrap_or_default())))
        }
    }
    Ok(status.success())
}
