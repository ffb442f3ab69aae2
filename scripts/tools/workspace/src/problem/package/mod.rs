//! A problem in the Kattis package format, legacy or current.

mod data;
pub mod programs;
pub mod submissions;
mod summary;
mod yaml;

use self::yaml::Document;
use super::options::Options;
use anyhow::{Context, Result, bail, ensure};
use builder::languages::Languages;
use builder::source::Source;
use itertools::Itertools;
use judge::cases::Case;
use judge::process::wire::MB;
use judge::verdict::role::Role;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::OnceLock;
use support::console;
use support::files::{name_of, read_optional, visible};
use support::text::printable;

const VERSIONS: [&str; 7] =
    ["legacy", "legacy-icpc", "draft", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09"];
/// The words of `type` and of the legacy `validation` that we can honour.
const KINDS: [&str; 6] = ["pass-fail", "scoring", "interactive", "default", "custom", "score"];
/// The folders that we cannot honour, and what each is for.
const UNSUPPORTED: [(&str, &str); 2] = [
    ("include/default", "code that is added to every solution"),
    ("static_validator", "judging a solution's text"),
];
/// The format leaves these two limits to the judge, and calls these values typical.
const TYPICAL_MEGABYTES: f64 = 2048.0;
const TYPICAL_OUTPUT_MEGABYTES: f64 = 8.0;

pub struct Package {
    pub folder: PathBuf,
    config: Document,
    languages: Languages,
    pub is_legacy: bool,
    /// Whether its format treats a file as absent unless it allows the name.
    restricts_names: bool,
    is_scored: bool,
    ignores_samples: bool,
    /// What `all_cases` has found.
    all_cases: OnceLock<Option<Vec<Case>>>,
    /// The limits that it states.
    pub limits: Options,
    /// If it states no time limit, that is this many times the slowest run, rounded up to a multiple of the resolution.
    pub time_multiplier: f64,
    pub time_resolution: f64,
    /// Each as it is written in a source, with its value.
    constants: Vec<(String, String)>,
    /// Its own output validator, as a checker or an interactor.
    pub validator: Option<(Role, Source)>,
}

impl Package {
    pub fn read(folder: &Path, languages: &Languages) -> Result<Package> {
        let shown = folder.display();
        ensure!(folder.is_dir(), "--package: no such folder '{shown}'");
        ensure!(
            ["problem.yaml", "domjudge-problem.ini", ".timelimit"]
                .iter()
                .any(|name| folder.join(name).is_file()),
            "{shown} is no Kattis package, as it has no problem.yaml"
        );
        let config = Document::read(&folder.join("problem.yaml"))?;
        let version = config.words("problem_format_version")?.unwrap_or(vec!["legacy".into()]).join(" ");
        ensure!(
            VERSIONS.contains(&&*version),
            "{shown}: problem_format_version {version:?} is not supported"
        );
        let is_legacy = version.starts_with("legacy");

        let kinds = kinds(folder, &config)?;
        let is = |kind: &str| kinds.iter().any(|own| own == kind);
        let is_declared = is("custom") || is("interactive");
        let program =
            if is_legacy && !is_declared { None } else { programs::find_validator(folder, languages)? };
        ensure!(program.is_some() || !is_declared, "{shown} lacks its output validator");
        let constants = config.constants();
        let role = if is("interactive") { Role::Interactor } else { Role::Checker };

        let limits = config.child("limits")?;
        let time_multiplier = if is_legacy {
            limits.number("time_multiplier")?.unwrap_or(5.0)
        } else {
            limits.child("time_multipliers")?.number("ac_to_time_limit")?.unwrap_or(2.0)
        };
        let grading = Document::read(&folder.join("data/testdata.yaml"))?.words("grader_flags")?;
        Ok(Package {
            folder: folder.into(),
            languages: languages.clone(),
            is_legacy,
            restricts_names: version.starts_with("2025-09"),
            is_scored: is("scoring") || is("score"),
            ignores_samples: grading.iter().flatten().any(|flag| flag == "ignore_sample"),
            limits: stated_limits(folder, &limits)?,
            all_cases: OnceLock::new(),
            time_multiplier,
            time_resolution: limits.number("time_resolution")?.unwrap_or(1.0),
            validator: program.map(|source| (role, Source { constants: constants.clone(), ..source })),
            constants,
            config,
        })
    }

    /// Whether the format takes a file of the package to be there. The user is told if it does not.
    fn has_file(&self, file: &Path) -> bool {
        if !self.restricts_names {
            return true;
        }
        let inner = file.strip_prefix(&self.folder).unwrap_or(file.file_name().unwrap_or_default().as_ref());
        let Some(refused) = inner.ancestors().filter(|path| !is_allowed_name(&name_of(path))).last() else {
            return true;
        };
        let shown = printable(&refused.to_string_lossy());
        console::note_once(&format!("skipped {shown}: the package's format does not allow its name"));
        false
    }

    /// Fails if the package adds code of its own to every solution in that language.
    pub fn ensure_includes_nothing(&self, language: &str) -> Result<()> {
        // The format calls Python `python3`.
        for code in [language.to_string(), format!("{language}3")] {
            ensure!(
                language.is_empty() || visible(&self.folder.join("include").join(&code)).is_empty(),
                "{}: its folder include/{code}, for code that is added to every solution, is not supported",
                self.folder.display()
            );
        }
        Ok(())
    }

    /// `None` if they cannot be read. Selecting the cases to judge then says why.
    fn all_cases(&self) -> Option<&[Case]> {
        self.all_cases.get_or_init(|| self.cases(None).ok()).as_deref()
    }

    /// The limits that hold where neither the package nor the problem states one.
    pub fn typical_limits(&self) -> Options {
        // Such an answer shows that the contest allowed more than is typical. A dialogue has no limit there.
        let is_large = |answer: &PathBuf| {
            answer.metadata().is_ok_and(|about| about.len() as f64 > TYPICAL_OUTPUT_MEGABYTES * MB)
        };
        let is_typical = !matches!(self.validator, Some((Role::Interactor, _)))
            && !self.all_cases().into_iter().flatten().flat_map(|case| &case.expected).any(is_large);
        Options {
            memory_limit: Some(TYPICAL_MEGABYTES),
            output_limit: if is_typical { Some(TYPICAL_OUTPUT_MEGABYTES) } else { None },
            ..Options::default()
        }
    }
}

fn is_allowed_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
    !name.starts_with(['.', '-']) && name.bytes().all(is_allowed)
}

fn stated_limits(folder: &Path, limits: &Document) -> Result<Options> {
    let time_limit = match limits.number("time_limit")? {
        None => domjudge_seconds(folder)?,
        stated => stated,
    };
    Ok(Options {
        time_limit,
        memory_limit: limits.number("memory")?,
        output_limit: limits.number("output")?,
        helper_time_limit: limits.number("validation_time")?,
        ..Options::default()
    })
}

/// The words that say what kind of problem it is. One that we cannot judge is an error.
fn kinds(folder: &Path, config: &Document) -> Result<Vec<String>> {
    let shown = folder.display();
    let words = [config.words("type")?, config.words("validation")?].into_iter().flatten().flatten();
    let mut kinds = words.map(|word| word.to_lowercase()).collect_vec();
    for (key, kind) in [("special_compare", "custom"), ("special_run", "interactive")] {
        if domjudge_setting(folder, key)?.is_some() {
            kinds.push(kind.into());
        }
    }
    if let Some(kind) = kinds.iter().find(|kind| !KINDS.contains(&kind.as_str())) {
        bail!("{shown}: a problem of the type {kind:?} is not supported");
    }
    if let Some((name, purpose)) =
        UNSUPPORTED.iter().find(|(name, _)| !visible(&folder.join(name)).is_empty())
    {
        bail!("{shown}: its folder {name}, for {purpose}, is not supported");
    }
    Ok(kinds)
}

/// If `path` is in a contest's package, says how to judge as that contest did.
pub fn hint(path: &Path) -> Option<String> {
    let relative =
        path.ancestors().map(|folder| Path::new(".").join(folder).components().collect::<PathBuf>());
    relative.chain(whole(path).ancestors().map(PathBuf::from)).find_map(|folder| {
        let quoted = |path: &Path| {
            support::shell::quote([path
                .strip_prefix(".")
                .ok()
                .filter(|rest| *rest != Path::new(""))
                .unwrap_or(path)])
        };
        if folder.join("problem.yaml").is_file() && whole(path).starts_with(whole(&folder)) {
            return Some(format!(
                "these cases are a Kattis package's; to judge as its contest did, use --package {}",
                quoted(&folder)
            ));
        }
        let description = fs::read_to_string(folder.join("problem.xml")).ok()?;
        let source = description.split_once("<checker")?.1.split_once("path=\"")?.1.split_once('"')?.0;
        Some(format!(
            "these cases are a Polygon package's; to judge as its contest did, add --checker {}",
            quoted(&folder.join(source))
        ))
    })
}

fn whole(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    fs::canonicalize(&path).or_else(|_| path::absolute(&path)).unwrap_or(path)
}

/// A value in the file that DOMjudge adds to a package.
fn domjudge_setting(package: &Path, key: &str) -> Result<Option<String>> {
    let text = read_optional(&package.join("domjudge-problem.ini"))?;
    let line = text.lines().filter_map(|line| line.split_once('=')).find(|(own, _)| own.trim() == key);
    Ok(line
        .map(|(_, value)| value.trim().trim_matches(['\'', '"']).to_string())
        .filter(|value| !value.is_empty()))
}

/// The time limit in that file, or in BAPCtools' own.
fn domjudge_seconds(package: &Path) -> Result<Option<f64>> {
    let own =
        Some(read_optional(&package.join(".timelimit"))?.trim().to_string()).filter(|text| !text.is_empty());
    let seconds = |text: String| {
        let seconds = text.parse().ok().filter(|&seconds: &f64| seconds.is_normal() && seconds > 0.0);
        seconds.with_context(|| format!("{}: expected a time limit, found {text:?}", package.display()))
    };
    own.or(domjudge_setting(package, "timelimit")?).map(seconds).transpose()
}
