//! Judges a package's own submissions against what it promises for them.

use crate::faults::Faults;
use crate::submissions::{BuildState, CaseResult, PackageRun, SubmissionRun};
use crate::time_limit;
use anyhow::{Context, Result, ensure};
use judge::verdict::Verdict;
use std::collections::HashSet;
use support::console::{self, printable};
use workspace::problem::package::submissions::{Expectation, Submission};
use workspace::problem::plan::Plan;
use workspace::problem::request::Request;
use workspace::problem::selection::Selection;

/// Returns whether every submission that runs here keeps its promise.
pub fn run(request: &Request, plan: &Plan, faults: &mut Faults) -> Result<bool> {
    let package = plan.package.as_ref().context("expected --package DIR")?;
    let submissions = package.submissions()?;
    let shown = package.folder.display();
    ensure!(!submissions.is_empty(), "{shown} has no submissions; to judge a solution, name it after --");
    let bench = PackageRun::new(plan, package)?;
    ensure!(!bench.cases.is_empty(), Selection::find(plan, request)?.0.lacks_cases());
    package.summary(&bench.settings, plan.derives_time)?.iter().for_each(|line| console::note(line));

    let mut entries = bench.build(&submissions);
    let seconds = match plan.derives_time {
        true => time_limit::derive(&bench, &submissions, &mut entries)?,
        false => plan.settings.seconds,
    };
    let mut kept = 0;
    let mut broken = 0;
    let mut skipped = 0;
    let mut not_run = 0;
    for mut entry in entries {
        let name = printable(&entry.submission.name);
        if plan.fail_fast && broken > 0 {
            not_run += 1;
        } else if let BuildState::Skipped(reason) = &entry.program {
            skipped += 1;
            console::print(&format!("skipped {name:48} {reason}\n"))?;
        } else if let Some((has_kept, line)) = faults.ok_or_record(verify(&bench, &mut entry, seconds)) {
            *(if has_kept { &mut kept } else { &mut broken }) += 1;
            console::print(&format!("{:7} {name:48} {line}\n", if has_kept { "kept" } else { "BROKEN" }))?;
        }
    }
    let more = [(skipped, "skipped"), (not_run, "not run")].into_iter().filter(|(count, _)| *count > 0);
    let more: String = more.map(|(count, label)| format!(", {count} {label}")).collect();
    console::print(&format!("{kept} kept their promise, {broken} broke it{more}\n"))?;
    ensure!(skipped < submissions.len(), "none of the submissions of {shown} can run here");
    Ok(broken == 0)
}

/// Whether it keeps its promises, and the rest of its line: its verdict, and its slowest case.
fn verify(bench: &PackageRun, entry: &mut SubmissionRun, seconds: f64) -> Result<(bool, String)> {
    if let BuildState::Failed(error) = &entry.program {
        return Ok((false, format!("{error:#}")));
    }
    // A run that was timed to derive the limit stands.
    for run in entry.runs.iter_mut().flatten().filter(|run| run.seconds > seconds) {
        run.verdict = Verdict::TLE;
    }
    let mut pending = Pending::new(bench, entry.submission);
    bench.run(entry, seconds, |_| true, |case, run| pending.is_settled_by(case, run))?;

    let breach = bench.breach(entry);
    let failure = bench.runs(entry).find(|(_, run)| run.verdict != Verdict::AC);
    let expectations = &entry.submission.expectations;
    let telling =
        bench.runs(entry).find(|(case, run)| expectations.iter().any(|one| one.requires(case, run.verdict)));
    let shown = breach
        .map(|(_, case, run)| (case, run))
        .or(telling)
        .filter(|(_, run)| run.verdict != Verdict::AC)
        .or(failure);
    let verdict = shown.map_or(Verdict::AC, |(_, run)| run.verdict);
    let (slowest, run) =
        bench.runs(entry).max_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds)).context("no case was run")?;
    let mut line = format!("{:3} {:7.3} s on {slowest}", format!("{verdict:?}"), run.seconds);
    if let Some((case, _)) = shown.filter(|(case, _)| *case != slowest) {
        line += &format!("; {verdict:?} on {case}");
    }
    let broken = breach.map(|(expectation, ..)| expectation).or(pending.unmet());
    line.extend(broken.map(|expectation| format!("; it promises {expectation}")));
    Ok((broken.is_none(), line))
}

/// What may still change whether a submission keeps its promises.
struct Pending<'a> {
    submission: &'a Submission,
    is_legacy: bool,
    /// The promises whose required verdict has not come, and those whose message has not.
    verdicts: Vec<&'a Expectation>,
    messages: Vec<&'a Expectation>,
    /// The cases that could break a promise, and have not been run.
    risks: HashSet<&'a str>,
}

impl<'a> Pending<'a> {
    fn new(bench: &'a PackageRun, submission: &'a Submission) -> Pending<'a> {
        let expectations = || submission.expectations.iter();
        let is_risk = |case: &&str| {
            expectations().any(|expectation| expectation.covers(case) && !expectation.permits_all())
        };
        Pending {
            submission,
            is_legacy: bench.package.is_legacy,
            verdicts: expectations().filter(|expectation| !expectation.required.is_empty()).collect(),
            messages: expectations().filter(|expectation| expectation.message.is_some()).collect(),
            risks: bench.cases.iter().map(|(case, _)| &**case).filter(is_risk).collect(),
        }
    }

    /// Takes in a run. Returns whether no further one can change the outcome.
    fn is_settled_by(&mut self, case: &str, run: &CaseResult) -> bool {
        let is_said =
            |expectation: &Expectation| expectation.message.iter().all(|text| run.message.contains(text));
        self.verdicts.retain(|expectation| !expectation.requires(case, run.verdict));
        self.messages.retain(|expectation| !(expectation.covers(case) && is_said(expectation)));
        self.risks.remove(case);
        // The legacy format judges up to the first failure, so nothing waits for a slow one to crash later.
        if self.is_legacy && run.verdict == Verdict::TLE {
            self.risks.clear();
        }
        self.submission.forbidding(case, run.verdict).is_some()
            || self.unmet().is_none() && self.risks.is_empty()
    }

    fn unmet(&self) -> Option<&'a Expectation> {
        self.verdicts.first().or(self.messages.first()).copied()
    }
}
