//! Judges a solution on stored cases.

use crate::faults::Faults;
use crate::problems;
use crate::reference::Reference;
use crate::request::CheckRequest;
use crate::rerun::Rerun;
use crate::time_limit::TimeLimit;
use anyhow::{Result, bail};
use judge::cases::{Case, CaseSet};
use judge::process::{pool, runner::Runner};
use judge::report;
use judge::verdict::role::Role;
use judge::verdict::{Programs, Verdict, judge_case};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use support::console;
use workspace::launch::invocation::Invocation;
use workspace::problem::package;
use workspace::problem::plan::Plan;
use workspace::problem::selection::Selection;

/// One problem's part of the work.
struct ProblemRun<'a> {
    plan: &'a Plan,
    programs: Programs,
    selection: Selection<'a>,
    cases: Vec<Case>,
    /// For the cases that have no expected file.
    reference: Option<Reference<'a>>,
    time_limit: TimeLimit<'a>,
    has_failed: AtomicBool,
    /// Whether a fault has ended it.
    is_dropped: AtomicBool,
}

/// What has come of one case.
enum CaseReport {
    Passed(String),
    Failed(String),
    /// It was run for `--show`, and nothing says what its output should be.
    Shown(String),
    NotRun,
    Fault(anyhow::Error),
}

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    not_run: usize,
}

/// Returns whether every case passed.
pub fn run(invocation: &Invocation, request: &CheckRequest, faults: &mut Faults) -> Result<bool> {
    let loaded = problems::to_check(invocation, request)?;
    let plans =
        problems::prepare(loaded.into_iter().map(|problem| Plan::new(problem?, &Role::JUDGING)), faults)?;
    let mut notes = Vec::new();
    let runs = prepare_runs(&plans, request, &mut notes, faults)?;

    let rerun = Rerun::new(invocation, &request.overrides);
    let mut tally = Tally::default();
    for alike in runs.chunk_by(|a, b| a.jobs() == b.jobs()) {
        judge_together(alike, request, &rerun, &mut tally, faults)?;
    }
    if tally.failed > 0
        && let Some(hint) = ignored_package_hint(request)
    {
        notes.push(hint);
    }
    // Here, after however long a report, they will be seen.
    notes.iter().for_each(|note| console::note(note));
    if runs.iter().any(|run| !run.is_dropped.load(Relaxed)) {
        let rest = if tally.not_run > 0 { format!(", {} not run", tally.not_run) } else { String::new() };
        console::print(&format!("{} passed, {} failed{rest}\n", tally.passed, tally.failed))?;
    }
    Ok(tally.failed == 0)
}

/// Builds each plan and finds its cases. Adds to the `notes` what is skipped.
fn prepare_runs<'a>(
    plans: &'a [Plan],
    request: &'a CheckRequest,
    notes: &mut Vec<String>,
    faults: &mut Faults,
) -> Result<Vec<ProblemRun<'a>>> {
    let mut runs = Vec::new();
    for plan in plans {
        let prepared = ProblemRun::new(plan, request, notes, faults);
        let Some(run) = faults.ok_or_record(prepared) else { continue };
        if !run.cases.is_empty() {
            runs.push(run);
        } else if plan.problem.is_named() {
            notes.iter().for_each(|note| console::note(note));
            bail!(run.selection.lacks_cases());
        } else {
            notes.push(run.selection.lacks_cases());
        }
    }
    if runs.is_empty() && faults.is_empty() {
        faults.add(anyhow::Error::msg(notes.pop().unwrap_or("there are no problems to judge".into())));
    }
    Ok(runs)
}

/// If `--cases` names a package's cases, and they were judged without its rules: how to use those.
fn ignored_package_hint(request: &CheckRequest) -> Option<String> {
    let overrides = &request.overrides;
    if overrides.package.is_some() || overrides.options.helpers.decide() {
        return None;
    }
    package::hint(request.cases.as_ref()?)
}

/// Judges problems that have the same `--jobs`, and prints the report.
fn judge_together(
    runs: &[ProblemRun],
    request: &CheckRequest,
    rerun: &Rerun,
    tally: &mut Tally,
    faults: &mut Faults,
) -> Result<()> {
    let tasks: Vec<_> = runs.iter().flat_map(|run| run.cases.iter().map(move |case| (run, case))).collect();
    let has_any_failed = AtomicBool::new(tally.failed > 0);

    let work = |runner: &Runner, index: usize| {
        let (run, case) = tasks[index];
        // In a problem's `options`, --fail-fast stops that problem alone.
        let has_failed = if request.overrides.options.fail_fast { &has_any_failed } else { &run.has_failed };
        let is_stopped = run.plan.problem.options.fail_fast && has_failed.load(Relaxed);
        if is_stopped || run.is_dropped.load(Relaxed) {
            return Ok(CaseReport::NotRun);
        }
        let report = run.judge(runner, case, request.show, rerun).unwrap_or_else(CaseReport::Fault);
        if let CaseReport::Failed(_) = report {
            has_failed.store(true, Relaxed);
        }
        Ok(report)
    };

    let last_run = &runs[runs.len() - 1];
    let take = |index: usize, report: CaseReport| {
        let (run, _) = tasks[index];
        match report {
            _ if run.is_dropped.load(Relaxed) => {}
            CaseReport::Passed(lines) => {
                tally.passed += 1;
                console::print(&lines)?;
            }
            CaseReport::Failed(lines) => {
                tally.failed += 1;
                console::print(&lines)?;
            }
            CaseReport::Shown(lines) => console::print(&lines)?,
            CaseReport::NotRun => tally.not_run += 1,
            CaseReport::Fault(fault) => {
                faults.add(fault);
                run.is_dropped.store(true, Relaxed);
            }
        }
        Ok(if last_run.is_dropped.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    };
    pool::in_order(last_run.jobs(), tasks.len(), work, take)?;
    Ok(())
}

/// The problem's reference, if one of the `found` cases needs its answer. Fails if nothing could judge a case.
/// If the reference is at fault, its cases are skipped and the others are judged.
fn find_reference<'a>(
    plan: &'a Plan,
    programs: &Programs,
    selection: &Selection,
    found: &mut CaseSet,
    show: bool,
    faults: &mut Faults,
) -> Result<Option<Reference<'a>>> {
    let needs_answers = !show && !plan.helpers.decide();
    if needs_answers {
        found.skip(|case| case.expected.is_none() && case.is_notepads(), "it has no expected output");
    }
    let mut reference = None;
    if !plan.helpers.has(Role::Interactor) && found.cases.iter().any(|case| is_for_reference(selection, case))
    {
        match Reference::of(&plan.problem, &programs.helpers) {
            Ok(built) => reference = built,
            Err(fault) if !needs_answers => console::note(&format!("{fault:#}")),
            Err(fault) if found.cases.iter().all(|case| case.expected.is_none()) => return Err(fault),
            Err(fault) => {
                found.skip(
                    |case| case.expected.is_none(),
                    "it has no expected output, and the reference is at fault",
                );
                faults.add(fault);
            }
        }
    }
    let has_answer =
        |case: &&Case| case.expected.is_some() || reference.is_some() && is_for_reference(selection, case);
    if needs_answers && let Some(case) = found.cases.iter().find(|case| !has_answer(case)) {
        bail!("{}; to run it all the same, add --show", case.lacks_expected());
    }
    Ok(reference)
}

fn is_for_reference(selection: &Selection, case: &Case) -> bool {
    case.expected.is_none() && !selection.has_other_format(case)
}

impl<'a> ProblemRun<'a> {
    fn new(
        plan: &'a Plan,
        request: &'a CheckRequest,
        notes: &mut Vec<String>,
        faults: &mut Faults,
    ) -> Result<ProblemRun<'a>> {
        let problem = &plan.problem;
        let programs = plan.build()?;
        let selection = Selection::new(plan, request.cases.as_deref())?;
        let mut found = selection.cases()?;
        let reference = find_reference(plan, &programs, &selection, &mut found, request.show, faults)?;
        notes.extend(selection.notes(&found));
        let mut time_limit = TimeLimit::Stated(problem.settings.seconds);
        if let Some(package) = &problem.package
            && !found.cases.is_empty()
        {
            package.print_summary(&problem.settings, plan.helpers.decide(), problem.derives_time_limit());
            time_limit = TimeLimit::of(plan, package)?;
        }
        Ok(ProblemRun {
            plan,
            programs,
            selection,
            cases: found.cases,
            reference,
            time_limit,
            has_failed: AtomicBool::new(false),
            is_dropped: AtomicBool::new(false),
        })
    }

    fn jobs(&self) -> usize {
        self.plan.problem.options.jobs()
    }

    /// The case with the reference's answer, if it needs that.
    fn answered(&self, runner: &Runner, case: &Case, name: &str, show: bool) -> Result<Option<Case>> {
        let Some(reference) = &self.reference else { return Ok(None) };
        if !is_for_reference(&self.selection, case) {
            return Ok(None);
        }
        let settings = &self.plan.problem.settings;
        if !show && !self.plan.helpers.decide() {
            return reference.complete(runner, case, name, settings.helper_limits()).map(Some);
        }
        // An input that is too large for a brute force can still be shown, or go to a checker, and soon.
        let limits = settings.helper_limits().within(settings.seconds);
        Ok(reference
            .complete(runner, case, name, limits)
            .inspect_err(|error| console::note(&error.to_string()))
            .ok())
    }

    fn judge(&self, runner: &Runner, case: &Case, show: bool, rerun: &Rerun) -> Result<CaseReport> {
        let name = self.selection.name(case);
        let mut settings = self.selection.settings_for(case)?;
        let answered = self.answered(runner, case, &name, show)?;
        let case = answered.as_ref().unwrap_or(case);
        settings.seconds = self.time_limit.at_least();
        let mut judgement = judge_case(runner, &self.programs, &settings, case, &name)?;
        if judgement.verdict == Verdict::TLE && self.time_limit.exactly()? > settings.seconds {
            settings.seconds = self.time_limit.exactly()?;
            judgement = judge_case(runner, &self.programs, &settings, case, &name)?;
        }

        if case.expected.is_none() && !self.programs.helpers.decide() {
            return Ok(CaseReport::Shown(report::in_full(&name, None, &judgement, case)));
        }
        let mut lines = if show {
            report::in_full(&name, Some(judgement.verdict), &judgement, case)
        } else {
            report::in_brief(&name, &judgement, Some((case, settings.rules)))
        };
        if answered.is_some() {
            lines += "    judged by the reference, as it has no expected file\n";
        }
        if judgement.verdict == Verdict::AC {
            Ok(CaseReport::Passed(lines))
        } else {
            Ok(CaseReport::Failed(lines + &rerun.line(&self.selection.arguments(case))))
        }
    }
}
