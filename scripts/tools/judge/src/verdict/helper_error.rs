//! Says what went wrong with a helper program.

use super::role::Role;
use super::{excerpt, stack_trace};
use crate::process::runner::Outcome;
use crate::process::wire::{Exit, LimitExceeded, Limits, MB};
use anyhow::{Error, anyhow};
use support::signals;

/// What a shell exits with when it cannot run a command, or cannot find it.
pub const NOT_RUN: [Exit; 2] = [Exit::Status(126), Exit::Status(127)];

/// One line: how the helper ended, on which case, and the end of its standard error.
pub fn failure(role: Role, outcome: &Outcome, limits: Limits, case_name: &str) -> Error {
    let end = match outcome.exit() {
        exit if NOT_RUN.contains(&exit) => "could not be run".to_string(),
        Exit::Status(status) => format!("crashed with status {status}"),
        Exit::Signal(signal) => format!("crashed with {}", signals::name(signal)),
        Exit::Exceeded(LimitExceeded::Seconds | LimitExceeded::WallTime | LimitExceeded::Dialogue)
        | Exit::CutShort => {
            format!("did not finish in {} s (--helper-time-limit)", limits.seconds)
        }
        Exit::Exceeded(LimitExceeded::Memory) => format!("used over {} MB of memory", limits.memory / MB),
        Exit::Exceeded(LimitExceeded::Output | LimitExceeded::Errors | LimitExceeded::Streams) => {
            format!("printed over {} MB", limits.output >> 20)
        }
    };
    let hint = stack_trace::import_hint(&outcome.errors).map(|hint| format!("; {hint}")).unwrap_or_default();
    anyhow!("the {} {end} on {case_name}{}{hint}", role.name(), excerpt::stderr_tail(&outcome.errors))
}
