//! A problem in the Kattis package format, legacy or current.

mod data;
pub mod programs;
pub mod submissions;
mod yaml;

use self::yaml::Document;
use crate::build::source::Source;
use crate::languages::Languages;
use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use judge::cases::Case;
use judge::process::wire::MB;
use judge::verdict::role::Role;
use judge::verdict::settings::Settings;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::OnceLock;
use support::files::{read_optional, visible};

const VERSIONS: [&str; 7] =
    ["legacy", "legacy-icpc", "draft", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09"];
/// The words of `type` and of the legacy `validation` that we can honour.
const KINDS: [&str; 6] = ["pass-fail", "scoring", "interactive", "default", "custom", "score"];
/// The folders that we cannot honour, and what each is for.
const UNSUPPORTED: [(&str, &str); 2] =
    [("include", "code that is added to every solution"), ("static_validator", "judging a solution's text")];
/// The format leaves these two limits to the judge, and calls these values typical.
const TYPICAL_MEGABYTES: f64 = 2048.0;
const TYPICAL_OUTPUT_MEGABYTES: f64 = 8.0;

pub struct Package {
    pub folder: PathBuf,
    config: Document,
    languages: Languages,
    pub is_legacy: bool,
    is_scored: bool,
    ignores_samples: bool,
    /// What `all_cases` has found.
    all_cases: OnceLock<Option<Vec<Case>>>,
    /// The time limit, if it states one.
    pub seconds: Option<f64>,
    /// If not, the limit is this many times the slowest run, rounded up to a multiple of the resolution.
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
        let time_multiplier = match is_legacy {
            true => limits.number("time_multiplier")?.unwrap_or(5.0),
            false => limits.child("time_multipliers")?.number("ac_to_time_limit")?.unwrap_or(2.0),
        };
        let grading = Document::read(&folder.join("data/testdata.yaml"))?.words("grader_flags")?;
        Ok(Package {
            folder: folder.into(),
            languages: languages.clone(),
            is_legacy,
            is_scored: is("scoring") || is("score"),
            ignores_samples: grading.iter().flatten().any(|flag| flag == "ignore_sample"),
            seconds: limits
                .number("time_limit")?
                .map_or_else(|| domjudge_seconds(folder), |limit| Ok(Some(limit)))?,
            all_cases: OnceLock::new(),
            time_multiplier,
            time_resolution: limits.number("time_resolution")?.unwrap_or(1.0),
            validator: program.map(|source| (role, Source { constants: constants.clone(), ..source })),
            constants,
            config,
        })
    }

    /// `None` if they cannot be read. Selecting the cases to judge then says why.
    fn all_cases(&self) -> Option<&[Case]> {
        self.all_cases.get_or_init(|| self.cases(None, true).ok()).as_deref()
    }

    fn limit(&self, name: &str) -> Result<Option<f64>> {
        self.config.child("limits")?.number(name)
    }

    /// Overrides the `settings`. A problem's own memory limit stands if the package has none.
    pub fn apply_to(&self, settings: &mut Settings, own_megabytes: Option<f64>) -> Result<()> {
        // Such an answer shows that the contest allowed more than is typical. A dialogue has no limit there.
        let is_large = |answer: &PathBuf| {
            answer.metadata().is_ok_and(|about| about.len() as f64 > TYPICAL_OUTPUT_MEGABYTES * MB)
        };
        let is_typical = !matches!(self.validator, Some((Role::Interactor, _)))
            && !self.all_cases().into_iter().flatten().flat_map(|case| &case.expected).any(is_large);
        settings.output_megabytes = self.limit("output")?.or(is_typical.then_some(TYPICAL_OUTPUT_MEGABYTES));
        settings.seconds = self.seconds.unwrap_or(settings.seconds);
        settings.megabytes = self.limit("memory")?.or(own_megabytes).unwrap_or(TYPICAL_MEGABYTES);
        settings.helper_seconds = self.limit("validation_time")?.unwrap_or(settings.helper_seconds);
        settings.rules = Default::default();
        Ok(())
    }

    /// What was taken from it, and what it leaves open, now that the `settings` are final.
    pub fn summary(&self, settings: &Settings, derives_time: bool) -> Result<Vec<String>> {
        let mut taken = vec![match &self.validator {
            Some((Role::Interactor, _)) => "its interactor".to_string(),
            Some(_) => "its output validator".into(),
            None if settings.helper_decides() => "its cases".into(),
            None => "the default validator".into(),
        }];
        let mut open = Vec::new();
        let limits = [
            ("time", self.seconds, settings.seconds, "s"),
            ("memory", self.limit("memory")?, settings.megabytes, "MB"),
        ];
        for (name, own, used, unit) in limits {
            match own {
                Some(own) if own == used => taken.push(format!("a {name} limit of {own} {unit}")),
                Some(own) => {
                    open.push(format!("; its {name} limit of {own} {unit} gives way to {used} {unit}"))
                }
                None if name == "time" && derives_time => open
                    .push("; it leaves the time limit open, so that is derived from its submissions".into()),
                None => open.push(format!(
                    "; it leaves the {name} limit open, so that is {used} {unit} (--{name}-limit)"
                )),
            }
        }
        taken.extend(self.limit("output")?.map(|limit| format!("an output limit of {limit} MB")));

        let is_secret = |case: &Case| case.name(&self.data()).to_lowercase().starts_with("secret/");
        let remarks = [
            (self.is_scored, "this is a scoring problem; its scores are not added up"),
            (self.ignores_samples, "its samples are not judged, as it says ignore_sample"),
            (self.all_cases().is_some_and(|cases| !cases.iter().any(is_secret)), "it has no secret cases"),
            (
                !settings.helper_decides() && !visible(&self.folder.join("output_validators")).is_empty(),
                "its output_validators are not used, as problem.yaml lacks `validation: custom`",
            ),
        ];
        let remarks = remarks.into_iter().filter(|(holds, _)| *holds).map(|(_, remark)| remark.into());
        Ok([format!("from the package: {}{}", taken.join(", "), open.concat())]
            .into_iter()
            .chain(remarks)
            .collect())
    }
}

/// The words that say what kind of problem it is. One that we cannot judge is an error.
fn kinds(folder: &Path, config: &Document) -> Result<Vec<String>> {
    let shown = folder.display();
    let words = [config.words("type")?, config.words("validation")?].into_iter().flatten().flatten();
    let mut kinds = words.map(|word| word.to_lowercase()).collect_vec();
    for (key, kind) in [("special_compare", "custom"), ("special_run", "interactive")] {
        kinds.extend(domjudge_setting(folder, key)?.map(|_| kind.into()));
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
