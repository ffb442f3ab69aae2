//! The verdict on one solution for one case.

mod case_run;
pub mod excerpt;
pub mod helper_error;
pub mod protocol;
pub mod role;
pub mod sandbox;
pub mod settings;
mod stack_trace;

use self::case_run::CaseRun;
use self::role::Helpers;
use self::settings::Settings;
use crate::cases::Case;
use crate::process::command::Runnable;
use crate::process::runner::{Outcome, Runner};
use crate::process::wire::MB;
use anyhow::{Context, Result, anyhow, ensure};
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;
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
        run_once(runner, solution, programs, settings, case, case_name)
    };
    let roomy = Settings {
        seconds: settings.seconds * SANITIZER_SLOWDOWN,
        megabytes: settings.megabytes + SANITIZER_MEGABYTES,
        ..settings.clone()
    };
    let Some((plain, lighter)) = programs.with_fewer_checks.split_last() else {
        let mut judgement = run(&programs.solution, settings)?;
        if settings.debug
            && judgement.verdict == Verdict::RE
            && stack_trace::needs_backtrace(&judgement.solution.errors)
        {
            // A backtrace takes memory, so the run that prints one gives no verdict.
            let mut traced = programs.solution.clone();
            traced.variables.push(("RUST_BACKTRACE".into(), "1".into()));
            if let Some(place) = stack_trace::finding(&run(&traced, &roomy)?.solution.errors) {
                judgement.cause += &format!("\n{place}");
            }
        }
        return Ok(judgement);
    };
    let built = |lazy: &LazyRunnable| (**lazy).clone().map_err(|error| anyhow!(error));
    let is_cut_short = |judgement: &Judgement| matches!(judgement.verdict, Verdict::TLE | Verdict::MLE);
    let mut checked = run(&programs.solution, &roomy)?;
    let mut note = None;
    for solution in lighter {
        if checked.verdict == Verdict::TLE {
            checked = run(&built(solution)?, &roomy)?;
            note = Some(format!(
                "the checks of iterators took too much time on {case_name}, so that ran with the others"
            ));
        }
    }
    if is_cut_short(&checked) {
        note = Some(format!(
            "the checks of --debug took too much time or memory on {case_name}, so that ran without them"
        ));
    }

    // Only the plain build can tell whether the time and the memory are the solution's own.
    let stats = checked.solution.stats;
    let is_over = stats.seconds > settings.seconds || stats.memory > settings.megabytes * MB;
    let needs_plain_build = is_cut_short(&checked) || checked.verdict == Verdict::AC && is_over;
    let judgement = if needs_plain_build { run(&built(plain)?, settings)? } else { checked };
    if let Some(note) = note
        && judgement.verdict == Verdict::AC
    {
        console::note(&note);
    }
    Ok(judgement)
}

fn run_once(
    runner: &Runner,
    solution: &Runnable,
    programs: &Programs,
    settings: &Settings,
    case: &Case,
    case_name: &str,
) -> Result<Judgement> {
    let expected = case.expected.clone().map(FileVersion::of).transpose()?;
    let limits = settings.limits(expected.as_ref().map_or(0, |file| file.size));
    let helpers = &programs.helpers;
    let judgement = CaseRun { solution, helpers, settings, runner, case, limits, case_name }.run();
    for file in expected.iter().chain(&programs.in_use) {
        file.ensure_unchanged()?;
    }
    if !judgement.as_ref().is_ok_and(|judgement| judgement.verdict == Verdict::AC) {
        runner.ensure_room()?;
    }
    judgement
}
