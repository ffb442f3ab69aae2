//! Looks for the first random input on which a solution fails.
//!
//! For speed, Python is forked and several jobs run at once. Neither may decide a verdict, so a failure is confirmed
//! without them.

use anyhow::Result;
use builder::freshness::{By, Fingerprint};
use builder::program::Program;
use judge::process::command::Folder;
use judge::process::wire::Start;
use judge::process::{pool, runner::Runner};
use judge::verdict::role::Role;
use judge::verdict::{Programs, Verdict};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::thread;
use stress::coverage::Coverage;
use stress::inputs::CaseGenerator;
use stress::shrink::Failure;
use support::console;
use support::files::entries;
use workspace::problem::plan::Plan;

const MOST_JOBS: usize = 8;

pub struct Search<'a> {
    plan: &'a Plan,
    programs: &'a Programs,
    generator: &'a CaseGenerator<'a>,
    pub coverage: Coverage,
    /// How many runs are done, a failing one included.
    pub done: usize,
    refusals: usize,
}

impl<'a> Search<'a> {
    pub fn new(plan: &'a Plan, programs: &'a Programs, generator: &'a CaseGenerator<'a>) -> Search<'a> {
        Search { plan, programs, generator, coverage: Coverage::default(), done: 0, refusals: 0 }
    }

    pub fn first_failure(&mut self) -> Result<Option<Failure>> {
        let found = self.find_and_confirm()?;
        // A problem's own validator may refuse on purpose, as draw-cards' does ties.
        if self.refusals > 0 && !matches!(self.plan.helpers.get(Role::Validator), Some(Program::Crate { .. }))
        {
            let refusals = self.refusals;
            console::note(&format!(
                "the validator refused {refusals} of the generated inputs; others were drawn"
            ));
        }
        Ok(found)
    }

    fn find_and_confirm(&mut self) -> Result<Option<Failure>> {
        let runs = self.generator.schedule.count;
        let mut jobs = self.plan.problem.options.jobs.unwrap_or(1);
        if self.plan.problem.options.jobs.is_none() && self.may_share_cores() {
            // The first run shows whether a helper writes files in the folder that all jobs would share.
            let shared_files = self.shared_files();
            if let Some(failure) = self.run_until(1, Start::Afresh, 1)? {
                return Ok(Some(failure));
            }
            if shared_files.changed().next().is_none() {
                jobs = thread::available_parallelism().map_or(1, NonZero::get).min(MOST_JOBS);
            }
        }
        let start = if self.programs.have_python() { Start::Forked } else { Start::Afresh };
        let Some(failure) = self.run_until(runs, start, jobs)? else { return Ok(None) };
        if start == Start::Afresh && jobs == 1 {
            return Ok(Some(failure));
        }

        let name = failure.origin.to_string();
        let settings = &self.plan.problem.settings;
        let runner = Runner::new()?;
        let pair = self.generator.with_answer(&runner, failure.pair.input, &name)?;
        let judgement = pair.judge(&runner, self.programs, settings, &name)?;
        if judgement.verdict != Verdict::AC {
            return Ok(Some(Failure { pair, judgement, ..failure }));
        }
        console::note(&format!(
            "warning: the solution may be flaky: on {name} it got {:?}, and then AC when started afresh and alone, \
             as it is from here on",
            failure.judgement.verdict
        ));
        self.run_until(runs, Start::Afresh, 1)
    }

    /// Goes on until a run fails, or `end` runs are done.
    fn run_until(&mut self, end: usize, start: Start, jobs: usize) -> Result<Option<Failure>> {
        let Search { programs, generator, .. } = *self;
        let attempt = |runner: &Runner, index| generator.make_and_judge(runner, index, programs);
        pool::on_runners(start, jobs, self.done..end, attempt, |_, (judgement, made)| {
            self.done += 1;
            console::progress(&format!("run {} of {}", self.done, generator.schedule.count));
            self.coverage.add(&made.pair);
            self.refusals += made.refused;
            if judgement.verdict == Verdict::AC {
                return Ok(ControlFlow::Continue(()));
            }
            Ok(ControlFlow::Break(Failure::generated(made, judgement)))
        })
    }

    /// Whether the solution and the reference have folders of their own, and no helper is a command that may do anything.
    fn may_share_cores(&self) -> bool {
        let mut programs = self.plan.solution.iter().chain(self.plan.helpers.0.values());
        let answerers = [Some(&self.programs.solution), self.programs.helpers.get(Role::Reference)];
        let has_named_files = self.plan.problem.settings.files.are_named();
        programs.all(Program::is_one_program)
            && answerers.iter().flatten().all(|program| has_named_files || program.folder == Folder::Empty)
    }

    /// Stamps the folders in which the other helpers run, and what is in those.
    fn shared_files(&self) -> Fingerprint {
        let helpers = self.programs.helpers.0.values().filter(|helper| helper.folder != Folder::Empty);
        let folders: Vec<PathBuf> = helpers.map(|helper| Path::new(".").join(helper.folder.path())).collect();
        let mut fingerprint = Fingerprint::default();
        fingerprint.add(By::Status, folders.iter().flat_map(|folder| entries(folder)));
        fingerprint.add(By::Status, folders);
        fingerprint
    }
}
