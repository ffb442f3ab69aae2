//! Runs the reference, and tries it on the samples before it is trusted.

use anyhow::{Result, bail};
use judge::cases::Case;
use judge::process::command::Runnable;
use judge::process::runner::{Outcome, Runner};
use judge::process::wire::Limits;
use judge::report;
use judge::verdict::role::{Helpers, Role};
use judge::verdict::settings::Settings;
use judge::verdict::{Programs, Verdict, judge_case};
use std::path::Path;
use support::console;

/// The reference's time for one sample, which may be too large for a brute force.
const SAMPLE_SECONDS: f64 = 1.0;
/// After it has run out of time on so many samples, the larger ones are not tried.
const MOST_TIMEOUTS: usize = 2;

pub fn run(
    runner: &Runner,
    reference: &Runnable,
    settings: &Settings,
    input: &Path,
    limits: Limits,
) -> Result<Outcome> {
    let files = settings.for_reference(limits.seconds).files;
    let launch = files.prepare(runner, "helper", reference, &[], limits)?;
    Ok(files.run(runner, launch, input)?.0)
}

pub fn ensure_passes_samples(
    helpers: &Helpers<Runnable>,
    settings: &Settings,
    samples: Vec<(String, Case)>,
) -> Result<()> {
    match failed_sample(helpers, settings, samples)? {
        Some(name) => bail!("the reference fails {name}, so its answers cannot be trusted"),
        None => Ok(()),
    }
}

/// The name of one of the `samples` that the reference among the `helpers` answers wrongly. That is shown too.
pub fn failed_sample(
    helpers: &Helpers<Runnable>,
    settings: &Settings,
    mut samples: Vec<(String, Case)>,
) -> Result<Option<String>> {
    let Some(reference) = helpers.get(Role::Reference) else { return Ok(None) };
    // Beside an interactor, a reference makes that one's data and takes no part in a dialogue.
    if samples.is_empty() || helpers.has(Role::Interactor) {
        return Ok(None);
    }
    let runner = Runner::new()?;
    let programs = Programs::new(reference.clone(), helpers.clone());
    let settings = settings.for_reference(SAMPLE_SECONDS.min(settings.helper_seconds));
    samples.sort_by_cached_key(|(_, case)| case.input.metadata().map_or(0, |input| input.len()));
    let mut timeouts = 0;
    for (name, case) in &samples {
        let judgement = judge_case(&runner, &programs, &settings, case, name)?;
        match judgement.verdict {
            Verdict::AC => {}
            Verdict::WA => {
                let shown = format!("{name} (the reference)");
                console::detail(&report::in_brief(&shown, &judgement, Some((case, settings.rules))));
                return Ok(Some(name.clone()));
            }
            Verdict::TLE => timeouts += 1,
            // A brute force may have no room for a large sample. If it is broken, the first small input shows that.
            verdict => console::note(&format!(
                "the reference gets {verdict:?} on {name}, so that sample is passed over"
            )),
        }
        if timeouts == MOST_TIMEOUTS {
            break;
        }
    }
    Ok(None)
}
