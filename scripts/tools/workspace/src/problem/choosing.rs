//! What an operand means: a problem, some of its cases, a path to either, or a contest.

use crate::Workspace;
use anyhow::{Error, Result, anyhow};
use builder::languages;
use itertools::Itertools;
use judge::cases;
use std::path::{Component, Path, PathBuf};
use std::{env, fmt, fs};
use support::text::printable;

/// A message lists every problem if their names take at most this many bytes, and else a few.
const LONGEST_LIST: usize = 100;
const FEW: usize = 3;

/// A problem, and perhaps a part of its cases.
#[derive(Clone)]
pub struct Selector {
    pub problem: String,
    /// `GROUP` or `GROUP/NAME`.
    pub part: Option<String>,
    /// Whether the user asked for this very problem, and not for a contest or for all.
    pub is_named: bool,
}

impl Selector {
    fn parse(text: &str) -> Selector {
        let (problem, part) =
            text.split_once('/').map_or((text, None), |(name, part)| (name, Some(part.into())));
        Selector { problem: problem.into(), part, is_named: true }
    }

    pub fn among_many(problem: String) -> Selector {
        Selector { problem, part: None, is_named: false }
    }

    /// The input and the folder that have its name. A case's name lacks the ending of its file.
    pub fn paths(&self, testcases: &Path) -> Vec<PathBuf> {
        let endings = [".in", "", ".IN", ".In", ".iN", ".txt", ".TXT", ".in.txt"];
        let with = |ending: &str| testcases.join(format!("{self}{ending}"));
        let input = endings.into_iter().map(with).find(|path| path.is_file());
        input.into_iter().chain(Some(with("")).filter(|folder| folder.is_dir())).collect()
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", [&self.problem].into_iter().chain(&self.part).format("/"))
    }
}

impl Workspace {
    /// What the operand chooses: a problem or a part of one, or that part of each problem of a contest.
    pub fn select(&self, operand: &str) -> Result<Vec<Selector>> {
        let typed = Selector::parse(operand);
        if let Some(selector) = self.locate(operand) {
            return Ok(vec![selector]);
        }
        if self.has(&typed.problem) {
            return Ok(vec![typed]);
        }
        let contest = self.problems(&format!("{}-", typed.problem));
        if contest.is_empty() {
            let is_path = Path::new(&typed.problem).exists() || typed.problem.is_empty();
            return Err(self.unknown(if is_path { operand } else { &typed.problem }));
        }
        Ok(contest
            .into_iter()
            .map(|problem| Selector { problem, is_named: false, ..typed.clone() })
            .collect())
    }

    /// The one whole problem that the operand names, or is a path in.
    pub fn select_one(&self, operand: &str) -> Result<Selector> {
        let operand = operand.trim_end_matches('/');
        Ok(Selector { part: None, ..self.locate(operand).ok_or_else(|| self.unknown(operand))? })
    }

    /// The problem that the current folder is in, or in whose cases it is.
    pub fn current_problem(&self) -> Option<String> {
        self.locate(".").map(|selector| selector.problem)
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
        let complaint = format!("unknown problem '{}'", printable(name));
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

    /// The selector for a problem's name, or for a path in its folder or among its cases.
    fn locate(&self, operand: &str) -> Option<Selector> {
        if self.has(operand) {
            return Some(Selector::parse(operand));
        }
        let path = Path::new(operand);
        let real = fs::canonicalize(path).ok()?;
        // The path as the user sees it comes first, as a problem or its cases may be links.
        let seen = PathBuf::from(env::var_os("PWD").unwrap_or_default()).join(path);
        let is_sound = !seen.components().contains(&Component::ParentDir)
            && fs::canonicalize(&seen).is_ok_and(|other| other == real);
        let candidates = if is_sound { vec![seen, real] } else { vec![real] };
        candidates.into_iter().find_map(|path| {
            let selector = match path.strip_prefix(self.root.join("problems")) {
                Ok(inside) => inside.iter().next()?.to_str()?.to_string(),
                Err(_) => self.case_selector(&path)?,
            };
            Some(Selector::parse(&selector)).filter(|selector| self.has(&selector.problem))
        })
    }

    /// Either file of a case selects that case, and any other file its folder.
    fn case_selector(&self, path: &Path) -> Option<String> {
        let testcases = self.testcases();
        let inside = path.strip_prefix(&testcases).ok()?;
        let mut selected = inside;
        if !path.is_dir() {
            let found = cases::find(&testcases.join(inside.iter().next()?), true).unwrap_or_default();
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
