//! Builds a package's own submissions, and runs them until what they promise is certain.

use anyhow::Result;
use itertools::Itertools;
use judge::cases::Case;
use judge::process::command::Runnable;
use judge::process::{pool, runner::Runner};
use judge::verdict::settings::Settings;
use judge::verdict::{Judge, Verdict};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use support::console;
use workspace::build::program::Program;
use workspace::languages;
use workspace::problem::package::Package;
use workspace::problem::package::submissions::{Expectation, Submission};
use workspace::problem::plan::Plan;

/// A package's cases, with their names, and how they are judged.
pub struct PackageRun<'a> {
    pub plan: &'a Plan,
    pub package: &'a Package,
    pub cases: Vec<(String, Case)>,
    pub settings: Settings,
}

pub struct SubmissionRun<'a> {
    pub submission: &'a Submission,
    pub program: BuildState,
    /// For each case, its run if it has had one.
    pub runs: Vec<Option<CaseResult>>,
}

pub enum BuildState {
    Ready(Runnable),
    /// It cannot run here, for this reason.
    Skipped(String),
    Failed(anyhow::Error),
}

#[derive(Clone)]
pub struct CaseResult {
    pub verdict: Verdict,
    pub seconds: f64,
    /// What the validator said.
    pub message: String,
}

impl<'a> PackageRun<'a> {
    pub fn new(plan: &'a Plan, package: &'a Package) -> Result<PackageRun<'a>> {
        let cases = package.cases(None, plan.helper_decides())?;
        let cases = cases.into_iter().map(|case| (case.name(&package.data()), case)).collect();
        Ok(PackageRun { plan, package, cases, settings: plan.build_helpers()? })
    }

    /// Builds them on every core, before any is timed.
    pub fn build<'e>(&self, submissions: impl IntoIterator<Item = &'e Submission>) -> Vec<SubmissionRun<'e>> {
        let queue = Mutex::new(submissions.into_iter().enumerate().collect_vec().into_iter());
        let next = || queue.lock().ok()?.next();
        let work = || {
            let build = |(index, submission)| {
                (
                    index,
                    SubmissionRun {
                        submission,
                        program: self.build_one(submission),
                        runs: vec![None; self.cases.len()],
                    },
                )
            };
            std::iter::from_fn(next).map(build).collect_vec()
        };
        let built = thread::scope(|scope| {
            let cores = thread::available_parallelism().map_or(1, NonZero::get);
            let threads = (0..cores).map(|_| scope.spawn(work)).collect_vec();
            threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect_vec()
        });
        built.into_iter().sorted_by_key(|(index, _)| *index).map(|(_, entry)| entry).collect()
    }

    fn build_one(&self, submission: &Submission) -> BuildState {
        match &submission.source {
            _ if submission.expectations.is_empty() => {
                BuildState::Skipped("its folder promises nothing".into())
            }
            Err(error) => BuildState::Skipped(format!("{error:#}")),
            Ok(None) => BuildState::Skipped(format!("its language is not in {}", languages::FILE)),
            Ok(Some(source)) => match source.missing_program() {
                Some(program) => BuildState::Skipped(format!("{program} is not installed")),
                None => Program::from(source.clone())
                    .build(&self.plan.cache, self.settings.limits(0))
                    .map_or_else(BuildState::Failed, BuildState::Ready),
            },
        }
    }

    /// Runs it on each `wanted` case that it has not had. `is_last` sees each run once, the earlier ones too,
    /// and says whether no more are needed.
    pub fn run(
        &self,
        entry: &mut SubmissionRun,
        seconds: f64,
        wanted: impl Fn(&str) -> bool,
        mut is_last: impl FnMut(&str, &CaseResult) -> bool + Send,
    ) -> Result<()> {
        let (BuildState::Ready(command), name) = (&entry.program, &entry.submission.name) else {
            return Ok(());
        };
        let solution = command.clone();
        let judge =
            Judge { solution, unsanitized: None, settings: Settings { seconds, ..self.settings.clone() } };
        let due =
            self.cases.iter().zip(&entry.runs).positions(|((name, _), run)| run.is_none() && wanted(name));
        let due = due.collect_vec();
        let is_done = AtomicBool::new(self.runs(entry).any(|(case, run)| is_last(case, run)));
        let shared = Mutex::new((&mut entry.runs, is_last));
        let work = |runner: &Runner, task: usize| {
            if is_done.load(Relaxed) {
                return Ok(ControlFlow::Break(()));
            }
            let (case_name, case) = &self.cases[due[task]];
            let mut judge = judge.clone();
            console::progress(&format!("running {name} on {case_name}"));
            self.package.adjust(&mut judge.settings, case)?;
            let judgement = judge.judge(runner, case, &format!(" on {case_name} of {name}"))?;
            let message = judgement.messages.iter().map(|(_, text)| String::from_utf8_lossy(text)).join("");
            let run =
                CaseResult { verdict: judgement.verdict, seconds: judgement.solution.stats.seconds, message };
            let (runs, is_last) = &mut *shared.lock().unwrap();
            is_done.fetch_or(is_last(case_name, &run), Relaxed);
            runs[due[task]] = Some(run);
            Ok(ControlFlow::Continue(()))
        };
        pool::in_order(self.plan.jobs, due.len(), work, |_, flow| Ok(flow)).map(drop)
    }

    /// The runs that it has had, each with the name of its case.
    pub fn runs<'r>(&'r self, entry: &'r SubmissionRun) -> impl Iterator<Item = (&'r str, &'r CaseResult)> {
        self.cases.iter().zip(&entry.runs).filter_map(|((name, _), run)| Some((&**name, run.as_ref()?)))
    }

    /// The first run whose verdict a promise does not permit.
    pub fn breach<'r>(
        &'r self,
        entry: &'r SubmissionRun,
    ) -> Option<(&'r Expectation, &'r str, &'r CaseResult)> {
        self.runs(entry)
            .find_map(|(case, run)| Some((entry.submission.forbidding(case, run.verdict)?, case, run)))
    }
}
