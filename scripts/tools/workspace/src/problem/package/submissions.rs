//! A package's own submissions, and the verdicts that it promises for each.

use super::Package;
use super::programs::{self, Declared};
use super::yaml::Document;
use anyhow::{Result, ensure};
use builder::source::Source;
use itertools::Itertools;
use judge::verdict::Verdict;
use std::path::Path;
use support::files::visible;

const VERDICTS: [&str; 4] = ["AC", "WA", "TLE", "RTE"];

/// What each folder promises, in the words of `submissions.yaml`.
const CURRENT_FOLDERS: &str = "
    accepted: {permitted: AC}
    rejected: {required: WA TLE RTE}
    wrong_answer: {permitted: AC WA, required: WA}
    time_limit_exceeded: {permitted: AC TLE, required: TLE}
    run_time_error: {permitted: AC RTE, required: RTE}
    brute_force: {permitted: AC TLE RTE, required: TLE RTE}";
const LEGACY_FOLDERS: &str = "
    accepted: {permitted: AC}
    partially_accepted: {required: AC}
    wrong_answer: {permitted: AC WA, required: WA, use_for_time_limit: false}
    time_limit_exceeded: {permitted: AC WA TLE, required: TLE}
    run_time_error: {required: RTE}";

pub struct Submission {
    /// Its path below `submissions`.
    pub name: String,
    /// `None` if its language is unknown.
    pub source: Result<Option<Source>>,
    pub expectations: Vec<Expectation>,
}

/// What must hold of the cases that match a glob pattern.
#[derive(Clone, Debug)]
pub struct Expectation {
    pub cases: String,
    /// Every case has one of these verdicts.
    pub permitted: Vec<String>,
    /// Unless this is empty, some case has one of these.
    pub required: Vec<String>,
    /// The validator says this on some case.
    pub message: Option<String>,
    /// Whether the time limit must leave room for these cases.
    pub bounds_time: bool,
}

impl Package {
    pub fn submissions(&self) -> Result<Vec<Submission>> {
        let folder = self.folder.join("submissions");
        let own = Document::read(&folder.join("submissions.yaml"))?;
        let usual =
            Document::parse(String::new(), if self.is_legacy { LEGACY_FOLDERS } else { CURRENT_FOLDERS })?;
        let patterns = [usual.children(), own.children()].into_iter().flatten().map(|(pattern, _)| pattern);
        let patterns = patterns.unique().collect_vec();

        let submission = |path: &Path| {
            let name = path.strip_prefix(&folder)?.to_string_lossy().into_owned();
            let mut expectations = Vec::new();
            let mut declared = Declared::default();
            for pattern in patterns.iter().filter(|pattern| matches(pattern, &name)) {
                let own = own.child(pattern)?;
                let usual = usual.child(pattern)?;
                expectations.push(Expectation::read("*", &[&own, &usual])?);
                for (cases, part) in own.children().iter().filter(|(key, _)| key != "authors") {
                    expectations.push(Expectation::read(cases, &[part])?);
                }
                declared.language = own.text("language").or(declared.language);
                declared.entrypoint = own.text("entrypoint").or(declared.entrypoint);
            }
            expectations.retain(|expectation| expectation.bounds_time || !expectation.to_string().is_empty());
            Ok(Submission { name, source: self.source_of(path, &declared), expectations })
        };
        let paths = visible(&folder).into_iter().flat_map(|group| visible(&group));
        paths.filter(|path| self.has_file(path)).map(|path| submission(&path)).collect()
    }

    fn source_of(&self, path: &Path, declared: &Declared) -> Result<Option<Source>> {
        let Some(source) = programs::program(path, declared, &self.languages)? else { return Ok(None) };
        self.ensure_includes_nothing(&source.language.name)?;
        Ok(Some(Source { constants: self.constants.clone(), ..source }))
    }
}

impl Submission {
    /// The first of its expectations that does not permit that verdict on that case.
    pub fn forbidding(&self, case: &str, verdict: Verdict) -> Option<&Expectation> {
        self.expectations
            .iter()
            .find(|expectation| expectation.covers(case) && !is_among(verdict, &expectation.permitted))
    }
}

impl Expectation {
    /// Each key is taken from the first of the `maps` that has it.
    fn read(cases: &str, maps: &[&Document]) -> Result<Expectation> {
        let verdicts = |key| {
            let lists: Vec<_> = maps.iter().map(|map| map.words(key)).try_collect()?;
            let list = lists.into_iter().flatten().next();
            let is_known = list.iter().flatten().all(|verdict| VERDICTS.contains(&verdict.as_str()));
            ensure!(is_known, maps[0].fault(key, "some of AC, WA, TLE and RTE"));
            Ok(list)
        };
        let text = |key| maps.iter().find_map(|map| map.text(key));
        let permitted = verdicts("permitted")?.unwrap_or(VERDICTS.map(String::from).into());
        let bounds_time = match text("use_for_time_limit").as_deref() {
            Some("lower") => true,
            Some("false" | "upper") => false,
            _ => !is_among(Verdict::TLE, &permitted),
        };
        let required = verdicts("required")?.unwrap_or_default();
        Ok(Expectation { cases: cases.into(), permitted, required, message: text("message"), bounds_time })
    }

    pub fn covers(&self, case: &str) -> bool {
        matches(&self.cases, case)
    }

    pub fn requires(&self, case: &str, verdict: Verdict) -> bool {
        self.covers(case) && is_among(verdict, &self.required)
    }

    pub fn permits_all(&self) -> bool {
        VERDICTS.iter().all(|verdict| self.permitted.iter().any(|own| own == verdict))
    }
}

/// Empty if it promises nothing.
impl std::fmt::Display for Expectation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut parts = Vec::new();
        if !self.permits_all() {
            parts.push(format!("only {}", self.permitted.join(" or ")));
        }
        if !self.required.is_empty() {
            parts.push(format!("some {}", self.required.join(" or ")));
        }
        if let Some(message) = &self.message {
            parts.push(format!("the message {message:?}"));
        }
        write!(formatter, "{}", parts.join(", and "))?;
        if self.cases != "*" && !parts.is_empty() {
            write!(formatter, " on {}", self.cases)?;
        }
        Ok(())
    }
}

/// The format has four verdicts. MLE is a crash there. Judges differ on OLE, and some let it run to a TLE.
fn is_among(verdict: Verdict, names: &[String]) -> bool {
    let own: &[&str] = match verdict {
        Verdict::AC => &["AC"],
        Verdict::WA => &["WA"],
        Verdict::TLE => &["TLE"],
        Verdict::RE | Verdict::MLE => &["RTE"],
        Verdict::OLE => &["WA", "TLE", "RTE"],
    };
    names.iter().any(|name| own.contains(&name.as_str()))
}

/// Whether the glob pattern matches the path, or a folder above it.
fn matches(pattern: &str, path: &str) -> bool {
    let mut paths = Path::new(path).ancestors().filter_map(Path::to_str).filter(|path| !path.is_empty());
    paths.any(|path| fast_glob::glob_match(pattern.trim_end_matches('/'), path))
}
