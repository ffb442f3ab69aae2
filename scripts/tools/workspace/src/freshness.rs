//! Finds what Cargo takes to be up to date, and is not.
//!
//! Cargo goes by dates, so it misses an older file that is moved in, and another checkout that shares
//! the target folder. So each file that it builds gets a record: a digest of that file and its sources.

use anyhow::{Context, Result};
use cargo_metadata::{Artifact, PackageId};
use itertools::Itertools;
use judge::unusable;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

/// Records what Cargo has just built. Returns the packages of what it has kept without a true record.
pub fn audit<'a>(root: &Path, artifacts: &'a [Artifact]) -> Result<Vec<&'a PackageId>> {
    let mut stale = Vec::new();
    // A registry's crates never change.
    for artifact in artifacts.iter().filter(|artifact| artifact.package_id.repr.starts_with("path+")) {
        let Some(built) = artifact.executable.as_ref().or(artifact.filenames.first()) else { continue };
        let built = built.as_std_path();
        let sources = sources(built).unwrap_or_else(|| vec![artifact.target.src_path.clone().into()]);
        let mut hasher = DefaultHasher::new();
        for file in sources.iter().map(|source| root.join(source)).chain([built.into()]) {
            fs::read(file).ok().hash(&mut hasher);
        }
        let digest = hasher.finish().to_string();

        let record =
            built.with_file_name(format!(".{}.digest", built.file_name().unwrap_or_default().display()));
        if !artifact.fresh {
            fs::write(&record, digest).with_context(unusable(&record))?;
        } else if fs::read_to_string(&record).ok() != Some(digest) {
            stale.push(&artifact.package_id);
        }
    }
    Ok(stale.into_iter().unique().collect())
}

/// The files that `built` was made of, from the rule for `make` that stands beside it.
fn sources(built: &Path) -> Option<Vec<PathBuf>> {
    let stem = built.file_stem()?.to_str()?;
    let stems = [stem, stem.strip_prefix("lib").unwrap_or(stem)];
    let rules =
        stems.iter().find_map(|stem| fs::read_to_string(built.with_file_name(format!("{stem}.d"))).ok())?;
    // A space within a name is escaped.
    let rule = rules.lines().next()?.replace("\\ ", "\0");
    let (_, names) = rule.rsplit_once(": ")?;
    Some(names.split(' ').map(|name| name.replace('\0', " ").into()).collect())
}
