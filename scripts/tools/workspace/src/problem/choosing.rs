//! What the operands of a script choose. Every script reads them here, and none is ignored in silence.

use super::overrides::{Overrides, ensure_is_alone};
use super::selector::Selector;
use crate::Workspace;
use anyhow::{Error, Result, anyhow, ensure};
use builder::languages;
use itertools::Itertools;
use judge::cases;
use std::path::{Component, Path, PathBuf};
use std::{env, fs};
use support::console;
use support::files::is_same_file;
use support::text::printable;

/// A message lists every problem if their names take at most this many bytes, and else a few.
const LONGEST_LIST: usize = 100;
const FEW: usize = 3;

enum Operand {
    /// A problem or a part of its cases, or that part of each problem of a contest.
    Problems(Vec<Selector>),
    /// A file in that problem's folder.
    FileOf(String),
    /// A source that is no problem's.
    Source,
}

/// Where a path stands.
enum Place {
    AmongCases(Selector),
    InFolderOf(String),
}

impl Workspace {
    /// The problems that the operands choose, or else the current one. A source that is no problem's becomes the command.
    pub fn choose(&self, operands: &[String], overrides: &mut Overrides) -> Result<Vec<Selector>> {
        let current = self.current_problem();
        let mut selectors = Vec::new();
        let mut files = Vec::new();
        let mut sources = Vec::new();
        for operand in operands.iter().map(|operand| operand.trim_end_matches('/')) {
            match self.read_operand(operand, current.as_deref())? {
                Operand::Problems(chosen) => selectors.extend(chosen),
                Operand::FileOf(problem) => files.push((problem, Path::new(operand))),
                Operand::Source => sources.push(Path::new(operand)),
            }
        }

        let mut other_files = Vec::new();
        for (problem, file) in files {
            if selectors.iter().all(|selector| selector.problem != problem) {
                selectors.push(Selector::parse(&problem));
            }
            // An editor passes the open file, whatever else the command line says.
            let is_own = self.own_solution(&problem).is_some_and(|own| is_same_file(&own, file));
            if is_own && overrides.named_solution().is_some() {
                continue;
            }
            if !is_own && !self.could_be_solution(&problem, file) {
                other_files.push((problem, file));
                continue;
            }
            ensure_is_alone(file, overrides.named_solution().or(sources.first().copied()))?;
            for selector in selectors.iter_mut().filter(|selector| selector.problem == problem) {
                ensure_is_alone(file, selector.solution.replace(file.into()).as_deref())?;
            }
        }
        for source in sources {
            overrides.take_source(source)?;
        }
        for (problem, file) in other_files {
            self.note_unused(file, &problem, &selectors, overrides);
        }
        if selectors.is_empty() {
            selectors.extend(current.as_deref().map(Selector::parse));
        }
        Ok(selectors)
    }

    /// The same for a script that takes whole problems.
    pub fn choose_whole(&self, operands: &[String], overrides: &mut Overrides) -> Result<Vec<Selector>> {
        let mut selectors = self.choose(operands, overrides)?;
        for selector in selectors.iter_mut().filter(|selector| selector.part.is_some()) {
            if selector.paths(&self.testcases()).is_empty() {
                return Err(self.unknown(&selector.to_string()));
            }
            console::note(&format!(
                "only check.sh chooses cases, so {selector} stands for its whole problem"
            ));
            selector.part = None;
        }
        Ok(selectors.into_iter().unique_by(|selector| selector.problem.clone()).collect())
    }

    /// The same for a script that takes at most one.
    pub fn choose_one(&self, operands: &[String], overrides: &mut Overrides) -> Result<Option<Selector>> {
        let mut selectors = self.choose_whole(operands, overrides)?;
        if selectors.iter().any(|selector| !selector.is_named) {
            return Err(self.unknown(&operands.join(" ")));
        }
        ensure!(selectors.len() <= 1, "expected only one PROBLEM");
        Ok(selectors.pop())
    }

    /// The operand for `GROUP` or `GROUP/NAME` of a problem. In that problem's folder, it needs no more.
    pub fn shortest_name(&self, problem: &str, part: &str) -> String {
        let full_name = format!("{problem}/{part}");
        match self.read_operand(part, self.current_problem().as_deref()) {
            Ok(Operand::Problems(chosen))
                if chosen.iter().join(" ") == full_name && !part.starts_with('-') =>
            {
                part.into()
            }
            _ => full_name,
        }
    }

    /// The first reading that fits. `current` is the problem in whose folder the user is.
    fn read_operand(&self, operand: &str, current: Option<&str>) -> Result<Operand> {
        let only = |selector| Ok(Operand::Problems(vec![selector]));
        let path = Path::new(operand);
        let is_source = path.is_file() && self.languages.of(path).is_some();
        let typed = Selector::parse(operand);
        let has_problem = self.has(&typed.problem);
        if has_problem && (typed.part.is_none() || !typed.paths(&self.testcases()).is_empty()) {
            return only(typed);
        }
        let by_short_name = current.and_then(|problem| self.by_short_name(problem, operand));
        match (self.locate(path), by_short_name) {
            (Some(Place::AmongCases(_)), _) if is_source => Ok(Operand::Source),
            (Some(Place::AmongCases(selector)), _) | (_, Some(selector)) => only(selector),
            (Some(Place::InFolderOf(problem)), _) if path.is_file() => Ok(Operand::FileOf(problem)),
            (Some(Place::InFolderOf(problem)), _) => only(Selector::parse(&problem)),
            (None, None) if is_source => Ok(Operand::Source),
            // Selecting its cases will say that there are none.
            (None, None) if has_problem => only(typed),
            (None, None) => self.contest(operand).map(Operand::Problems),
        }
    }

    /// A group or a case of the problem. A bare number may be a sample's.
    fn by_short_name(&self, problem: &str, name: &str) -> Option<Selector> {
        if name.is_empty() || name.starts_with(['.', '/']) {
            return None;
        }
        let mut full_names = vec![format!("{problem}/{name}")];
        if name.bytes().all(|byte| byte.is_ascii_digit()) {
            full_names.push(format!("{problem}/sample/{name}"));
        }
        let mut selectors = full_names.iter().map(|name| Selector::parse(name));
        selectors.find(|selector| !selector.paths(&self.testcases()).is_empty())
    }

    /// Every `NAME-*`, for the operand `NAME` or `NAME/GROUP`.
    fn contest(&self, operand: &str) -> Result<Vec<Selector>> {
        let typed = Selector::parse(operand);
        let problems = self.problems(&format!("{}-", typed.problem));
        if problems.is_empty() {
            let is_path = Path::new(&typed.problem).exists() || typed.problem.is_empty();
            return Err(self.unknown(if is_path || self.current_problem().is_some() {
                operand
            } else {
                &typed.problem
            }));
        }
        Ok(problems
            .into_iter()
            .map(|problem| Selector { problem, is_named: false, ..typed.clone() })
            .collect())
    }

    /// Says that the `file` has chosen no more than its problem.
    fn note_unused(&self, file: &Path, problem: &str, selectors: &[Selector], overrides: &Overrides) {
        let chosen = selectors
            .iter()
            .find(|selector| selector.problem == problem)
            .and_then(|own| own.solution.as_deref());
        let own = self.own_solution(problem);
        let own = own.as_deref().and_then(|own| own.strip_prefix(self.folder(problem)).ok());
        let shown = file.display();
        let mut note = format!("{shown} is no solution, so it chooses only the problem {problem}");
        if let Some(solution) = chosen.or(overrides.named_solution()).or(own) {
            note += &format!(", whose solution is {}", solution.display());
        }
        if self.languages.of(file).is_none() {
            note += &format!("; if it is an input, give check.sh --cases {shown}");
        }
        console::note(&printable(&note));
    }

    /// The problem that the current folder is in, or in whose cases it is.
    pub fn current_problem(&self) -> Option<String> {
        match self.locate(Path::new("."))? {
            Place::AmongCases(selector) => Some(selector.problem),
            Place::InFolderOf(problem) => Some(problem),
        }
    }

    /// The error `complaint`, with the problems to choose from.
    pub fn ask_for_problem(&self, complaint: &str) -> Error {
        match self.problems("") {
            problems if are_few(&problems) => anyhow!("{complaint}; choose from {}", problems.join(" ")),
            problems => anyhow!("{complaint}; choose from the {} in the folder problems", problems.len()),
        }
    }

    fn unknown(&self, name: &str) -> Error {
        if !name.is_empty()
            && !name.contains(['/', '.'])
            && [self.folder(name), self.testcases().join(name)].iter().all(|path| path.is_dir())
        {
            return anyhow!(
                "problems/{name} has no crate, and no main.EXT in a language of {}",
                languages::FILE
            );
        }
        let shown = printable(name);
        if Path::new(name).is_file() {
            return anyhow!(
                "{shown} is no source in a language of {}; a command goes after --, and an input after --cases",
                languages::FILE
            );
        }
        let kinds = if self.current_problem().is_some() { "problem, case or file" } else { "problem" };
        let complaint = format!("unknown {kinds} '{shown}'");
        let problems = self.problems("");
        if are_few(&problems) {
            return self.ask_for_problem(&complaint);
        }
        let distance = |problem: &&String| strsim::damerau_levenshtein(&plain(name), &plain(problem));
        anyhow!(
            "{complaint}; the nearest are {}",
            problems.iter().sorted_by_key(distance).take(FEW).join(" ")
        )
    }

    /// `None` unless the path is in a problem's folder or among its cases.
    fn locate(&self, path: &Path) -> Option<Place> {
        let real = fs::canonicalize(path).ok()?;
        // The path as the user sees it comes first, as a problem or its cases may be links.
        let seen = PathBuf::from(env::var_os("PWD").unwrap_or_default()).join(path);
        let is_sound = !seen.components().contains(&Component::ParentDir)
            && fs::canonicalize(&seen).is_ok_and(|other| other == real);
        let candidates = if is_sound { vec![seen, real] } else { vec![real] };
        candidates.into_iter().find_map(|path| {
            if let Ok(inside) = path.strip_prefix(self.root.join("problems")) {
                let problem = inside.iter().next()?.to_str().filter(|name| self.has(name))?;
                return Some(Place::InFolderOf(problem.into()));
            }
            let selector = Selector::parse(&self.case_selector(&path)?);
            if self.has(&selector.problem) { Some(Place::AmongCases(selector)) } else { None }
        })
    }

    /// Either file of a case selects that case, and any other file its folder.
    fn case_selector(&self, path: &Path) -> Option<String> {
        let testcases = self.testcases();
        let inside = path.strip_prefix(&testcases).ok()?;
        let mut selected = inside;
        if !path.is_dir() {
            let found = cases::find(&testcases.join(inside.iter().next()?)).unwrap_or_default();
            let case =
                found.cases.iter().find(|case| case.input == path || case.expected.as_deref() == Some(path));
            match case {
                Some(case) => return Some(case.input.strip_prefix(&testcases).ok()?.to_str()?.into()),
                None if cases::is_input(path) => {}
                None => selected = inside.parent()?,
            }
        }
        Some(selected.iter().map(|name| name.to_string_lossy()).join("/"))
    }
}

fn are_few(problems: &[String]) -> bool {
    problems.join(" ").len() <= LONGEST_LIST
}

/// The name, without the differences that do not tell two problems apart.
pub fn plain(name: &str) -> String {
    name.to_lowercase().replace('_', "-")
}
