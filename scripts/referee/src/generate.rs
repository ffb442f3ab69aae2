//! Writes the `generated` group of workspace problems.

use crate::faults::Faults;
use anyhow::{Context, Result};
use itertools::Itertools;
use judge::process::runner::Runner;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use stress::inputs::{CaseGenerator, Pair};
use support::files::{checksum, lock};
use support::{console, shutdown};
use workspace::problem::plan::{Plan, ProblemDir};

const SEED: &str = "77";
const CASES: usize = 20;
/// The group's list of what generate.sh has written: a checksum and a name on each line.
const LIST: &str = ".written";

pub fn run(plans: &[Plan], faults: &mut Faults) -> Result<()> {
    let runner = Runner::new()?;
    for plan in plans {
        let (Some(home), Some(settings)) = (&plan.home, faults.ok_or_record(plan.build_helpers())) else {
            continue;
        };
        match CaseGenerator::new(plan, &settings, SEED, CASES) {
            // Nobody asked for this problem by name, and its helpers are optional.
            Err(lack) if !plan.is_named() => console::note(&lack.to_string()),
            generator => {
                if let Some(count) =
                    faults.ok_or_record(generator.and_then(|generator| generate(home, &generator, &runner)))
                {
                    console::print(&format!("{}: wrote {count} cases\n", home.selector))?;
                }
            }
        }
    }
    Ok(())
}

/// Returns how many cases it wrote. All are made first, so a helper that fails changes nothing.
fn generate(home: &ProblemDir, generator: &CaseGenerator, runner: &Runner) -> Result<usize> {
    let pairs =
        (0..CASES).map(|index| Ok(generator.make(runner, index)?.pair)).collect::<Result<Vec<_>>>()?;
    let folder = home.own_cases().join("generated");
    let kept =
        write_group(&folder, &pairs).with_context(|| format!("cannot write in {}", folder.display()))?;
    if !kept.is_empty() {
        console::note(&format!(
            "kept {}/generated/{}, as that is not what generate.sh wrote; delete a case to have it written",
            home.selector,
            kept.join(", ")
        ));
    }
    Ok(CASES - kept.len())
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
