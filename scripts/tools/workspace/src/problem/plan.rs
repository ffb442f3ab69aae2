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
use support::files::is_blank;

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

    /// Fails if it is empty, as after `bundle.sh >main.cpp`.
    pub fn solution(&self) -> Result<&Program> {
        let solution = self.solution.as_ref().context("there is no solution")?;
        if let Program::Source { source, .. } = solution {
            ensure!(!is_blank(&source.path), "{} is empty", source.shown.display());
        }
        Ok(solution)
    }

    /// Whether the solution is the problem's crate, which alone knows the formats of other judges.
    pub fn knows_formats(&self) -> bool {
        let is_crate = self.solution.iter().filter_map(Program::as_crate).any(CargoTarget::is_main);
        is_crate && self.problem.overrides.command.is_empty()
    }

    /// Fails unless it has the helpers that make a case and say what is right.
    pub fn ensure_makes_cases(&self) -> Result<()> {
        ensure!(self.helpers.has(Role::Generator), self.problem.lacks(Role::Generator));
        self.ensure_knows_answers()
    }

    pub fn ensure_knows_answers(&self) -> Result<()> {
        ensure!(
            self.helpers.has(Role::Reference) || self.helpers.decide(),
            self.problem.lacks(Role::Reference)
        );
        Ok(())
    }

    /// Those of its programs that Cargo builds.
    pub fn crates(&self) -> impl Iterator<Item = &CargoTarget> {
        self.solution.iter().chain(self.helpers.0.values()).filter_map(Program::as_crate)
    }

    pub fn build(&self) -> Result<Programs> {
        let solution = self.solution()?;
        let env = &self.problem.env;
        let lighter = successors(solution.with_fewer_checks(), Program::with_fewer_checks);
        Ok(Programs {
            solution: self.build_solution()?,
            with_fewer_checks: lighter.map(|program| self.build_later(program)).collect(),
            in_use: solution
                .files_in_use(&env.languages)
                .into_iter()
                .map(FileVersion::of)
                .collect::<Result<_>>()?,
            helpers: self.build_helpers()?,
        })
    }

    pub fn build_solution(&self) -> Result<Runnable> {
        let problem = &self.problem;
        Ok(self
            .solution()?
            .build(&problem.env, problem.settings.limits(0))?
            .with_variables(problem.variables()))
    }

    pub fn build_helpers(&self) -> Result<Helpers<Runnable>> {
        let settings = &self.problem.settings;
        ensure!(
            !settings.files.are_named() || !self.helpers.has(Role::Interactor),
            "an interactor talks over the standard streams, so --input-file and --output-file cannot go with it"
        );
        let mut built = Helpers::default();
        for (&role, helper) in &self.helpers.0 {
            built.0.insert(role, self.problem.build_helper(role, helper)?);
        }
        Ok(built)
    }

    fn build_later(&self, solution: Program) -> LazyRunnable {
        let env = self.problem.env.clone();
        let limits = self.problem.settings.limits(0);
        let variables = self.problem.variables();
        let build = move || match solution.build(&env, limits) {
            Ok(runnable) => Ok(runnable.with_variables(variables)),
            Err(error) => Err(format!("{error:#}")),
        };
        LazyLock::new(Box::new(build))
    }

    /// The arguments that tell the problem's crate the format of `GROUP` or `GROUP/NAME`.
    pub fn format_arguments(&self, part: &str) -> Vec<String> {
        let format = self.problem.dir.as_ref().and_then(|dir| dir.format_of(part));
        match format {
            Some(format) if self.knows_formats() => {
                vec!["--judge".into(), format.to_string_lossy().into()]
            }
            _ => Vec::new(),
        }
    }
}
