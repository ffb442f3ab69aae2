//! What a stress run and a hunt for a slow input share: their seed, and where they keep an input.

use anyhow::Result;
use std::ffi::OsString;
use std::path::Path;
use std::time::UNIX_EPOCH;
use support::console;
use workspace::problem::load::Problem;

/// Prints the run's seed, and returns it.
pub fn announce_seed(problem: &Problem) -> Result<String> {
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let seed = problem.options.seed.clone().unwrap_or(now.to_string());
    console::print(&format!("seed {seed}\n"))?;
    Ok(seed)
}

/// What the saved files are called.
pub fn name_of(problem: &Problem) -> &str {
    problem.name().unwrap_or("failure")
}

/// The arguments that have check.sh judge the problem on a saved `input`.
pub fn selection(problem: &Problem, input: &Path) -> Vec<OsString> {
    let operands = problem.dir.iter().flat_map(|dir| dir.operands(None));
    operands.chain(["--cases".into(), input.into()]).collect()
}
