//! A checkout and its problems. `launch` uses `problem`, and that uses `build`.

pub mod build;
pub mod languages;
pub mod launch;
pub mod problem;

use anyhow::{Result, anyhow};
use build::BuildEnv;
use languages::Languages;
use serde::de::DeserializeOwned;
use std::path::PathBuf;
use support::text::printable;

/// The table of online judges, from the root.
pub const JUDGES: &str = "scripts/judges.toml";

#[derive(Clone)]
pub struct Workspace {
    /// The checkout, by its real path.
    pub root: PathBuf,
    /// Cargo's target folder.
    pub target: PathBuf,
    pub languages: Languages,
}

impl Workspace {
    /// The folder of a problem.
    pub fn folder(&self, name: &str) -> PathBuf {
        self.root.join("problems").join(name)
    }

    pub fn build_env(&self) -> BuildEnv {
        BuildEnv { languages: self.languages.clone(), cache: self.cache(), workspace: Some(self.clone()) }
    }

    /// The folder of every problem's cases.
    pub fn testcases(&self) -> PathBuf {
        self.root.join("testcases")
    }
}

/// Reads the `text` of the file `name`. A fault is one line, with its place.
pub fn read_toml<T: DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        anyhow!("{name}: line {}: {}", before.matches('\n').count() + 1, printable(error.message().trim()))
    })
}
