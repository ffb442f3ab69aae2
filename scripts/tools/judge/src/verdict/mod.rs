//! The verdict on one solution for one case.

mod case_run;
pub mod excerpt;
pub mod helper_error;
pub mod protocol;
pub mod role;
pub mod sandbox;
mod sanitizer;
pub mod settings;

use self::case_run::CaseRun;
use self::role::Helpers;
use self::settings::Settings;
use crate::cases::Case;
use crate::process::command::Runnable;
use crate::process::runner::{Outcome, Runner};
use crate::process::wire::MB;
use anyhow::{Context, Result, anyhow, bail};
use std::fs;
use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;
use support::console;
use support::files::unusable;

/// Spelled as judges print them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    AC,
    WA,
    RE,
    TLE,
    OLE,
    MLE,
}

pub struct Judgement {
    pub verdict: Verdict,
    /// Why it is not AC, in a few lines.
    pub cause: String,
    pub solution: Outcome,
    /// Whether `cause` shows where the output goes wrong.
    pub compared: bool,
    /// What each helper had to say, whatever the verdict.
    pub messages: Vec<(role::Role, Vec<u8>)>,
    /// With an interactor, all that the two printed, in order.
    pub dialogue: Option<Vec<Speech>>,
}

/// What one side of a dialogue printed before the other printed again.
pub struct Speech {
    pub is_solutions: bool,
    pub text: Vec<u8>,
}

/// A command that is built when it is first needed.
pub type LazyRunnable =
    LazyLock<Result<Runnable, String>, Box<dyn FnOnce() -> Result<Runnable, String> + Send>>;

/// A sanitized solution gets this many times its time, and this much more memory.
const SANITIZER_SLOWDOWN: f64 = 5.0;
const SANITIZER_MEGABYTES: f64 = 2048.0;

/// A solution and its helpers, built.
#[derive(Clone)]
pub struct Programs {
    pub solution: Runnable,
    /// If the solution is built with a sanitizer, the same without.
    pub unsanitized: Option<Arc<LazyRunnable>>,
    pub helpers: Helpers<Runnable>,
}

impl Programs {
    /// For a solution that has no sanitizer.
    pub fn new(solution: Runnable, helpers: Helpers<Runnable>) -> Programs {
        Programs { solution, unsanitized: None, helpers }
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
        run_once(runner, solution, &programs.helpers, settings, case, case_name)
    };
    let Some(unsanitized) = &programs.unsanitized else { return run(&programs.solution, settings) };
    let roomy = Settings {
        seconds: settings.seconds * SANITIZER_SLOWDOWN,
        megabytes: settings.megabytes + SANITIZER_MEGABYTES,
        ..settings.clone()
    };
    let checked = run(&programs.solution, &roomy)?;
    let stats = checked.solution.stats;
    let is_cut_short = matches!(checked.verdict, Verdict::TLE | Verdict::MLE);
    let is_over = stats.seconds > settings.seconds || stats.memory > settings.megabytes * MB;
    if !is_cut_short && (checked.verdict != Verdict::AC || !is_over) {
        return Ok(checked);
    }

    // Only the plain build can tell whether the time and the memory are the solution's own.
    let solution = (***unsanitized).clone().map_err(|error| anyhow!(error))?;
    let plain = run(&solution, settings)?;
    if is_cut_short && plain.verdict == Verdict::AC {
        console::note(&format!(
            "the checks of --debug took too much time or memory on {case_name}, so that ran without them"
        ));
    }
    Ok(plain)
}

fn run_once(
    runner: &Runner,
    solution: &Runnable,
    helpers: &Helpers<Runnable>,
    settings: &Settings,
    case: &Case,
    case_name: &str,
) -> Result<Judgement> {
    let expected = case.expected.as_deref();
    let before = expected.map(size_and_date).transpose()?;
    let limits = settings.limits(before.map_or(0, |(size, _)| size));
    let judgement = CaseRun { solution, helpers, settings, runner, case, limits, case_name }.run();
    if let Some(path) = expected
        && size_and_date(path).ok() != before
    {
        bail!("{path:?} changed while the command ran");
    }
    if !judgement.as_ref().is_ok_and(|judgement| judgement.verdict == Verdict::AC) {
        runner.ensure_room()?;
    }
    judgement
}

fn size_and_date(path: &Path) -> Result<(u64, SystemTime)> {
    fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?))).with_context(unusable(path))
}
