//! Has the problem's reference answer an input that has no expected file.

use anyhow::{Result, bail};
use judge::cases::Case;
use judge::process::command::Runnable;
use judge::process::runner::Runner;
use judge::process::wire::{Exit, Limits};
use judge::verdict::helper_error;
use judge::verdict::role::{Helpers, Role};
use judge::verdict::settings::Settings;
use stress::reference;
use workspace::problem::load::Problem;

pub struct Reference<'a> {
    program: Runnable,
    settings: &'a Settings,
}

impl<'a> Reference<'a> {
    /// Builds the problem's reference, if it has one, and tries it on the samples with the `judging` helpers.
    pub fn of(problem: &'a Problem, judging: &Helpers<Runnable>) -> Result<Option<Reference<'a>>> {
        let settings = &problem.settings;
        let Some(program) = problem.helper(Role::Reference)? else { return Ok(None) };
        let reference = problem.build_helper(Role::Reference, &program)?;
        let mut helpers = judging.clone();
        helpers.0.insert(Role::Reference, reference.clone());
        reference::ensure_passes_samples(&helpers, settings, problem.samples()?)?;
        Ok(Some(Reference { program: reference, settings }))
    }

    /// The same input, with an expected file in the runner's scratch folder.
    pub fn complete(&self, runner: &Runner, case: &Case, case_name: &str, limits: Limits) -> Result<Case> {
        let outcome = reference::run(runner, &self.program, self.settings, &case.input, limits)?;
        if outcome.exit() != Exit::Status(0) {
            bail!(helper_error::failure(Role::Reference, &outcome, limits, case_name));
        }
        Ok(Case { input: case.input.clone(), expected: Some(runner.file("expected", &outcome.output)?) })
    }
}
