//! Finds stale builds that Cargo reused.
//!
//! Cargo notices a source that is newer than its build. A fingerprint notices one that has changed without that.

use super::cache::CacheKind;
use super::freshness::{self, By, Fingerprint};
use super::view::{View, resolved};
use anyhow::{Context, Result};
use cargo_metadata::Artifact;
use itertools::Itertools;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use support::files::unusable;

/// Fingerprints the artifacts that were built since `began`. Returns the packages to build again.
pub fn packages(view: &View, artifacts: &[Artifact], began: SystemTime) -> Result<Vec<String>> {
    let programs = artifacts.iter().filter_map(|artifact| artifact.executable.as_ref());
    let lists: Vec<_> = programs.map(|program| sources_of(view, program.as_ref())).try_collect()?;
    let mut stale = Vec::new();
    // A registry's crates never change.
    for artifact in artifacts.iter().filter(|artifact| artifact.package_id.repr.starts_with("path+")) {
        if is_stale(view, artifact, &lists, began)? {
            stale.push(package_of(artifact).to_string());
        }
    }
    Ok(stale.into_iter().unique().collect())
}

/// Each of the `lists` has the sources of one program, and of the user's libraries in it.
fn is_stale(view: &View, artifact: &Artifact, lists: &[Vec<PathBuf>], began: SystemTime) -> Result<bool> {
    if artifact.target.is_custom_build() || artifact.target.is_proc_macro() {
        // These run during the build, and may read any file without saying so.
        return Ok(artifact.fresh);
    }
    let Some(product) = artifact.executable.as_ref().or(artifact.filenames.first()) else { return Ok(false) };
    let product = product.as_std_path();
    let entry = view.checkout.cache().entry(CacheKind::Records, (&artifact.manifest_path, product))?;
    if artifact.fresh {
        let is_missed_by_cargo = |path: &Path| path.exists() && date(path) <= date(product);
        return Ok(Fingerprint::load(&entry.path, "")
            .is_none_or(|fingerprint| fingerprint.changed().any(is_missed_by_cargo)));
    }

    Fingerprint::remove(&entry.path);
    // If no program was built, the library's sources are unknown.
    let first_source = resolved(artifact.target.src_path.as_ref());
    let Some(sources) = lists.iter().find(|list| list.iter().any(|path| resolved(path) == first_source))
    else {
        return Ok(false);
    };
    let mut fingerprint = Fingerprint::default();
    fingerprint.add(By::Contents, sources.iter().cloned().chain([product.into()]));
    if freshness::have_changed_since(sources, began) {
        return Ok(true);
    }
    if !freshness::may_embed_files(sources) {
        fingerprint.save(&entry.path, "")?;
    }
    Ok(false)
}

/// From the dep-info file that Cargo puts beside each program for other tools to read.
fn sources_of(view: &View, program: &Path) -> Result<Vec<PathBuf>> {
    let file = program.with_extension("d");
    let rules = fs::read_to_string(&file).with_context(unusable(&file))?;
    let problems = view.checkout.root.join("problems");
    let target = &view.checkout.target;
    let is_generated = |path: &PathBuf| path.starts_with(target) && !path.starts_with(&problems);
    Ok(freshness::prerequisites(&rules)
        .iter()
        .map(|path| view.real(path))
        .filter(|path| !is_generated(path))
        .collect())
}

pub fn date(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

/// Its id is `URL#NAME@VERSION`, or `URL#VERSION` if the URL ends in its name.
fn package_of(artifact: &Artifact) -> &str {
    let (address, label) = artifact.package_id.repr.rsplit_once('#').unwrap_or_default();
    label.split_once('@').map_or(address.rsplit('/').next().unwrap_or_default(), |(name, _)| name)
}
