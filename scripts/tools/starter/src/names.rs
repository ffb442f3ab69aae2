//! What a problem may be called.

use anyhow::{Result, ensure};
use builder::cargo::package_name;
use serde::Deserialize;
use std::collections::HashSet;
use std::fs;
use std::path::Path;
use support::files::entries;
use workspace::Workspace;
use workspace::problem::choosing::plain;

/// Cargo keeps these for its own folders, and Rust for its own crates.
const RESERVED: &str = "build deps examples incremental alloc core proc-macro std test self crate super";

/// The names that are in use, as Cargo compares them.
pub struct Taken(HashSet<String>);

impl Taken {
    pub fn find(workspace: &Workspace) -> Taken {
        let crates =
            ["problems", "scripts", "scripts/tools"].map(|folder| entries(&workspace.root.join(folder)));
        let examples = crates[0].iter().flat_map(|folder| entries(&folder.join("examples")));
        let files = crates[0]
            .iter()
            .cloned()
            .chain(examples)
            .filter_map(|path| Some(path.file_stem()?.to_str()?.to_string()));

        let locks =
            ["Cargo.lock", "scripts/Cargo.lock"].map(|lock| registry_crates(&workspace.root.join(lock)));
        let packages =
            crates.iter().flatten().filter_map(|folder| package_name(folder)).chain(locks.concat());
        Taken(
            RESERVED
                .split(' ')
                .map(String::from)
                .chain(files)
                .chain(packages)
                .map(|name| plain(&name))
                .collect(),
        )
    }

    /// Takes a name that the user has chosen.
    pub fn claim(&mut self, name: &str) -> Result<()> {
        let is_allowed = |character: char| character.is_ascii_alphanumeric() || "-_".contains(character);
        let is_valid =
            name.starts_with(|first: char| first.is_ascii_alphabetic()) && name.chars().all(is_allowed);
        ensure!(is_valid, "a NAME is a letter, then letters, digits, - and _");
        ensure!(self.0.insert(plain(name)), "the name '{name}' is taken");
        Ok(())
    }
}

/// The first of `wanted`, `wanted-2` and so on that neither a crate nor a folder of cases has.
pub fn free(workspace: &Workspace, wanted: &str) -> String {
    let Taken(taken) = Taken::find(workspace);
    let mut name = wanted.to_string();
    for suffix in 2.. {
        if !taken.contains(&name) && workspace.testcases().join(&name).symlink_metadata().is_err() {
            break;
        }
        name = format!("{wanted}-{suffix}");
    }
    name
}

/// A lock file may still list a problem that is gone, so only its registry crates count.
fn registry_crates(lock: &Path) -> Vec<String> {
    #[derive(Default, Deserialize)]
    struct Lock {
        package: Vec<LockedPackage>,
    }
    #[derive(Deserialize)]
    struct LockedPackage {
        name: String,
        source: Option<String>,
    }
    let lock: Lock = toml::from_str(&fs::read_to_string(lock).unwrap_or_default()).unwrap_or_default();
    lock.package.into_iter().filter(|package| package.source.is_some()).map(|package| package.name).collect()
}
