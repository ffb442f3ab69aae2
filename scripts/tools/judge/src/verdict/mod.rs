//! The verdict on one solution for one case.

mod case_run;
mod debugging;
pub mod excerpt;
pub mod helper_error;
mod judgement;
pub mod protocol;
pub mod role;
pub mod sandbox;
pub mod settings;
mod stack_trace;

use self::case_run::CaseRun;
pub use self::debugging::LazyRunnable;
pub use self::judgement::{Judgement, Speech, Verdict};
use self::role::Helpers;
use self::settings::Settings;
use crate::cases::Case;
use crate::process::command::Runnable;
use crate::process::runner::Runner;
use crate::process::wire::{Exit, LimitExceeded};
use crate::process::worker::waiting;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::PathBuf;
use std::sync::RwLock;
use std::time::SystemTime;
use support::files::unusable;

/// A solution and its helpers, built.
pub struct Programs {
    pub solution: Runnable,
    /// If the solution is built with a sanitizer, the same with fewer and fewer checks. The last has none.
    pub with_fewer_checks: Vec<LazyRunnable>,
    /// The files that the solution runs from, unless it runs from copies.
    pub in_use: Vec<FileVersion>,
    pub helpers: Helpers<Runnable>,
}

impl Programs {
    /// For a solution that was built with no checks.
    pub fn new(solution: Runnable, helpers: Helpers<Runnable>) -> Programs {
        Programs { solution, with_fewer_checks: Vec::new(), in_use: Vec::new(), helpers }
    }

    /// Whether any is a Python source, which can be forked.
    pub fn have_python(&self) -> bool {
        self.helpers.0.values().chain([&self.solution]).any(|program| program.python_script.is_some())
    }
}

/// A file as it was at some time.
#[derive(PartialEq)]
pub struct FileVersion {
    path: PathBuf,
    size: u64,
    date: SystemTime,
}

impl FileVersion {
    pub fn of(path: PathBuf) -> Result<FileVersion> {
        let about = fs::metadata(&path).with_context(unusable(&path))?;
        Ok(FileVersion { size: about.len(), date: about.modified()?, path })
    }

    fn ensure_unchanged(&self) -> Result<()> {
        let is_unchanged = FileVersion::of(self.path.clone()).is_ok_and(|now| now == *self);
        ensure!(is_unchanged, "{:?} changed during the run", self.path);
        Ok(())
    }
}

/// With neither an expected file nor a helper, any output passes. `case_name` is for messages.
pub fn judge_case(
    runner: &Runner,
    programs: &Programs,
    settings: &Settings,
    case: &Case,
    case_name: &str,
) -> Result<Judgement> {
    let run = |solution: &Runnable, settings: &Settings| {
        let expected = case.expected.clone().map(FileVersion::of).transpose()?;
        let limits = settings.limits(expected.as_ref().map_or(0, |file| file.size));
        let helpers = &programs.helpers;
        let judgement =
            run_steadily(&CaseRun { solution, helpers, settings, runner, case, limits, case_name });
        for file in expected.iter().chain(&programs.in_use) {
            file.ensure_unchanged()?;
        }
        if !judgement.as_ref().is_ok_and(|judgement| judgement.verdict == Verdict::AC) {
            runner.ensure_room()?;
        }
        judgement
    };
    if settings.debug {
        debugging::judge(&programs.solution, &programs.with_fewer_checks, settings, case_name, run)
    } else {
        run(&programs.solution, settings)
    }
}

/// Where waits for a core are only estimated, other jobs may have used up the wall time. The case then runs again alone.
fn run_steadily(run: &CaseRun) -> Result<Judgement> {
    static MACHINE: RwLock<()> = RwLock::new(());
    let shared = MACHINE.read();
    let judgement = run.run()?;
    drop(shared);
    let is_over_wall_time = judgement.solution.exit() == Exit::Exceeded(LimitExceeded::WallTime);
    if is_over_wall_time && run.runner.has_company && !waiting::are_reported() {
        let _alone = MACHINE.write();
        return run.run();
    }
    Ok(judgement)
}
