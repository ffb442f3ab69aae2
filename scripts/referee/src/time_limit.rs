//! Derives the time limit of a package that states none, from its submissions' times on this machine.

use crate::submissions::{BuildState, PackageRun, SubmissionRun};
use anyhow::{Context, Result};
use itertools::Itertools;
use judge::process::command::find_on_path;
use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;
use support::console;
use support::files::{digest, unusable};
use workspace::build::cache::{CacheEntry, CacheKind};
use workspace::build::freshness::{By, Fingerprint};
use workspace::build::source::folder;
use workspace::problem::package::Package;
use workspace::problem::package::submissions::Submission;
use workspace::problem::plan::Plan;

/// A submission that takes longer than this on one case sets no limit.
const MOST_SECONDS: f64 = 60.0;

/// The limit for a check, which is derived only once a case needs that.
pub struct TimeLimit<'a> {
    plan: &'a Plan,
    package: &'a Package,
    submissions: Vec<Submission>,
    known: Mutex<Option<f64>>,
}

impl<'a> TimeLimit<'a> {
    /// `None` if the plan has its limit.
    pub fn of(plan: &'a Plan) -> Result<Option<TimeLimit<'a>>> {
        let Some(package) = plan.package.as_ref().filter(|_| plan.derives_time) else { return Ok(None) };
        let submissions = package.submissions()?;
        let known = match submissions.iter().any(can_bound) {
            true => Stored::open(plan, package, &submissions)?.load(),
            false => Some(fallback(plan)),
        };
        known.iter().for_each(|(_, origin)| console::note(origin));
        Ok(Some(TimeLimit { plan, package, submissions, known: known.map(|(seconds, _)| seconds).into() }))
    }

    /// The limit if that is known, or else the least that it can be.
    pub fn at_least(&self) -> f64 {
        self.known.lock().unwrap().unwrap_or(self.package.time_resolution.min(self.plan.settings.seconds))
    }

    pub fn exactly(&self) -> Result<f64> {
        let mut known = self.known.lock().unwrap();
        if let Some(seconds) = *known {
            return Ok(seconds);
        }
        console::note("timing the package's submissions, to derive its time limit");
        let submissions = &self.submissions;
        let bench = PackageRun::new(self.plan, self.package)?;
        let mut entries = bench.build(submissions.iter().filter(|submission| can_bound(submission)));
        Ok(*known.insert(derive(&bench, submissions, &mut entries)?))
    }
}

/// Times the `entries`, says what limit follows, and keeps that in the cache.
pub fn derive(bench: &PackageRun, submissions: &[Submission], entries: &mut [SubmissionRun]) -> Result<f64> {
    let stored = Stored::open(bench.plan, bench.package, submissions)?;
    let mut times = Vec::new();
    for entry in entries.iter_mut().filter(|entry| matches!(entry.program, BuildState::Ready(_))) {
        let submission = entry.submission;
        let bounds = |case: &str| {
            submission
                .expectations
                .iter()
                .any(|expectation| expectation.bounds_time && expectation.covers(case))
        };
        bench.run(entry, MOST_SECONDS, bounds, |case, run| {
            submission.forbidding(case, run.verdict).is_some()
        })?;
        if bench.breach(entry).is_none() {
            times.extend(
                bench.runs(entry).map(|(case, run)| (run.seconds, format!("{} on {case}", submission.name))),
            );
        }
    }
    let Package { time_multiplier, time_resolution, .. } = bench.package;
    let (seconds, origin) = match times.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((slowest, run)) => {
            let seconds = rounded_up(slowest * time_multiplier, *time_resolution);
            (
                seconds,
                format!(
                    "the time limit is {seconds} s: {time_multiplier} times the {slowest:.3} s of {run}, rounded up"
                ),
            )
        }
        None => fallback(bench.plan),
    };
    console::note(&origin);
    stored.save(seconds, &origin)?;
    Ok(seconds)
}

fn rounded_up(seconds: f64, resolution: f64) -> f64 {
    // Without this rounding, three steps of 0.1 would print as 0.30000000000000004.
    ((seconds / resolution).ceil().max(1.0) * resolution * 1e9).round() / 1e9
}

fn fallback(plan: &Plan) -> (f64, String) {
    let seconds = plan.settings.seconds;
    (seconds, format!("the time limit is {seconds} s, as no accepted submission runs here (--time-limit)"))
}

fn can_bound(submission: &Submission) -> bool {
    submission.expectations.iter().any(|expectation| expectation.bounds_time)
        && matches!(&submission.source, Ok(Some(source)) if source.missing_program().is_none())
}

/// A package's entry in the cache. It is stale once a file of the package, or a compiler, has changed.
struct Stored {
    entry: CacheEntry,
    fingerprint: Fingerprint,
    context: String,
}

impl Stored {
    fn open(plan: &Plan, package: &Package, submissions: &[Submission]) -> Result<Stored> {
        let sources = submissions
            .iter()
            .filter_map(|submission| submission.source.as_ref().ok()?.as_ref())
            .collect_vec();
        let commands =
            sources.iter().map(|source| (&source.language.build, &source.language.run)).collect_vec();
        let root = fs::canonicalize(&package.folder).with_context(unusable(&package.folder))?;
        let mut paths: Vec<PathBuf> = folder::every_path(&root).collect();
        paths.extend(
            sources
                .iter()
                .flat_map(|source| source.programs())
                .filter_map(|name| find_on_path(name.as_ref())),
        );
        let context = digest((commands, &paths, format!("{:?}", plan.settings)));
        let mut fingerprint = Fingerprint::default();
        fingerprint.add(By::Status, paths);
        Ok(Stored { entry: plan.cache.entry(CacheKind::Limits, root)?, fingerprint, context })
    }

    fn load(&self) -> Option<(f64, String)> {
        if !Fingerprint::is_fresh(&self.entry.path, &self.context) {
            return None;
        }
        let text = fs::read_to_string(self.entry.path.join("limit")).ok()?;
        let (seconds, origin) = text.split_once('\n')?;
        Some((seconds.parse().ok()?, origin.into()))
    }

    fn save(&self, seconds: f64, origin: &str) -> Result<()> {
        let file = self.entry.path.join("limit");
        fs::write(&file, format!("{seconds}\n{origin}")).with_context(unusable(&file))?;
        self.fingerprint.save(&self.entry.path, &self.context)
    }
}

#[test]
fn a_limit_is_rounded_up_to_the_resolution() {
    for (seconds, resolution, limit) in
        [(2.3 * 5.0, 1.0, 12.0), (0.0, 1.0, 1.0), (2.0, 1.0, 2.0), (0.21, 0.1, 0.3)]
    {
        assert_eq!(rounded_up(seconds, resolution), limit);
    }
}
