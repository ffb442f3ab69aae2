//! What each online judge builds with, from `scripts/judges.toml`.

use crate::languages::{Family, Language, Words};
use crate::read_toml;
use crate::source::flags;
use anyhow::Result;
use cargo_metadata::Edition;
use cargo_metadata::semver::Comparator;
use itertools::Itertools;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use support::files::read_optional;

pub const FILE: &str = "scripts/judges.toml";

pub struct OnlineJudges(BTreeMap<String, OnlineJudge>);

/// The file describes these fields. By default there are no crates and no limits.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct OnlineJudge {
    /// As the user has named it.
    #[serde(skip)]
    pub name: String,
    pub rust: Option<Version>,
    pub edition: Option<Edition>,
    pub cfg: Vec<String>,
    pub size_limit: Option<usize>,
    pub crates: BTreeMap<String, Version>,
    defines: Option<Vec<String>>,
    java_defines: Option<Vec<String>>,
    pub flags: BTreeMap<Family, Vec<String>>,
    pub refused_code: Vec<String>,
    pub variables: BTreeMap<String, String>,
    pub missing_modules: Vec<String>,
    pub gnu_extensions: Option<bool>,
    pub headers: Vec<String>,
    pub java_file: Option<PathBuf>,
    pub modules: Vec<String>,
    sites: Vec<String>,
}

/// One to three numbers, as in `0.14`.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Version(pub String);

impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(text: String) -> Result<Version, String> {
        match Comparator::parse(&format!("={text}")) {
            Ok(_) => Ok(Version(text)),
            Err(_) => Err(format!("expected a version such as \"1.88\", found {text:?}")),
        }
    }
}

impl OnlineJudges {
    pub fn read(root: &Path) -> Result<OnlineJudges> {
        read_toml(FILE, &read_optional(&root.join(FILE))?).map(OnlineJudges)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The folders of headers that any of them has.
    pub fn headers(&self) -> Vec<String> {
        self.0.values().flat_map(|judge| judge.headers.clone()).collect()
    }

    /// Each crate that one of them has, with its version there.
    pub fn crates(&self) -> impl Iterator<Item = (&String, &Version)> {
        self.0.values().flat_map(|judge| &judge.crates)
    }

    /// The judge whose site has that `host`, and that site.
    pub fn at(&self, host: &str) -> Option<(&str, &str)> {
        let is_host = |site: &&String| host == **site || host.ends_with(&format!(".{site}"));
        self.0.iter().find_map(|(name, judge)| Some((&**name, &**judge.sites.iter().find(is_host)?)))
    }

    /// How a submission to `name` is built: `leetcode-887` as `leetcode`.
    pub fn builder_of(&self, name: &str) -> OnlineJudge {
        let mut stems = std::iter::successors(Some(name), |stem| Some(stem.rsplit_once('-')?.0));
        let judge = stems.find_map(|stem| self.0.get(stem)).cloned().unwrap_or_default();
        OnlineJudge { name: name.into(), ..judge }
    }
}

impl OnlineJudge {
    /// The names that it defines for C and C++.
    pub fn defines(&self) -> Vec<String> {
        self.defines.clone().unwrap_or(vec!["ONLINE_JUDGE".into()])
    }

    /// The language's commands, with the names that this judge defines in place of the table's.
    pub fn adapt(&self, language: &Language) -> Language {
        let mut language = language.clone();
        let defines = self.defines();
        if language.family.is_c_like()
            && let Some(Words(words)) = &mut language.build
        {
            *words = flags::split(words, &["-D"]).1;
            words.extend(defines.iter().map(|name| format!("-D{name}")));
        } else if !self.java_defines.as_ref().unwrap_or(&defines).iter().any(|name| name == "ONLINE_JUDGE") {
            language.undefine_online_judge();
        }
        language
    }

    /// Whether a file of those `bytes` is within its size limit.
    pub fn fits(&self, bytes: impl AsRef<[u8]>) -> bool {
        self.size_limit.is_none_or(|limit| bytes.as_ref().len() <= limit)
    }

    pub fn cfg_options(&self) -> Vec<OsString> {
        self.cfg.iter().map(|name| format!("--cfg={name}").into()).collect()
    }

    /// Whether it has that crate, at a version that Cargo would call compatible.
    pub fn has_crate(&self, package: &str, version: &str) -> bool {
        self.crates.get(package).is_some_and(|own| own.is_compatible(version))
    }
}

impl Version {
    /// Whether it is that `full` version, as far as it goes.
    pub fn covers(&self, full: &str) -> bool {
        matches(&format!("={}", self.0), full)
    }

    /// Whether the newer of the two satisfies the older, by Cargo's rule.
    fn is_compatible(&self, full: &str) -> bool {
        let padded = self.0.split('.').chain(["0", "0"]).take(3).join(".");
        matches(&format!("^{}", self.0), full) || matches(&format!("^{full}"), &padded)
    }
}

fn matches(requirement: &str, version: &str) -> bool {
    let (Ok(requirement), Ok(version)) = (Comparator::parse(requirement), version.parse()) else {
        return false;
    };
    requirement.matches(&version)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::Languages;

    fn judges(table: &str) -> OnlineJudges {
        OnlineJudges(read_toml(FILE, table).unwrap())
    }

    #[test]
    fn a_judge_has_a_crate_at_an_older_or_newer_compatible_version() {
        let judge = judges("a.crates = { itertools = '0.14', regex = '1.5.2' }").builder_of("a");
        for (package, version, has) in [
            ("itertools", "0.14.3", true),
            ("itertools", "0.13.0", false),
            ("itertools", "0.15.0", false),
            ("regex", "1.0.0", true),
            ("regex", "1.11.1", true),
            ("regex", "2.0.0", false),
            ("rand", "0.14.0", false),
        ] {
            assert_eq!(judge.has_crate(package, version), has, "{package} {version}");
        }
    }

    #[test]
    fn the_headers_are_those_of_every_judge() {
        assert_eq!(judges("a.headers = ['atcoder']\nb.headers = ['boost']").headers(), ["atcoder", "boost"]);
    }

    #[test]
    fn java_runs_with_online_judge_only_where_its_judge_defines_that() {
        let languages = "java = { extensions = ['java'], run = 'java -DONLINE_JUDGE=true Main' }";
        let languages = Languages::parse(languages).unwrap();
        let judges = judges("usual = {}\nnone.defines = ['OTHER']\nnot-java.java-defines = []");
        for (name, is_defined) in [("usual", true), ("none", false), ("not-java", false)] {
            let Words(run) = judges.builder_of(name).adapt(languages.named("java").unwrap()).run;
            assert_eq!(run.contains(&"-DONLINE_JUDGE=true".into()), is_defined, "{name}");
        }
    }
}
