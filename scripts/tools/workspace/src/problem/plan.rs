//! A request, with a problem's options and its package merged in: all that is needed to judge one problem.

use super::choosing::Selector;
use super::options::Options;
use super::package::{Package, programs};
use super::request::{Request, Verb};
use super::submissions::Submissions;
use crate::Workspace;
use crate::build::cache::Cache;
use crate::build::cargo::{CargoTarget, Target};
use crate::build::program::Program;
use crate::build::source::flags;
use crate::languages::Languages;
use anyhow::{Context, Result, ensure};
use judge::process::command::{Folder, Runnable};
use judge::verdict::protocol::Protocol;
use judge::verdict::role::Role;
use judge::verdict::settings::Settings;
use judge::verdict::{Judge, LazyRunnable};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use support::console;

/// Where a problem stands in the workspace.
pub struct ProblemDir {
    pub selector: Selector,
    /// The folder of every problem's cases.
    pub testcases: PathBuf,
    pub submissions: Submissions,
}

impl ProblemDir {
    /// The folder of this problem's cases.
    pub fn own_cases(&self) -> PathBuf {
        self.testcases.join(&self.selector.problem)
    }
}

pub struct Plan {
    /// `None` if the command line gave everything.
    pub home: Option<ProblemDir>,
    pub package: Option<Package>,
    /// Its helpers are filled in once they are built.
    pub settings: Settings,
    /// Whether the time limit is to come from the package's submissions. If none runs here, that in `settings` stands.
    pub derives_time: bool,
    pub fail_fast: bool,
    pub jobs: usize,
    /// How many inputs a stress run makes, and from which seed.
    pub runs: usize,
    pub seed: Option<String>,
    pub slowest: bool,
    /// `None` if cases are only generated.
    pub solution: Option<Program>,
    pub helpers: BTreeMap<Role, Program>,
    pub cache: Cache,
}

impl Plan {
    /// The plan for a command line that gives everything.
    pub fn alone(request: &Request, languages: &Languages, cache: Cache) -> Result<Plan> {
        let mut plan = Plan::new(request, &Options::default(), languages, cache)?;
        if !request.command.is_empty() {
            plan.set_solution(Program::of(Runnable::typed(&request.command), languages)?, request, None)?;
        }
        Ok(plan)
    }

    /// The command line overrides a package, and that overrides the options that are `stored`.
    fn new(request: &Request, stored: &Options, languages: &Languages, cache: Cache) -> Result<Plan> {
        let given = &request.options;
        let package = request.package.as_ref().map(|folder| Package::read(folder, languages)).transpose()?;
        let mut settings = Settings::default();
        stored.apply_to(&mut settings);
        if let Some(package) = &package {
            package.apply_to(&mut settings, stored.memory_limit)?;
        }
        given.apply_to(&mut settings);

        let mut helpers = BTreeMap::new();
        for role in needed_roles(request) {
            let in_options = stored.helpers.get(&role).filter(|_| package.is_none());
            if let Some(command) = given.helpers.get(&role).or(in_options) {
                let mut helper = Program::of(command.clone(), languages)?;
                // A helper may use the solution's libraries, but no other of its flags.
                if let Some(source) = helper.as_source().filter(|source| source.language.is_c_family()) {
                    source.flags =
                        flags::split(&[&stored.flags[..], &given.flags].concat(), &flags::SEARCH).0;
                }
                helpers.insert(role, helper);
            }
        }
        let validator = package.as_ref().and_then(|package| package.validator.clone());
        if let Some((role, source)) = validator.filter(|_| !given.helper_decides()) {
            settings.protocol = Protocol::Kattis;
            helpers.insert(role, source.into());
        }
        Ok(Plan {
            home: None,
            derives_time: package
                .as_ref()
                .is_some_and(|package| package.seconds.or(given.time_limit).is_none()),
            fail_fast: given.fail_fast || stored.fail_fast,
            package,
            solution: None,
            settings,
            jobs: given.jobs.or(stored.jobs).unwrap_or(1),
            runs: given.runs.or(stored.runs).unwrap_or(if request.slowest { 20 } else { 200 }),
            seed: given.seed.clone().or(stored.seed.clone()),
            slowest: request.slowest,
            helpers,
            cache,
        })
    }

    /// The plan for a problem of the workspace. Its folder supplies the programs that no option names.
    pub fn for_problem(workspace: &Workspace, selector: Selector, request: &Request) -> Result<Plan> {
        let name = &selector.problem;
        let stored = workspace.options(name)?;
        let mut plan = Plan::new(request, &stored, &workspace.languages, workspace.cache())?;
        let krate = CargoTarget::of_problem(workspace, name, plan.settings.debug);
        if krate.package != *name {
            let package = &krate.package;
            console::note_once(&format!(
                "problems/{name}/Cargo.toml says name = {package:?}; for plain Cargo's sake, make that {name:?}"
            ));
        }
        for role in needed_roles(request).filter(|_| request.package.is_none()) {
            if let Some(example) = workspace.example(name, &krate.package, role) {
                plan.helpers
                    .entry(role)
                    .or_insert(Program::Crate(krate.with(Target::Example(example)), Folder::Current));
            }
        }
        let own_file =
            || workspace.solution_file(name, request.options.solution.as_ref().or(stored.solution.as_ref()));
        if !request.command.is_empty() {
            let mut program = Program::of(Runnable::typed(&request.command), &workspace.languages)?;
            // The stored flags are meant for the language of the problem's own source.
            let has_flags = !stored.flags.is_empty() || !stored.debug_flags.is_empty();
            let own = has_flags.then(own_file).and_then(|file| file.ok().flatten());
            let suits = program.as_source().zip(own).is_none_or(|(source, own)| source.language.has(&own));
            plan.set_solution(program, request, suits.then_some(&stored))?;
        } else if request.verb != Verb::Generate {
            let program = match own_file()? {
                Some(file) => Program::of(Runnable::of_words([file]), &workspace.languages)?,
                None => Program::Crate(krate, Folder::Empty),
            };
            plan.set_solution(program, request, Some(&stored))?;
        }
        let submissions = Submissions::read(&workspace.folder(name))?;
        Ok(Plan {
            home: Some(ProblemDir { selector, testcases: workspace.testcases(), submissions }),
            ..plan
        })
    }

    /// The command line's flags follow those that are `stored`.
    fn set_solution(
        &mut self,
        mut program: Program,
        request: &Request,
        stored: Option<&Options>,
    ) -> Result<()> {
        let given = &request.options;
        if let Some(source) = program.as_source().filter(|_| self.package.is_some()) {
            programs::adapt(source, false);
        }
        match program.as_source().filter(|source| source.language.is_compiled()) {
            Some(source) => {
                for options in stored.into_iter().chain([given]) {
                    source.flags.extend_from_slice(&options.flags);
                    source.debug_flags.extend_from_slice(&options.debug_flags);
                }
            }
            None => ensure!(
                given.flags.is_empty() && given.debug_flags.is_empty(),
                "--flags and --debug-flags need a source file that is compiled"
            ),
        }
        self.solution = Some(program.into_solution(&self.settings)?);
        Ok(())
    }

    /// Those of its programs that Cargo builds.
    pub fn crates(&self) -> impl Iterator<Item = &CargoTarget> {
        self.solution.iter().chain(self.helpers.values()).filter_map(Program::as_crate)
    }

    pub fn build(&self) -> Result<Judge> {
        let solution = self.solution.as_ref().context("there is no solution to judge")?;
        let cache = self.cache.clone();
        let limits = self.settings.limits(0);
        let unsanitized = solution.without_sanitizer().map(|plain| -> Arc<LazyRunnable> {
            Arc::new(LazyLock::new(Box::new(move || {
                plain.build(&cache, limits).map_err(|error| format!("{error:#}"))
            })))
        });
        Ok(Judge {
            solution: solution.build(&self.cache, limits)?,
            unsanitized,
            settings: self.build_helpers()?,
        })
    }

    /// The settings, with the helpers in them.
    pub fn build_helpers(&self) -> Result<Settings> {
        let mut settings = self.settings.clone();
        ensure!(
            !settings.files.are_named() || !self.helpers.contains_key(&Role::Interactor),
            "an interactor talks over the standard streams, so --input-file and --output-file cannot go with it"
        );
        for (&role, helper) in &self.helpers {
            settings.helpers.insert(role, helper.build(&self.cache, settings.helper_limits())?);
        }
        Ok(settings)
    }

    pub fn helper_decides(&self) -> bool {
        self.helpers.keys().any(|role| role.judges())
    }

    pub fn name(&self) -> Option<&str> {
        self.home.as_ref().map(|home| &*home.selector.problem)
    }

    /// Whether the user asked for this very problem. Any other may be unfinished.
    pub fn is_named(&self) -> bool {
        self.home.as_ref().is_none_or(|home| home.selector.is_named)
    }

    /// The arguments that tell the problem's crate the format of `GROUP` or `GROUP/NAME`.
    pub fn format_arguments(&self, part: &str) -> Vec<String> {
        let group = part.split('/').next().unwrap_or_default();
        let format = self.home.as_ref().and_then(|home| home.submissions.first_with(group)?.format());
        match (format, &self.solution) {
            (Some(format), Some(Program::Crate(..))) => {
                vec!["--judge".into(), format.to_string_lossy().into()]
            }
            _ => Vec::new(),
        }
    }

    /// Says where to put a helper that is missing.
    pub fn lacks(&self, role: Role) -> String {
        match self.name() {
            Some(name) => format!("{name} has no {}; {}", role.name(), how_to_add(name, role)),
            None => format!("expected --{} CMD; see --help", role.name()),
        }
    }
}

fn needed_roles(request: &Request) -> impl Iterator<Item = Role> {
    Role::ALL.into_iter().filter(|role| match request.verb {
        Verb::Check => role.judges(),
        _ => !request.slowest || !matches!(role, Role::Reference | Role::Checker),
    })
}

/// Says where a helper of the problem `name` goes.
pub fn how_to_add(name: &str, role: Role) -> String {
    let role = role.name();
    format!("write problems/{name}/examples/{name}-{role}.rs, or put --{role} CMD in problems/{name}/options")
}

#[test]
fn the_defaults_are_the_manuals() {
    let manual =
        [include_str!("../../../../docs/judging.md"), include_str!("../../../../docs/stressing.md")].concat();
    let plan = Plan::alone(&Request::default(), &Languages::default(), Cache::in_home()).unwrap();
    let limits = plan.settings.limits(0);
    let helper = plan.settings.helper_limits();
    for (option, default) in [
        ("--time-limit", limits.seconds.to_string()),
        ("--memory-limit", (limits.memory / 1048576.0).to_string()),
        ("--helper-time-limit", helper.seconds.to_string()),
        ("--protocol", format!("`{:?}`", plan.settings.protocol).to_lowercase()),
        ("--jobs", plan.jobs.to_string()),
        ("--runs", plan.runs.to_string()),
    ] {
        let row = manual.lines().find(|row| row.starts_with(&format!("| `{option} "))).unwrap();
        assert!(row.ends_with(&format!("| {default} |")), "{default} is not in {row}");
    }
    for phrase in [
        format!("the clock allows {} times as much", limits.clock / limits.seconds),
        format!("over {} MB on either stream", limits.output as f64 / 1048576.0),
        format!("take {} GB of memory and print {} GB", helper.memory / 2f64.powi(30), helper.output >> 30),
    ] {
        assert!(manual.contains(&phrase), "{phrase}");
    }
}
