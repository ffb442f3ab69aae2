//! Builds a package's own submissions, and runs them until it is certain whether they meet their expectations.

use anyhow::{Result, ensure};
use builder::languages;
use builder::program::Program;
use itertools::Itertools;
use judge::cases::Case;
use judge::process::command::Runnable;
use judge::process::wire::Exit;
use judge::process::{pool, runner::Runner};
use judge::verdict::role::Helpers;
use judge::verdict::settings::Settings;
use judge::verdict::{Programs, Verdict, judge_case};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::thread;
use support::console;
use workspace::problem::load::Problem;
use workspace::problem::package::Package;
use workspace::problem::package::submissions::{Expectation, Submission};
use workspace::problem::plan::Plan;

/// A package's cases, with their names, and how they are judged.
pub struct PackageRun<'a> {
    pub problem: &'a Problem,
    pub package: &'a Package,
    pub cases: Vec<(String, Case)>,
    helpers: Helpers<Runnable>,
}

pub struct SubmissionRun<'a> {
    pub submission: &'a Submission,
    pub program: BuildState,
    /// For each case, its result if it has been run.
    pub results: Vec<Option<CaseResult>>,
}

pub enum BuildState {
    Ready(Runnable),
    /// It cannot run here, for this reason.
    Skipped(String),
    Failed(anyhow::Error),
}

#[derive(Clone)]
pub struct CaseResult {
    pub case_name: String,
    pub verdict: Verdict,
    pub seconds: f64,
    /// Whether a signal or a limit ended it.
    pub was_killed: bool,
    /// What the validator said.
    pub message: String,
}

impl<'a> PackageRun<'a> {
    pub fn new(plan: &'a Plan, package: &'a Package) -> Result<PackageRun<'a>> {
        let cases = package.cases(None)?;
        if let Some(case) = cases.iter().find(|case| case.expected.is_none()) {
            ensure!(plan.helpers.decide(), "{} has no expected output (NAME.ans)", case.input.display());
        }
        let cases = cases.into_iter().map(|case| (case.name(&package.data()), case)).collect();
        Ok(PackageRun { problem: &plan.problem, package, cases, helpers: plan.build_helpers()? })
    }

    /// Builds them on every core, before any is timed.
    pub fn build<'s>(&self, submissions: &[&'s Submission]) -> Result<Vec<SubmissionRun<'s>>> {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let mut runs = Vec::new();
        let build = |_: &Runner, index: usize| Ok(self.build_one(submissions[index]));
        pool::in_order(cores, submissions.len(), build, |index, program| {
            runs.push(SubmissionRun {
                submission: submissions[index],
                program,
                results: vec![None; self.cases.len()],
            });
            Ok(ControlFlow::<()>::Continue(()))
        })?;
        Ok(runs)
    }

    fn build_one(&self, submission: &Submission) -> BuildState {
        let source = match &submission.source {
            _ if submission.expectations.is_empty() => {
                return BuildState::Skipped("its folder promises nothing".into());
            }
            Err(error) => return BuildState::Skipped(format!("{error:#}")),
            Ok(None) => return BuildState::Skipped(format!("its language is not in {}", languages::FILE)),
            Ok(Some(source)) => source,
        };
        if let Some(program) = source.missing_program() {
            return BuildState::Skipped(format!("{program} is not installed"));
        }
        match Program::from(source.clone()).build(&self.problem.env, self.problem.settings.limits(0)) {
            Ok(runnable) => BuildState::Ready(runnable),
            Err(error) => BuildState::Failed(error),
        }
    }

    /// Runs a submission on each case that `is_wanted`, and that it has not had. `is_enough` sees each result
    /// once, the earlier ones too, and says whether no more are needed.
    pub fn judge(
        &self,
        run: &mut SubmissionRun,
        seconds: f64,
        is_wanted: impl Fn(&str) -> bool,
        mut is_enough: impl FnMut(&CaseResult) -> bool,
    ) -> Result<()> {
        let BuildState::Ready(solution) = &run.program else { return Ok(()) };
        if run.results().any(&mut is_enough) {
            return Ok(());
        }
        let programs = Programs::new(solution.clone(), self.helpers.clone());
        let is_due = |&index: &usize| run.results[index].is_none() && is_wanted(&self.cases[index].0);
        let due = (0..self.cases.len()).filter(is_due).collect_vec();
        let name = &run.submission.name;

        let work = |runner: &Runner, task: usize| {
            let (case_name, case) = &self.cases[due[task]];
            console::progress(&format!("running {name} on {case_name}"));
            let mut settings = Settings { seconds, ..self.problem.settings.clone() };
            self.package.adjust(&mut settings, case, self.helpers.decide())?;
            let judgement =
                judge_case(runner, &programs, &settings, case, &format!("{case_name} of {name}"))?;
            Ok(CaseResult {
                case_name: case_name.clone(),
                verdict: judgement.verdict,
                seconds: judgement.solution.stats.seconds,
                was_killed: !matches!(judgement.solution.exit(), Exit::Status(_) | Exit::CutShort),
                message: judgement.messages.iter().map(|(_, text)| String::from_utf8_lossy(text)).join(""),
            })
        };
        pool::in_order(self.problem.options.jobs(), due.len(), work, |task, result| {
            let result = run.results[due[task]].insert(result);
            Ok(if is_enough(result) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(())
    }
}

impl SubmissionRun<'_> {
    pub fn results(&self) -> impl Iterator<Item = &CaseResult> {
        self.results.iter().flatten()
    }

    /// The first result whose verdict an expectation does not permit, with that expectation.
    pub fn violation(&self) -> Option<(&Expectation, &CaseResult)> {
        self.results()
            .find_map(|result| Some((self.submission.forbidding(&result.case_name, result.verdict)?, result)))
    }
}
