//! What each online judge builds Rust with, from `scripts/judges.toml`.

use crate::crates::Crate;
use anyhow::Result;
use cargo_metadata::Edition;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use workspace::{JUDGES, read_optional, read_toml};

pub struct Judges(BTreeMap<String, Judge>);

/// The file describes these fields. By default there are no crates and no limits.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Judge {
    /// As the user has named it.
    #[serde(skip)]
    pub name: String,
    pub rust: Option<Version>,
    pub edition: Option<Edition>,
    pub cfg: Vec<String>,
    pub size_limit: Option<usize>,
    pub crates: BTreeMap<String, Version>,
}

/// One to three numbers, as in `0.14`.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Version(pub String);

impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(text: String) -> Result<Version, String> {
        let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        if text.split('.').all(is_number) && text.split('.').count() <= 3 {
            return Ok(Version(text));
        }
        Err(format!("expected a version such as \"1.88\", found {text:?}"))
    }
}

impl Judges {
    pub fn read(root: &Path) -> Result<Judges> {
        read_toml(JUDGES, &read_optional(&root.join(JUDGES))?).map(Judges)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// How a submission to `name` is built: `leetcode-887` as `leetcode`.
    pub fn builder_of(&self, name: &str) -> Judge {
        let mut stems = std::iter::successors(Some(name), |stem| Some(stem.rsplit_once('-')?.0));
        let judge = stems.find_map(|stem| self.0.get(stem)).cloned().unwrap_or_default();
        Judge { name: name.into(), ..judge }
    }
}

impl Judge {
    pub fn cfg_options(&self) -> Vec<OsString> {
        self.cfg.iter().map(|name| format!("--cfg={name}").into()).collect()
    }

    /// Whether it has that crate, at a version that Cargo would call compatible.
    pub fn supplies(&self, krate: &Crate) -> bool {
        !krate.is_own
            && self
                .crates
                .get(&krate.package)
                .is_some_and(|Version(own)| series(own) == series(&krate.version))
    }
}

impl Version {
    /// Whether it is that `full` version, as far as it goes.
    pub fn covers(&self, full: &str) -> bool {
        full.strip_prefix(&self.0).is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_digit()))
    }
}

/// A version's numbers, up to the first that is not 0.
fn series(version: &str) -> Vec<&str> {
    itertools::Itertools::take_while_inclusive(version.split('.'), |&number| number == "0").collect()
}
