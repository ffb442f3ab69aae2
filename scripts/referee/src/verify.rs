//! Judges a package's own submissions against what it promises for them.

use crate::faults::Faults;
use crate::package_run::{BuildState, CaseResult, PackageRun, SubmissionRun};
use crate::{problems, time_limit};
use anyhow::{Context, Result, ensure};
use builder::source::BuildFailed;
use itertools::Itertools;
use judge::verdict::Verdict;
use judge::verdict::role::Role;
use std::collections::HashSet;
use support::console;
use support::text::printable;
use workspace::launch::invocation::Invocation;
use workspace::problem::overrides::Overrides;
use workspace::problem::package::submissions::{Expectation, Submission};
use workspace::problem::plan::Plan;
use workspace::problem::selection::Selection;

/// Returns whether every submission that runs here meets its expectations.
pub fn run(invocation: &Invocation, overrides: &Overrides, faults: &mut Faults) -> Result<bool> {
    let problem = problems::standalone(invocation, overrides)?;
    let plan = problems::prepare_one(Plan::without_solution(problem, &Role::JUDGING)?)?;
    let problem = &plan.problem;
    let package = problem.package.as_ref().context("expected --package DIR")?;
    let submissions = package.submissions()?;
    let shown = package.folder.display();
    ensure!(!submissions.is_empty(), "{shown} has no submissions; to judge a solution, name it after --");
    let package_run = PackageRun::new(&plan, package)?;
    ensure!(!package_run.cases.is_empty(), Selection::new(&plan, None)?.lacks_cases());
    package.print_summary(&problem.settings, plan.helpers.decide(), problem.derives_time_limit());

    let mut runs = package_run.build(&submissions.iter().collect_vec())?;
    let seconds = if problem.derives_time_limit() {
        time_limit::derive(&package_run, &submissions, &mut runs)?
    } else {
        problem.settings.seconds
    };
    let mut kept = 0;
    let mut broken = 0;
    let mut skipped = 0;
    let mut not_run = 0;
    for mut run in runs {
        let name = printable(&run.submission.name);
        if problem.options.fail_fast && broken > 0 {
            not_run += 1;
        } else if let BuildState::Skipped(reason) = &run.program {
            skipped += 1;
            console::print(&format!("skipped {name:48} {reason}\n"))?;
        } else if let Some((has_kept, line)) = faults.ok_or_record(verify(&package_run, &mut run, seconds)) {
            if has_kept {
                kept += 1;
                console::print(&format!("kept    {name:48} {line}\n"))?;
            } else {
                broken += 1;
                console::print(&format!("BROKEN  {name:48} {line}\n"))?;
            }
        }
    }

    let mut summary = format!("{kept} kept their promise, {broken} broke it");
    if skipped > 0 {
        summary += &format!(", {skipped} skipped");
    }
    if not_run > 0 {
        summary += &format!(", {not_run} not run");
    }
    console::print(&format!("{summary}\n"))?;
    ensure!(skipped < submissions.len(), "none of the submissions of {shown} can run here");
    Ok(broken == 0)
}

/// Whether it meets its expectations, and the rest of its line: its verdict, and its slowest case.
fn verify(package_run: &PackageRun, run: &mut SubmissionRun, seconds: f64) -> Result<(bool, String)> {
    if let BuildState::Failed(error) = &run.program {
        // A compiler that is killed, or a full disk, says nothing of the submission.
        ensure!(error.is::<BuildFailed>(), "{error:#}");
        return Ok((false, format!("{error:#}")));
    }
    // A case that was timed to derive the limit is not run again.
    for result in run.results.iter_mut().flatten().filter(|result| result.seconds > seconds) {
        result.verdict = Verdict::TLE;
    }
    let mut pending = Pending::new(package_run, run.submission);
    package_run.judge(run, seconds, |_| true, |result| pending.is_settled_by(result))?;

    let slowest = run.results().max_by(|a, b| a.seconds.total_cmp(&b.seconds)).context("no case was run")?;
    let failure = telling_failure(run);
    let verdict = failure.map_or(Verdict::AC, |result| result.verdict);
    let mut line = format!("{:3} {:7.3} s on {}", format!("{verdict:?}"), slowest.seconds, slowest.case_name);
    if let Some(failure) = failure.filter(|failure| failure.case_name != slowest.case_name) {
        line += &format!("; {verdict:?} on {}", failure.case_name);
    }
    let broken = run.violation().map(|(expectation, _)| expectation).or(pending.unmet());
    if let Some(expectation) = broken {
        line += &format!("; it promises {expectation}");
    }
    if let (Verdict::TLE, BuildState::Ready(program)) = (verdict, &run.program)
        && let Some(why) = program.why_slow
    {
        line += &format!("; {why}");
    }
    Ok((broken.is_none(), line))
}

/// The failure to show: one that is forbidden, or else one that is required, or else the first.
fn telling_failure<'a>(run: &'a SubmissionRun) -> Option<&'a CaseResult> {
    let is_failure = |result: &&CaseResult| result.verdict != Verdict::AC;
    let is_required = |result: &&CaseResult| {
        run.submission.expectations.iter().any(|one| one.requires(&result.case_name, result.verdict))
    };
    let forbidden = run.violation().map(|(_, result)| result);
    forbidden.or(run.results().find(is_required)).filter(is_failure).or(run.results().find(is_failure))
}

/// What may still change whether a submission meets its expectations.
struct Pending<'a> {
    submission: &'a Submission,
    is_legacy: bool,
    /// The expectations whose required verdict has not come, and those whose message has not.
    verdicts: Vec<&'a Expectation>,
    messages: Vec<&'a Expectation>,
    /// The cases that could violate an expectation, and have not been run.
    risks: HashSet<&'a str>,
}

impl<'a> Pending<'a> {
    fn new(package_run: &'a PackageRun, submission: &'a Submission) -> Pending<'a> {
        let expectations = || submission.expectations.iter();
        let is_risk = |case: &&str| {
            expectations().any(|expectation| expectation.covers(case) && !expectation.permits_all())
        };
        Pending {
            submission,
            is_legacy: package_run.package.is_legacy,
            verdicts: expectations().filter(|expectation| !expectation.required.is_empty()).collect(),
            messages: expectations().filter(|expectation| expectation.message.is_some()).collect(),
            risks: package_run.cases.iter().map(|(case, _)| &**case).filter(is_risk).collect(),
        }
    }

    /// Takes in a run. Returns whether no further one can change the outcome.
    fn is_settled_by(&mut self, run: &CaseResult) -> bool {
        let case = &*run.case_name;
        let is_said =
            |expectation: &Expectation| expectation.message.iter().all(|text| run.message.contains(text));
        self.verdicts.retain(|expectation| !expectation.requires(case, run.verdict));
        self.messages.retain(|expectation| !(expectation.covers(case) && is_said(expectation)));
        self.risks.remove(case);
        // The legacy format judges up to the first failure, so nothing waits for a slow one to crash later.
        if self.is_legacy && matches!(run.verdict, Verdict::TLE | Verdict::OLE) {
            self.risks.clear();
        }
        self.submission.forbidding(case, run.verdict).is_some()
            || self.unmet().is_none() && self.risks.is_empty()
    }

    fn unmet(&self) -> Option<&'a Expectation> {
        self.verdicts.first().or(self.messages.first()).copied()
    }
}
