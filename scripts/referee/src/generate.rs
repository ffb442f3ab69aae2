//! Writes the `generated` group of workspace problems.

use crate::faults::Faults;
use crate::problems;
use anyhow::{Context, Result};
use itertools::Itertools;
use judge::cases::WRITTEN_LIST;
use judge::process::runner::Runner;
use judge::process::wire::Start;
use judge::verdict::role::Role;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use stress::inputs::{CaseGenerator, Pair};
use stress::reference;
use stress::schedule::Schedule;
use support::files::{checksum, lock};
use support::{console, shutdown};
use workspace::launch::invocation::Invocation;
use workspace::problem::plan::Plan;
use workspace::problem::selector::Selector;

const SEED: &str = "77";
const CASES: usize = 20;

pub fn run(invocation: &Invocation, selectors: &[Selector], faults: &mut Faults) -> Result<()> {
    let loaded = problems::to_generate(invocation, selectors)?;
    let plans = loaded.into_iter().map(|problem| Plan::without_solution(problem?, &Role::ALL));
    let runner = Runner::starting(Start::Forked)?;
    for plan in problems::prepare(plans, faults)? {
        match plan.ensure_makes_cases() {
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
    reference::ensure_passes_samples(&helpers, &plan.problem.settings, plan.problem.samples()?)?;
    let schedule = Schedule::growing(SEED, CASES, plan.problem.options.max_size);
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

    let earlier_list = fs::read_to_string(folder.join(WRITTEN_LIST)).unwrap_or_default();
    let mut kept = Vec::new();
    let mut files = Vec::new();
    for (number, Pair { input, expected }) in (1..).zip(pairs) {
        // An `.ans` would take the place of the `.out`.
        let case = [("in", Some(input)), ("out", expected.as_ref()), ("ans", None)];
        let case = case.map(|(ending, bytes)| CaseFile { name: format!("{number:02}.{ending}"), bytes });
        if case.iter().all(|file| file.may_replace(folder, &earlier_list)) {
            files.extend(case);
        } else {
            kept.push(format!("{number:02}"));
        }
    }

    // A full disk shows now, before any case changes.
    let staging = tempfile::Builder::new().prefix(".new").tempdir_in(folder)?;
    let mut list = String::new();
    let mut staged = vec![WRITTEN_LIST];
    for CaseFile { name, bytes } in &files {
        if let Some(bytes) = bytes {
            fs::write(staging.path().join(name), bytes)?;
            list += &list_line(name, bytes);
            staged.push(name);
        }
    }
    fs::write(staging.path().join(WRITTEN_LIST), list)?;

    // The old files all go first, so a run that is killed never pairs an input with another's output.
    for file in files.iter().rev().filter(|file| folder.join(&file.name).exists()) {
        fs::remove_file(folder.join(&file.name))?;
    }
    for name in staged {
        fs::rename(staging.path().join(name), folder.join(name))?;
    }
    Ok(kept)
}

/// A file that a case is to have, or with no `bytes`, one that it must not have.
struct CaseFile<'a> {
    name: String,
    bytes: Option<&'a Vec<u8>>,
}

impl CaseFile<'_> {
    /// Whether nothing of the user's is in its place. What cannot be read is not known to be ours.
    fn may_replace(&self, folder: &Path, earlier_list: &str) -> bool {
        let path = folder.join(&self.name);
        match fs::read(&path) {
            Ok(old) => Some(&old) == self.bytes || earlier_list.contains(&list_line(&self.name, &old)),
            Err(_) => path.symlink_metadata().is_err(),
        }
    }
}

fn list_line(name: &str, bytes: &[u8]) -> String {
    format!("{} {name}\n", checksum(bytes))
}
