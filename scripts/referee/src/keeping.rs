//! Makes a stress run's failure one of its problem's cases, in the group `edge`.

use anyhow::Result;
use judge::cases::{self, Case};
use std::fs;
use std::path::{Path, PathBuf};
use stress::inputs::Pair;
use support::files::{digest, write_atomically};
use support::shell::quote;
use support::shutdown;
use workspace::problem::load::ProblemDir;

/// Saves the case, unless the group has its input already. Returns the report's line.
pub fn save(dir: &ProblemDir, pair: &Pair) -> Result<String> {
    let testcases = dir.workspace.testcases();
    let stored = cases::find(&group(dir))?.cases;
    if let Some(case) =
        stored.iter().find(|case| fs::read(&case.input).is_ok_and(|input| input == pair.input))
    {
        return Ok(format!("    this input is {} already\n", case.name(&testcases)));
    }
    // The user may have edited an earlier case of this name.
    let mut case = case_for(dir, pair);
    let is_taken = |case: &Path| {
        ["in", "out", "ans"].iter().any(|end| case.with_extension(end).symlink_metadata().is_ok())
    };
    while is_taken(&case) {
        case.as_mut_os_string().push("-new");
    }
    let _uninterrupted = shutdown::hold();
    if let Some(expected) = &pair.expected {
        write_atomically(&case.with_extension("out"), expected)?;
    }
    write_atomically(&case.with_extension("in"), &pair.input)?;
    Ok(format!("    saved as the case {}\n", case.strip_prefix(testcases)?.display()))
}

/// The report's line with a command that does the same, for a failure whose input is the file `saved`.
pub fn command_line(dir: &ProblemDir, saved: &Path, pair: &Pair) -> String {
    let case = case_for(dir, pair);
    let copy = |ending| format!("cp {}", quote([saved.with_extension(ending), case.with_extension(ending)]));
    let mut commands = vec![format!("mkdir -p {}", quote([group(dir)])), copy("in")];
    if pair.expected.is_some() {
        commands.push(copy("out"));
    }
    format!("    keep: {}\n", commands.join(" && "))
}

/// A `.in` file would hide the cases of another layout in its folder, so beside those it gets a subfolder.
fn group(dir: &ProblemDir) -> PathBuf {
    let edge = dir.own_cases().join("edge");
    let has_other_layout =
        |case: &Case| case.input.extension().is_none_or(|ending| !ending.eq_ignore_ascii_case("in"));
    let loose = cases::find_loose(&edge).unwrap_or_default().cases;
    if loose.iter().any(has_other_layout) { edge.join("stress") } else { edge }
}

/// The case is named for its input, so it never takes the place of another.
fn case_for(dir: &ProblemDir, pair: &Pair) -> PathBuf {
    group(dir).join(format!("stress-{}", &digest(&pair.input[..])[8..]))
}
