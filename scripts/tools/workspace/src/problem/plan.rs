//! The programs that one job on a problem needs, and building them.

use super::load::Problem;
use anyhow::{Context, Result, ensure};
use builder::cargo::CargoTarget;
use builder::program::Program;
use judge::process::command::Runnable;
use judge::verdict::role::{Helpers, Role};
use judge::verdict::{FileVersion, LazyRunnable, Programs};
use std::iter::successors;
use std::sync::LazyLock;

pub struct Plan {
    pub problem: Problem,
    /// `None` if the job needs none.
    pub solution: Option<Program>,
    pub helpers: Helpers<Program>,
}

impl Plan {
    /// The problem's solution, and those of its helpers that have one of the `roles`.
    pub fn new(problem: Problem, roles: &[Role]) -> Result<Plan> {
        let plan = Plan::without_solution(problem, roles)?;
        Ok(Plan { solution: Some(plan.problem.solution()?), ..plan })
    }

    pub fn without_solution(problem: Problem, roles: &[Role]) -> Result<Plan> {
        let mut helpers = Helpers::default();
        for &role in roles {
            if let Some(helper) = problem.helper(role)? {
                helpers.0.insert(role, helper);
            }
        }
        Ok(Plan { problem, solution: None, helpers })
    }

    /// Those of its programs that Cargo builds.
    pub fn crates(&self) -> impl Iterator<Item = &CargoTarget> {
        self.solution.iter().chain(self.helpers.0.values()).filter_map(Program::as_crate)
    }

    pub fn build(&self) -> Result<Programs> {
        let solution = self.solution.as_ref().context("there is no solution to judge")?;
        let Problem { settings, env, .. } = &self.problem;
        let lighter = successors(solution.with_fewer_checks(), Program::with_fewer_checks);
        Ok(Programs {
            solution: solution.build(env, settings.limits(0))?,
            with_fewer_checks: lighter.map(|program| self.build_later(program)).collect(),
            in_use: solution
                .files_in_use(&env.languages)
                .into_iter()
                .map(FileVersion::of)
                .collect::<Result<_>>()?,
            helpers: self.build_helpers()?,
        })
    }

    pub fn build_helpers(&self) -> Result<Helpers<Runnable>> {
        let Problem { settings, env, .. } = &self.problem;
        ensure!(
            !settings.files.are_named() || !self.helpers.has(Role::Interactor),
            "an interactor talks over the standard streams, so --input-file and --output-file cannot go with it"
        );
        let mut built = Helpers::default();
        for (&role, helper) in &self.helpers.0 {
            built.0.insert(role, helper.build(env, settings.helper_limits())?);
        }
        Ok(built)
    }

    fn build_later(&self, solution: Program) -> LazyRunnable {
        let env = self.problem.env.clone();
        let limits = self.problem.settings.limits(0);
        let build = move || solution.build(&env, limits).map_err(|error| format!("{error:#}"));
        LazyLock::new(Box::new(build))
    }

    /// The arguments that tell the problem's crate the format of `GROUP` or `GROUP/NAME`.
    pub fn format_arguments(&self, part: &str) -> Vec<String> {
        let format = self.problem.dir.as_ref().and_then(|dir| dir.format_of(part));
        match (format, &self.solution) {
            (Some(format), Some(Program::Crate { .. })) if self.problem.overrides.command.is_empty() => {
                vec!["--judge".into(), format.to_string_lossy().into()]
            }
            _ => Vec::new(),
        }
    }
}
