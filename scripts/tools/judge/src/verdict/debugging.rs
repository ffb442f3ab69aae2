//! The further runs of `--debug`: with fewer checks where those cost too much, and with a backtrace.

use super::judgement::{Judgement, Verdict};
use super::settings::Settings;
use super::stack_trace;
use crate::process::command::Runnable;
use crate::process::wire::MB;
use anyhow::{Result, anyhow};
use std::sync::LazyLock;
use support::console;

/// A command that is built when it is first needed.
pub type LazyRunnable =
    LazyLock<Result<Runnable, String>, Box<dyn FnOnce() -> Result<Runnable, String> + Send>>;

/// A sanitized solution gets this many times its time, and this much more memory.
const SANITIZER_SLOWDOWN: f64 = 5.0;
const SANITIZER_MEGABYTES: f64 = 2048.0;

/// Judges the `checked` solution by calling `run`. The others have fewer and fewer checks, and the last has none.
pub fn judge(
    checked: &Runnable,
    with_fewer_checks: &[LazyRunnable],
    settings: &Settings,
    case_name: &str,
    run: impl Fn(&Runnable, &Settings) -> Result<Judgement>,
) -> Result<Judgement> {
    let Some((plain, lighter)) = with_fewer_checks.split_last() else {
        return with_backtrace(checked, settings, run);
    };
    let built = |lazy: &LazyRunnable| (**lazy).clone().map_err(|error| anyhow!(error));
    let mut judgement = run(checked, &roomy(settings))?;
    let mut note = None;
    for solution in lighter {
        if judgement.verdict == Verdict::TLE {
            judgement = run(&built(solution)?, &roomy(settings))?;
            note = Some(format!(
                "the checks of iterators took too much time on {case_name}, so that ran with the others"
            ));
        }
    }
    let is_cut_short = matches!(judgement.verdict, Verdict::TLE | Verdict::MLE);
    if is_cut_short {
        note = Some(format!(
            "the checks of --debug took too much time or memory on {case_name}, so that ran without them"
        ));
    }

    // Only the plain build can tell whether the time and the memory are the solution's own.
    let stats = judgement.solution.stats;
    let is_over = stats.seconds > settings.seconds || stats.memory > settings.megabytes * MB;
    if is_cut_short || judgement.verdict == Verdict::AC && is_over {
        judgement = run(&built(plain)?, settings)?;
    }
    if let Some(note) = note
        && judgement.verdict == Verdict::AC
    {
        console::note(&note);
    }
    Ok(judgement)
}

/// Adds the user's own line to a Rust panic that names only a library's.
fn with_backtrace(
    solution: &Runnable,
    settings: &Settings,
    run: impl Fn(&Runnable, &Settings) -> Result<Judgement>,
) -> Result<Judgement> {
    let mut judgement = run(solution, settings)?;
    if judgement.verdict == Verdict::RE && stack_trace::needs_backtrace(&judgement.solution.errors) {
        // A backtrace takes memory, so the run that prints one gives no verdict.
        let mut traced = solution.clone();
        traced.variables.push(("RUST_BACKTRACE".into(), "1".into()));
        if let Some(place) = stack_trace::finding(&run(&traced, &roomy(settings))?.solution.errors) {
            judgement.cause += &format!("\n{place}");
        }
    }
    Ok(judgement)
}

fn roomy(settings: &Settings) -> Settings {
    Settings {
        seconds: settings.seconds * SANITIZER_SLOWDOWN,
        megabytes: settings.megabytes + SANITIZER_MEGABYTES,
        ..settings.clone()
    }
}
