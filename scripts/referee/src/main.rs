//! A local judge. `usage.txt` and `help.txt` describe its command line.
//!
//! The words become a `Request`, which names a mode. That mode loads its `problems`, makes a `Plan` of the
//! programs that it needs of each, builds those, judges cases with them, and prints the report.

mod check;
mod faults;
mod generate;
mod keeping;
mod package_run;
mod problems;
mod random_run;
mod reference;
mod request;
mod rerun;
mod run;
mod search;
mod slowest;
mod stressing;
mod time_limit;
mod verify;

use anyhow::Result;
use faults::Faults;
use request::Request;
use support::console;
use workspace::launch::invocation::{Invocation, run_tool};
use workspace::launch::tools;

const HELP: &str = concat!(include_str!("usage.txt"), include_str!("help.txt"));
const VERSION: &str = concat!("referee ", env!("CARGO_PKG_VERSION"), "\n");

fn main() {
    run_tool(tools::REFEREE, dispatch)
}

/// Runs the mode that the arguments name. Returns whether the solution passed.
fn dispatch(invocation: &Invocation) -> Result<bool> {
    let request = Request::parse(&invocation.arguments, invocation.workspace.as_ref())?;
    // A closed output is reported before any work is done.
    console::print("")?;
    let mut faults = Faults::default();
    let outcome = match &request {
        Request::Help => console::print(HELP).map(|()| true),
        Request::Version => console::print(VERSION).map(|()| true),
        Request::Check(request) => check::run(invocation, request, &mut faults),
        Request::Verify(overrides) => verify::run(invocation, overrides, &mut faults),
        Request::Run(request) => run::run(invocation, request),
        Request::Stress(request) => stressing::run(invocation, request),
        Request::Shrink(request, file) => stressing::shrink_file(invocation, request, file),
        Request::Slowest(request) => slowest::run(invocation, request),
        Request::Generate(selectors) => generate::run(invocation, selectors, &mut faults).map(|()| true),
    };
    faults.conclude(outcome)
}
