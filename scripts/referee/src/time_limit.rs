//! Derives the time limit of a package that states none, from its submissions' times on this machine.

use crate::package_run::{BuildState, CaseResult, PackageRun, SubmissionRun};
use anyhow::{Context, Result};
use builder::cache::{CacheEntry, CacheKind};
use builder::freshness::{By, Fingerprint};
use builder::source::folder;
use itertools::Itertools;
use judge::process::command::find_on_path;
use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;
use support::console;
use support::files::{digest, unusable};
use workspace::problem::load::Problem;
use workspace::problem::package::Package;
use workspace::problem::package::submissions::Submission;
use workspace::problem::plan::Plan;

/// A submission that takes longer than this on one case sets no limit.
const MOST_SECONDS: f64 = 60.0;

/// The time limit of a check.
pub enum TimeLimit<'a> {
    Stated(f64),
    /// It is derived only once a case needs that.
    Derived {
        plan: &'a Plan,
        package: &'a Package,
        submissions: Vec<Submission>,
        known: Mutex<Option<f64>>,
    },
}

impl<'a> TimeLimit<'a> {
    pub fn of(plan: &'a Plan, package: &'a Package) -> Result<TimeLimit<'a>> {
        let problem = &plan.problem;
        if !problem.derives_time_limit() {
            return Ok(TimeLimit::Stated(problem.settings.seconds));
        }
        let submissions = package.submissions()?;
        if !submissions.iter().any(can_bound) {
            return Ok(TimeLimit::Stated(fall_back(problem)));
        }
        if let Some((seconds, reason)) = Stored::open(problem, package, &submissions)?.load() {
            console::note(&reason);
            return Ok(TimeLimit::Stated(seconds));
        }
        Ok(TimeLimit::Derived { plan, package, submissions, known: Mutex::new(None) })
    }

    /// The limit if that is known, or else the least that it can be.
    pub fn at_least(&self) -> f64 {
        match self {
            TimeLimit::Stated(seconds) => *seconds,
            TimeLimit::Derived { plan, package, known, .. } => {
                known.lock().unwrap().unwrap_or(package.time_resolution.min(plan.problem.settings.seconds))
            }
        }
    }

    pub fn exactly(&self) -> Result<f64> {
        let TimeLimit::Derived { plan, package, submissions, known } = self else {
            return Ok(self.at_least());
        };
        let mut known = known.lock().unwrap();
        if let Some(seconds) = *known {
            return Ok(seconds);
        }
        console::note("timing the package's submissions, to derive its time limit");
        let package_run = PackageRun::new(plan, package)?;
        let mut runs = package_run.build(&submissions.iter().filter(|one| can_bound(one)).collect_vec())?;
        Ok(*known.insert(derive(&package_run, submissions, &mut runs)?))
    }
}

/// Times the `runs`, says what limit follows, and keeps that in the cache if every one could be timed.
pub fn derive(
    package_run: &PackageRun,
    submissions: &[Submission],
    runs: &mut [SubmissionRun],
) -> Result<f64> {
    let PackageRun { problem, package, .. } = package_run;
    let stored = Stored::open(problem, package, submissions)?;
    let mut times = Vec::new();
    // A build or a run may be killed for a reason that is gone by the next run, such as a lack of memory.
    let mut is_complete = true;
    for run in runs.iter_mut().filter(|run| can_bound(run.submission)) {
        let submission = run.submission;
        let bounds_time =
            |case: &str| submission.expectations.iter().any(|one| one.bounds_time && one.covers(case));
        let is_violation =
            |result: &CaseResult| submission.forbidding(&result.case_name, result.verdict).is_some();
        package_run.judge(run, MOST_SECONDS, bounds_time, is_violation)?;
        is_complete &=
            matches!(run.program, BuildState::Ready(_)) && !run.results().any(|result| result.was_killed);
        if run.violation().is_none() {
            times.extend(
                run.results().map(|result| (result.seconds, &submission.name, result.case_name.clone())),
            );
        }
    }
    let Some((slowest, name, case_name)) = times.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return Ok(fall_back(problem));
    };
    let multiplier = package.time_multiplier;
    let seconds = rounded_up(slowest * multiplier, package.time_resolution);
    let reason = format!(
        "the time limit is {seconds} s: {multiplier} times the {slowest:.3} s of {name} on {case_name}, rounded up"
    );
    console::note(&reason);
    if is_complete {
        stored.save(seconds, &reason)?;
    }
    Ok(seconds)
}

fn rounded_up(seconds: f64, resolution: f64) -> f64 {
    // Without this rounding, three steps of 0.1 would print as 0.30000000000000004.
    ((seconds / resolution).ceil().max(1.0) * resolution * 1e9).round() / 1e9
}

/// Says that the problem's own limit stands, and returns it.
fn fall_back(problem: &Problem) -> f64 {
    let seconds = problem.settings.seconds;
    console::note(&format!(
        "the time limit is {seconds} s, as no accepted submission runs here (--time-limit)"
    ));
    seconds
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
    fn open(problem: &Problem, package: &Package, submissions: &[Submission]) -> Result<Stored> {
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
        let context =
            digest((commands, &paths, format!("{:?}", (&problem.settings, &problem.options.helpers))));
        let mut fingerprint = Fingerprint::default();
        fingerprint.add(By::Status, paths);
        Ok(Stored { entry: problem.env.cache.entry(CacheKind::Limits, root)?, fingerprint, context })
    }

    fn load(&self) -> Option<(f64, String)> {
        if !Fingerprint::is_fresh(&self.entry.path, &self.context) {
            return None;
        }
        let text = fs::read_to_string(self.entry.path.join("limit")).ok()?;
        let (seconds, reason) = text.split_once('\n')?;
        Some((seconds.parse().ok()?, reason.into()))
    }

    fn save(&self, seconds: f64, reason: &str) -> Result<()> {
        let file = self.entry.path.join("limit");
        fs::write(&file, format!("{seconds}\n{reason}")).with_context(unusable(&file))?;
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
