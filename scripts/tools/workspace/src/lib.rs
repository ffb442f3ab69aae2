//! A checkout's problems: which a command line chooses, what their folders hold, and building them.

mod audit;
pub mod cargo;
pub mod choosing;
pub mod freshness;
pub mod invocation;
pub mod maker;
pub mod options;
pub mod problem;
pub mod selection;
pub mod submissions;
pub mod tools;
pub mod view;

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;
use judge::console::harmless;
use judge::unusable;
use serde::de::DeserializeOwned;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub struct Workspace {
    /// The checkout, by its real path.
    pub root: PathBuf,
    /// Cargo's target folder.
    pub target: PathBuf,
}

impl Workspace {
    /// Whether the folder of that name under `problems` has a solution, or has had one.
    pub fn has(&self, name: &str) -> bool {
        let folder = self.folder(name);
        let has_lost_main = || folder.join("Cargo.toml").is_file() && self.testcases().join(name).is_dir();
        let is_plain_name = !name.is_empty() && !name.starts_with('.') && !name.contains('/');
        is_plain_name && (folder.join("src/main.rs").is_file() || has_lost_main())
    }

    /// The problems whose names start so, in order. No other folder is looked into.
    pub fn problems(&self, start: &str) -> Vec<String> {
        let entries = self.root.join("problems").read_dir().into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        names.filter(|name| name.starts_with(start) && self.has(name)).sorted_unstable().collect()
    }

    /// The folder of a problem.
    pub fn folder(&self, name: &str) -> PathBuf {
        self.root.join("problems").join(name)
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
        anyhow!("{name}: line {}: {}", before.matches('\n').count() + 1, harmless(error.message().trim()))
    })
}

/// A text that the user writes, without an editor's marks. Empty if there is no such file.
pub fn read_optional(path: &Path) -> Result<String> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        text => Ok(text.with_context(unusable(path))?.trim_start_matches('\u{feff}').replace('\r', "")),
    }
}
