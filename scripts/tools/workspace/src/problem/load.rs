//! A problem, with the command line, its package and its `options` file merged in.

use super::address::Origin;
use super::judge_list::JudgeList;
use super::options::Options;
use super::overrides::Overrides;
use super::package::{Package, programs};
use super::selector::Selector;
use super::solution::usual_names;
use crate::Workspace;
use anyhow::{Context, Result, ensure};
use builder::BuildEnv;
use builder::cargo::{CargoTarget, Target};
use builder::languages::Family;
use builder::program::Program;
use builder::source::checks::Checks;
use builder::source::{Source, flags};
use judge::cases::{self, Case};
use judge::process::command::{Folder, Runnable};
use judge::verdict::protocol::Protocol;
use judge::verdict::role::Role;
use judge::verdict::settings::Settings;
use std::ffi::{OsStr, OsString};
use std::path::{self, PathBuf};
use support::console;

/// Where a problem stands in the workspace.
pub struct ProblemDir {
    pub workspace: Workspace,
    pub selector: Selector,
    pub judge_list: JudgeList,
    pub origin: Option<Origin>,
}

impl ProblemDir {
    pub fn name(&self) -> &str {
        &self.selector.problem
    }

    /// The judge whose format `GROUP` or `GROUP/NAME` is in, unless that is the usual one.
    pub fn format_of(&self, part: &str) -> Option<&OsStr> {
        self.judge_list.first_with(part.split('/').next()?)?.format()
    }

    /// The operands that choose that `part` of its cases again, or else all, and the same solution.
    pub fn operands(&self, part: Option<&str>) -> Vec<OsString> {
        let mut operands: Vec<OsString> = match part {
            Some(part) => vec![self.workspace.shortest_name(self.name(), part).into()],
            None if self.workspace.current_problem().as_deref() == Some(self.name()) => Vec::new(),
            None => vec![self.name().into()],
        };
        operands.extend(self.selector.solution.iter().map(OsString::from));
        operands
    }

    /// The folder of this problem's cases.
    pub fn own_cases(&self) -> PathBuf {
        self.workspace.testcases().join(self.name())
    }
}

pub struct Problem {
    /// `None` if the command line gave everything.
    pub dir: Option<ProblemDir>,
    pub package: Option<Package>,
    pub overrides: Overrides,
    /// From all three sources, merged.
    pub options: Options,
    /// What those options say of a verdict.
    pub settings: Settings,
    pub env: BuildEnv,
}

impl Problem {
    pub fn load(workspace: &Workspace, selector: Selector, overrides: &Overrides) -> Result<Problem> {
        let stored = workspace.options(&selector.problem)?;
        let judge_list = JudgeList::read(&workspace.folder(&selector.problem))?;
        let mut overrides = overrides.clone();
        if let Some(file) = &selector.solution {
            overrides.options.solution = Some(path::absolute(file)?);
        }
        let origin = Origin::of(workspace, &selector.problem)?;
        let dir = ProblemDir { workspace: workspace.clone(), selector, judge_list, origin };
        Problem::merge(workspace.build_env(), Some(dir), stored, &overrides)
    }

    /// The problem of a command line that gives everything.
    pub fn standalone(env: BuildEnv, overrides: &Overrides) -> Result<Problem> {
        Problem::merge(env, None, Options::default(), overrides)
    }

    fn merge(
        env: BuildEnv,
        dir: Option<ProblemDir>,
        stored: Options,
        overrides: &Overrides,
    ) -> Result<Problem> {
        let given = overrides.options.clone();
        let package = overrides.package.as_ref().map(|folder| Package::read(folder, &env.languages));
        let package = package.transpose()?;
        let options = match &package {
            Some(package) => given
                .over(package.limits.clone())
                .over(stored.without_comparing())
                .over(package.typical_limits()),
            None => given.over(stored),
        };
        let settings = options.settings();
        let mut problem = Problem { dir, package, overrides: overrides.clone(), options, settings, env };
        if problem.package_validator().is_some() {
            problem.settings.protocol = Protocol::Kattis;
        }
        Ok(problem)
    }

    pub fn name(&self) -> Option<&str> {
        self.dir.as_ref().map(ProblemDir::name)
    }

    /// Whether the user asked for this very problem. Any other may be unfinished.
    pub fn is_named(&self) -> bool {
        self.dir.as_ref().is_none_or(|dir| dir.selector.is_named)
    }

    /// Whether the time limit is to come from the package's submissions.
    pub fn derives_time_limit(&self) -> bool {
        let is_open = self.package.as_ref().is_some_and(|package| package.limits.time_limit.is_none());
        is_open && self.overrides.options.time_limit.is_none()
    }

    /// The command after `--`, or else the problem's own solution.
    pub fn solution(&self) -> Result<Program> {
        let Overrides { options: given, command, .. } = &self.overrides;
        let mut program = if command.is_empty() {
            self.own_solution()?
        } else {
            Program::of(Runnable::typed(command), &self.env)?
        };
        if let Some(package) = &self.package {
            package.ensure_includes_nothing(program.language_name())?;
            if let Some(source) = program.as_source() {
                programs::adapt(source, false);
            }
        }
        program.set_checks(self.settings.debug);
        let given_flags = [&given.flags[..], &given.debug_flags].concat();
        let mut takes_them = given_flags.is_empty();
        if let Some(source) = program.as_source() {
            if source.language.family == Family::Python {
                ensure!(
                    flags::split(&given_flags, &flags::SEARCH).1.is_empty(),
                    "--flags: Python takes only -I DIR"
                );
                takes_them = true;
                source.flags = self.options.flags.clone();
                source.debug_flags = self.options.debug_flags.clone();
            } else if source.language.is_compiled() {
                takes_them = true;
                let options = if self.stored_flags_suit(source) { &self.options } else { given };
                source.flags = options.flags.clone();
                source.debug_flags = options.debug_flags.clone();
            }
        }
        ensure!(takes_them, "--flags and --debug-flags need a source file that is compiled");
        program.into_solution(&self.settings.files)
    }

    /// The program in that role, if there is one. A reference is built and started as a solution is.
    pub fn helper(&self, role: Role) -> Result<Option<Program>> {
        if let Some((own_role, source)) = self.package_validator()
            && *own_role == role
        {
            return Ok(Some(source.clone().into()));
        }
        let Some(mut helper) = self.find_helper(role)? else { return Ok(None) };
        if let Some(source) = helper.as_source() {
            source.flags = self.helper_flags(role, source);
            // A validator may reject by `assert`, which Java heeds only with its checks.
            if role == Role::Validator && source.language.family == Family::Java {
                source.checks = Checks::All;
            }
        }
        if role == Role::Reference {
            helper = helper.into_solution(&self.settings.files)?;
        }
        Ok(Some(helper))
    }

    /// An option comes before the problem's own files, which do not go with a package.
    fn find_helper(&self, role: Role) -> Result<Option<Program>> {
        if let Some(command) = self.options.helpers.get(role) {
            return Program::of(command.clone(), &self.env).map(Some);
        }
        let (Some(dir), None) = (&self.dir, &self.package) else { return Ok(None) };
        let krate = self.crate_in(dir);
        if let Some(example) = dir.workspace.example(dir.name(), &krate.package, role) {
            return Ok(Some(krate.with(Target::Example(example)).into()));
        }
        let Some(file) = dir.workspace.helper_file(dir.name(), role)? else { return Ok(None) };
        let folder = Folder::At(dir.workspace.folder(dir.name()));
        Program::of(Runnable { folder, ..Runnable::of_words([file]) }, &self.env).map(Some)
    }

    /// A reference in the solution's language gets its flags. Any other helper in C, C++ or Python may use its libraries.
    fn helper_flags(&self, role: Role, helper: &Source) -> Vec<OsString> {
        if role == Role::Reference
            && let Ok(Program::Source { source, .. }) = self.solution()
            && source.language.name == helper.language.name
            && helper.language.is_compiled()
        {
            return source.flags;
        }
        if matches!(helper.language.family, Family::C | Family::Cpp | Family::Python) {
            flags::split(&self.options.flags, &flags::SEARCH).0
        } else {
            Vec::new()
        }
    }

    /// A reference runs as a solution does, with the judge's variables.
    pub fn build_helper(&self, role: Role, helper: &Program) -> Result<Runnable> {
        let built = helper.build(&self.env, self.settings.helper_limits())?;
        Ok(if role == Role::Reference { built.with_variables(self.variables()) } else { built })
    }

    /// What its judge sets for a solution's run.
    pub fn variables(&self) -> Vec<(String, String)> {
        let origin = self.dir.as_ref().and_then(|dir| dir.origin.as_ref());
        origin.iter().flat_map(|origin| origin.judge.variables.clone()).collect()
    }

    /// The cases of its group `sample` that have an expected file, each with its name.
    pub fn samples(&self) -> Result<Vec<(String, Case)>> {
        let Some(dir) = &self.dir else { return Ok(Vec::new()) };
        let cases = cases::find(&dir.own_cases().join("sample"))?.cases;
        let answered = cases.into_iter().filter(|case| case.expected.is_some());
        Ok(answered.map(|case| (case.name(&dir.workspace.testcases()), case)).collect())
    }

    /// Says where to put a helper that is missing.
    pub fn lacks(&self, role: Role) -> String {
        match self.name() {
            Some(name) => format!("{name} has no {}; {}", role.name(), how_to_add(name, role)),
            None => format!("expected --{} CMD; see --help", role.name()),
        }
    }

    /// The package's own checker or interactor, unless the command line names one.
    fn package_validator(&self) -> Option<&(Role, Source)> {
        if self.options.helpers.decide() {
            return None;
        }
        self.package.as_ref()?.validator.as_ref()
    }

    fn own_solution(&self) -> Result<Program> {
        let dir = self.dir.as_ref().context("expected a command after --")?;
        let Some(file) = self.own_source_file()? else { return Ok(self.crate_in(dir).into()) };
        let may_be_in_crate = dir.workspace.folder(dir.name()).join("Cargo.toml").is_file()
            && self.env.languages.of(&file).is_some_and(|language| language.family == Family::Rust);
        if may_be_in_crate && let Some(program) = self.crate_in(dir).program_from(&file)? {
            return Ok(program.into());
        }
        Program::of(Runnable::of_words([file]), &self.env)
    }

    fn own_source_file(&self) -> Result<Option<PathBuf>> {
        let Some(dir) = &self.dir else { return Ok(None) };
        dir.workspace.solution_file(dir.name(), self.options.solution.as_ref())
    }

    fn crate_in(&self, dir: &ProblemDir) -> CargoTarget {
        let name = dir.name();
        let krate = CargoTarget::of_problem(&dir.workspace.checkout(), name).with_checks(self.settings.debug);
        if krate.package != name {
            let package = &krate.package;
            console::note_once(&format!(
                "problems/{name}/Cargo.toml says name = {package:?}; for plain Cargo's sake, make that {name:?}"
            ));
        }
        krate
    }

    /// The flags in `options` are meant for the language of the problem's own source.
    fn stored_flags_suit(&self, source: &Source) -> bool {
        if self.options.flags.is_empty() && self.options.debug_flags.is_empty() {
            return true;
        }
        match self.own_source_file() {
            Ok(Some(own)) => source.language.has(&own),
            _ => true,
        }
    }
}

/// Says where a helper of the problem `name` goes.
pub fn how_to_add(name: &str, role: Role) -> String {
    let stem = usual_names(role)[0];
    format!(
        "write problems/{name}/{stem}.EXT in any language, or put --{} CMD in problems/{name}/options",
        role.name()
    )
}
