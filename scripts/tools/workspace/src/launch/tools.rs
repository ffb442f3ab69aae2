//! The copies of the tools that the scripts run. Each keeps itself up to date.

use crate::Workspace;
use anyhow::{Context, Result};
use builder::cargo::CargoTarget;
use builder::freshness::have_changed_since;
use builder::stale::date;
use itertools::Itertools;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use support::files::{digest, hash_file, unusable};
use walkdir::{DirEntry, WalkDir};

#[derive(Clone, Copy)]
pub struct Tool {
    package: &'static str,
    folder: &'static str,
}

pub const REFEREE: Tool = Tool { package: "referee", folder: "scripts/referee" };
pub const BUNDLER: Tool = Tool { package: "bundler", folder: "scripts/tools/bundler" };
pub const STARTER: Tool = Tool { package: "problem-starter", folder: "scripts/tools/starter" };

/// All that the tools are built from.
const SOURCES: [&str; 4] = ["scripts/Cargo.toml", "scripts/Cargo.lock", "scripts/referee", "scripts/tools"];

impl Tool {
    /// Where its script looks for it.
    pub fn path(self, workspace: &Workspace) -> PathBuf {
        workspace.target.join("scripts").join(self.package)
    }

    /// Builds it and puts it in its place, unless it is fresh. Returns whether that changed it.
    pub fn install(self, workspace: &Workspace) -> Result<bool> {
        let file = self.path(workspace);
        let began = SystemTime::now();
        let sources = SOURCES.iter().flat_map(|path| sources_at(&workspace.root.join(path))).collect_vec();
        // No path goes into this, so checkouts with the same tools can share them.
        let state = || digest(sources.iter().chain([&file]).map(|path| hash_file(path)).collect_vec());
        let record = file.with_extension("record");
        // The script leaves this mark before the first build. Without it, that build has no fingerprint and
        // would be done again, which makes a new user wait a third longer.
        let mark = file.with_extension("began");
        if fs::read_to_string(&record).is_ok_and(|recorded| recorded == state()) {
            return Ok(false);
        }

        let krate = CargoTarget::of_tool(&workspace.checkout(), self.package, self.folder, date(&mark));
        let _ = fs::remove_file(mark);
        let built = &krate.build()?.executable;
        let is_new = hash_file(built) != hash_file(&file);
        if is_new {
            let moved = fs::create_dir_all(file.with_file_name("")).and_then(|()| fs::rename(built, &file));
            moved.with_context(unusable(&file))?;
        }
        let recorded = state();
        if !have_changed_since(&sources, began) {
            fs::write(&record, recorded).with_context(unusable(&record))?;
        }
        Ok(is_new)
    }
}

/// Tests are no sources. Nor is the link to the table of languages, which the scripts' tools read as they run.
fn sources_at(path: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(path).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| entry.file_name() != "tests").flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path).collect()
}
