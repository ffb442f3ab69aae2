//! A checkout's problems: which a command line chooses, what their folders hold, and building them.

pub mod cargo;
pub mod choosing;
mod freshness;
pub mod invocation;
pub mod maker;
pub mod options;
pub mod problem;
pub mod selection;
pub mod submissions;

use anyhow::{Context, Result};
use itertools::Itertools;
use judge::unusable;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub struct Workspace {
    /// The checkout, by its real path.
    pub root: PathBuf,
    /// Cargo's target folder.
    pub target: PathBuf,
    /// The names of the crates that have cases or a `main.rs`, in order.
    pub problems: Vec<String>,
}

impl Workspace {
    pub fn open(root: &Path, target: &Path) -> Workspace {
        let mut workspace = Workspace { root: root.into(), target: target.into(), problems: Vec::new() };
        let is_problem = |name: &String| {
            let folder = workspace.folder(name);
            let is_program =
                folder.join("src/main.rs").is_file() || workspace.testcases().join(name).is_dir();
            is_program && !name.starts_with('.') && folder.join("Cargo.toml").is_file()
        };
        let entries = root.join("problems").read_dir().into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        workspace.problems = names.filter(is_problem).sorted_unstable().collect();
        workspace
    }

    /// The folder of a problem's crate.
    pub fn folder(&self, name: &str) -> PathBuf {
        self.root.join("problems").join(name)
    }

    /// The folder of every problem's cases.
    pub fn testcases(&self) -> PathBuf {
        self.root.join("testcases")
    }
}

/// A text that the user writes, without an editor's marks. Empty if there is no such file.
pub fn read_optional(path: &Path) -> Result<String> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        text => Ok(text.with_context(unusable(path))?.trim_start_matches('\u{feff}').replace('\r', "")),
    }
}
