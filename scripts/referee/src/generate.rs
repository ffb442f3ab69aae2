//! Writes the `generated` group of workspace problems.

use crate::faults::Faults;
use crate::{problems, stressing};
use anyhow::{Context, Result};
use itertools::Itertools;
use judge::process::runner::Runner;
use judge::verdict::role::Role;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use stress::inputs::{CaseGenerator, Pair, Schedule};
use support::files::{checksum, lock};
use support::{console, shutdown};
use workspace::launch::invocation::Invocation;
use workspace::problem::plan::Plan;

const SEED: &str = "77";
const CASES: usize = 20;
/// The group's list of what generate.sh has written: a checksum and a name on each line.
const LIST: &str = ".written";

pub fn run(invocation: &Invocation, operands: &[String], faults: &mut Faults) -> Result<()> {
    let loaded = problems::to_generate(invocation, operands)?;
    let plans = loaded.into_iter().map(|problem| Plan::without_solution(problem?, &Role::ALL));
    let runner = Runner::new()?;
    for plan in problems::prepare(plans, faults)? {
        match stressing::ensure_makes_cases(&plan) {
            Ok(()) => {
                if let Some(line) = faults.ok_or_record(generate(&plan, &runner)) {
                    console::print(&line)?;
                }
            }
            Err(lack) if plan.problem.is_named() => faults.add(lack),
            // Nobody asked for this problem by name, and its helpers are optional.
            Err(lack) => console::note(&lack.to_string()),
        }
    }
    Ok(())
}

/// Returns the report's line. All the cases are made first, so a helper that fails changes nothing.
fn generate(plan: &Plan, runner: &Runner) -> Result<String> {
    let dir = plan.problem.dir.as_ref().context("only a workspace's problems store cases")?;
    let name = dir.name();
    let helpers = plan.build_helpers()?;
    let schedule = Schedule::growing(SEED, CASES);
    let generator = CaseGenerator::new(Some(name), &helpers, &plan.problem.settings, schedule);
    let pairs: Vec<_> =
        (0..CASES).map(|index| generator.make(runner, index)).map_ok(|made| made.pair).try_collect()?;

    let folder = dir.own_cases().join("generated");
    let kept =
        write_group(&folder, &pairs).with_context(|| format!("cannot write in {}", folder.display()))?;
    if !kept.is_empty() {
        console::note(&format!(
            "kept {name}/generated/{}, as that is not what generate.sh wrote; delete a case to have it written",
            kept.join(", ")
        ));
    }
    Ok(format!("{name}: wrote {} cases\n", CASES - kept.len()))
}

/// Returns the names of the cases that are the user's, and so were left alone.
fn write_group(folder: &Path, pairs: &[Pair]) -> io::Result<Vec<String>> {
    fs::create_dir_all(folder)?;
    let held = File::open(folder)?;
    lock(&held, true);
    let _uninterrupted = shutdown::hold();

    let line = |name: &str, bytes: &[u8]| format!("{} {name}\n", checksum(bytes));
    let earlier = fs::read_to_string(folder.join(LIST)).unwrap_or_default();
    let mut kept = Vec::new();
    let mut files = Vec::new();
    for (number, Pair { input, expected }) in (1..).zip(pairs) {
        let case = [("in", Some(input)), ("out", expected.as_ref()), ("ans", None)];
        let case = case.map(|(ending, bytes)| (format!("{number:02}.{ending}"), bytes));
        let is_users = |(name, new): &(String, Option<&Vec<u8>>)| {
            fs::read(folder.join(name))
                .is_ok_and(|old| Some(&old) != *new && !earlier.contains(&line(name, &old)))
        };
        if case.iter().any(is_users) {
            kept.push(format!("{number:02}"));
        } else {
            files.extend(case);
        }
    }

    // A full disk shows now, before any case changes.
    let staging = tempfile::Builder::new().prefix(".new").tempdir_in(folder)?;
    let new = files.iter().filter_map(|(name, bytes)| Some((name, (*bytes)?))).collect_vec();
    new.iter().try_for_each(|(name, bytes)| fs::write(staging.path().join(name), bytes))?;
    fs::write(staging.path().join(LIST), new.iter().map(|(name, bytes)| line(name, bytes)).join(""))?;
    // The old files all go first, so a run that is killed never pairs an input with another's output.
    for (name, _) in files.iter().rev().filter(|(name, _)| folder.join(name).exists()) {
        fs::remove_file(folder.join(name))?;
    }
    for name in [LIST].into_iter().chain(new.iter().map(|(name, _)| name.as_str())) {
        fs::rename(staging.path().join(name), folder.join(name))?;
    }
    Ok(kept)
}
