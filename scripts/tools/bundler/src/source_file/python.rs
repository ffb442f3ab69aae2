//! Finds the modules that a Python source needs, and that its judge may lack. Python itself is asked.

use crate::rustc::scratch;
use anyhow::{Result, bail};
use builder::judges::OnlineJudge;
use builder::source::Source;
use judge::verdict::excerpt::stderr_tail;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use support::files::name_of;
use support::{child, console};

/// Refuses a module of the user's, and warns of any other that the judge is not known to have. Returns a folder
/// with those of the judge's modules that this machine has only among the user's.
pub fn check_imports(source: &Source, judge: &OnlineJudge) -> Result<PathBuf> {
    let file = fs::canonicalize(&source.path)?;
    let listed = env::var_os("PYTHONPATH").unwrap_or_default();
    let listed = env::split_paths(&listed).filter_map(|folder| fs::canonicalize(folder).ok());
    let mut python = Command::new(source.programs().last().unwrap_or("python3"));
    python.args(["-I", "-c", include_str!("imports.py")]).arg(&file).args(file.parent()).args(listed);

    let supplied = scratch()?;
    let answer = match child::output(&mut python) {
        Ok(answer) if answer.status.success() => answer.stdout,
        failed => {
            let cause =
                failed.map_or_else(|error| format!(": {error}"), |answer| stderr_tail(&answer.stderr));
            console::note(&format!("warning: the file's imports were not checked{cause}"));
            return Ok(supplied);
        }
    };
    let shown = name_of(&source.path);
    for (module, place) in String::from_utf8_lossy(&answer).lines().filter_map(|line| line.split_once('\t')) {
        let is_judges = judge.modules.iter().any(|own| own == module);
        match (is_judges, place) {
            (true, "") => {}
            (true, _) => symlink(place, supplied.join(name_of(Path::new(place))))?,
            (false, "") => console::note(&format!(
                "warning: {shown} imports {module}, which is not in Python's standard library, and the judge may lack it"
            )),
            (false, _) => {
                bail!("{shown} imports {place}, which the judge lacks; copy what it needs into the file")
            }
        }
    }
    Ok(supplied)
}
