//! Judges a solution on stored cases.

use crate::faults::Faults;
use crate::time_limit::TimeLimit;
use anyhow::{Result, bail};
use judge::cases::Case;
use judge::process::{pool, runner::Runner};
use judge::report;
use judge::verdict::{Judge, Verdict};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use support::console;
use workspace::launch::invocation::Invocation;
use workspace::problem::package;
use workspace::problem::plan::Plan;
use workspace::problem::request::Request;
use workspace::problem::selection::Selection;

/// One problem's part of the work.
struct ProblemRun<'a> {
    plan: &'a Plan,
    judge: Judge,
    selection: Selection<'a>,
    cases: Vec<Case>,
    time_limit: Option<TimeLimit<'a>>,
    has_failed: AtomicBool,
    /// Whether a fault has ended it.
    is_dropped: AtomicBool,
}

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    not_run: usize,
}

/// Returns whether every case passed.
pub fn run(invocation: &Invocation, request: &Request, plans: &[Plan], faults: &mut Faults) -> Result<bool> {
    let mut shares = Vec::new();
    let mut notes = Vec::new();
    for plan in plans {
        let Some(judge) = faults.ok_or_record(plan.build()) else { continue };
        let Some((selection, found)) = faults.ok_or_record(Selection::find(plan, request)) else { continue };
        notes.extend(found.notes);
        if let Some(package) = plan.package.as_ref().filter(|_| !found.cases.is_empty()) {
            package.summary(&judge.settings, plan.derives_time)?.iter().for_each(|line| console::note(line));
        }
        if !found.cases.is_empty() {
            let time_limit = TimeLimit::of(plan)?;
            let [has_failed, is_dropped] = Default::default();
            shares.push(ProblemRun {
                plan,
                judge,
                selection,
                cases: found.cases,
                time_limit,
                has_failed,
                is_dropped,
            });
        } else if plan.is_named() {
            notes.iter().for_each(|note| console::note(note));
            bail!(selection.lacks_cases());
        } else {
            notes.push(selection.lacks_cases());
        }
    }
    if shares.is_empty() && faults.is_empty() {
        faults.add(anyhow::Error::msg(notes.pop().unwrap_or("there are no problems to judge".into())));
    }

    let mut tally = Tally::default();
    for alike in shares.chunk_by(|a, b| a.plan.jobs == b.plan.jobs) {
        judge_together(invocation, alike, request, &mut tally, faults)?;
    }
    let has_ignored_package = request.package.is_none() && !request.options.helper_decides();
    notes.extend(
        request.cases.as_deref().filter(|_| tally.failed > 0 && has_ignored_package).and_then(package::hint),
    );
    // Here, after however long a report, they will be seen.
    notes.iter().for_each(|note| console::note(note));
    if shares.iter().any(|share| !share.is_dropped.load(Relaxed)) {
        let rest = if tally.not_run > 0 { format!(", {} not run", tally.not_run) } else { String::new() };
        console::print(&format!("{} passed, {} failed{rest}\n", tally.passed, tally.failed))?;
    }
    Ok(tally.failed == 0)
}

/// Judges problems that have the same `--jobs`, and prints the report.
fn judge_together(
    invocation: &Invocation,
    shares: &[ProblemRun],
    request: &Request,
    tally: &mut Tally,
    faults: &mut Faults,
) -> Result<()> {
    let tasks: Vec<_> =
        shares.iter().flat_map(|share| share.cases.iter().map(move |case| (share, case))).collect();
    // In a problem's `options`, --fail-fast stops that problem alone.
    let has_any_failed = AtomicBool::new(tally.failed > 0);
    let work = |runner: &Runner, index: usize| {
        let (share, case) = tasks[index];
        let has_failed = if request.options.fail_fast { &has_any_failed } else { &share.has_failed };
        if share.is_dropped.load(Relaxed) || share.plan.fail_fast && has_failed.load(Relaxed) {
            return Ok(None);
        }
        let result = share.judge(invocation, request, runner, case);
        has_failed.fetch_or(matches!(result, Ok((Some(verdict), _)) if verdict != Verdict::AC), Relaxed);
        Ok(Some(result))
    };
    let take = |index: usize, result: Option<Result<(Option<Verdict>, String)>>| {
        let is_dropped = &tasks[index].0.is_dropped;
        let Some(result) = result.filter(|_| !is_dropped.load(Relaxed)) else {
            tally.not_run += usize::from(!is_dropped.load(Relaxed));
            return Ok(ControlFlow::Continue(()));
        };
        let Some((verdict, lines)) = faults.ok_or_record(result) else {
            is_dropped.store(true, Relaxed);
            let is_the_last = tasks[tasks.len() - 1].0.is_dropped.load(Relaxed);
            return Ok(if is_the_last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) });
        };
        match verdict {
            Some(Verdict::AC) => tally.passed += 1,
            Some(_) => tally.failed += 1,
            None => {}
        }
        console::print(&lines).map(ControlFlow::Continue)
    };
    pool::in_order(shares[0].plan.jobs, tasks.len(), work, take).map(drop)
}

impl ProblemRun<'_> {
    /// The verdict, if the case can have one, and its lines in the report.
    fn judge(
        &self,
        invocation: &Invocation,
        request: &Request,
        runner: &Runner,
        case: &Case,
    ) -> Result<(Option<Verdict>, String)> {
        let name = self.selection.name(case);
        let mut judge = self.selection.judge_for(self.judge.clone(), case)?;
        let occasion = format!(" on {name}");
        judge.settings.seconds = self.time_limit.as_ref().map_or(judge.settings.seconds, TimeLimit::at_least);
        let mut judgement = judge.judge(runner, case, &occasion)?;
        if let Some(limit) = self.time_limit.as_ref().filter(|_| judgement.verdict == Verdict::TLE)
            && limit.exactly()? > judge.settings.seconds
        {
            judge.settings.seconds = limit.exactly()?;
            judgement = judge.judge(runner, case, &occasion)?;
        }
        // Only --show lets in a case that nothing can judge.
        let counts = case.expected.is_some() || judge.settings.helper_decides();
        let verdict = counts.then_some(judgement.verdict);
        let mut lines = match request.show {
            true => report::in_full(&name, verdict, &judgement, case),
            false => report::in_brief(&name, &judgement, Some((case, judge.settings.rules))),
        };
        if verdict.is_some_and(|verdict| verdict != Verdict::AC) {
            lines += &invocation.rerun(&self.selection.arguments(case), request);
        }
        Ok((verdict, lines))
    }
}
