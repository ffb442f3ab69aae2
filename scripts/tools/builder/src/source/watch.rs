//! The paths that decide whether a build of C or C++ is stale.
//!
//! Those are the files that were read, and each place where a new header would be found first.

use super::gcc::Dependencies;
use crate::freshness::{By, Fingerprint};
use itertools::Itertools;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// Adds them to the fingerprint, but for those under the build's own folder `home`. What is in the compiler's
/// `own_folders` is too much to read each time, and is stamped by its status.
pub fn add_to(
    fingerprint: &mut Fingerprint,
    dependencies: &Dependencies,
    own_folders: &[PathBuf],
    home: &Path,
) {
    let is_systems = |path: &Path| own_folders.iter().any(|folder| path.starts_with(folder));
    let mut paths = BTreeSet::from_iter(dependencies.files.iter().cloned());
    // The folders in the headers' names, such as `bits` in `bits/stdc++.h`.
    let mut subfolders = BTreeSet::from([PathBuf::new()]);
    for file in &dependencies.files {
        let names = dependencies.search_path.iter().filter_map(|folder| file.strip_prefix(folder).ok());
        subfolders.extend(names.filter_map(Path::parent).map(PathBuf::from));
        if !is_systems(file) {
            for name in header_names(&String::from_utf8_lossy(&fs::read(file).unwrap_or_default())) {
                paths.insert(first_missing(&file.with_file_name("").join(name)));
                subfolders.extend(Path::new(name).parent().map(PathBuf::from));
            }
        }
    }
    let searched = dependencies.search_path.iter().cartesian_product(&subfolders);
    paths.extend(searched.map(|(folder, subfolder)| first_missing(&folder.join(subfolder))));

    let (systems, users): (Vec<_>, _) =
        paths.into_iter().filter(|path| !path.starts_with(home)).partition(|path| is_systems(path));
    fingerprint.add(By::Status, systems.into_iter().chain(dependencies.programs.clone()));
    fingerprint.add(By::Contents, users);
}

/// What may name a header in the text's directives. A macro may name any, for which the empty name stands.
fn header_names(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for line in text.lines().filter(|line| line.contains("include") || line.contains("define")) {
        let quoted = line.split('"').skip(1).step_by(2);
        let bracketed = line.split('<').skip(1).filter_map(|rest| Some(rest.split_once('>')?.0));
        let found = quoted
            .chain(bracketed)
            .filter(|name| line.contains("include") || name.contains('.'))
            .collect_vec();
        let is_computed = found.is_empty() && line.trim_start().starts_with('#') && line.contains("include");
        names.extend(if is_computed { vec![""] } else { found });
    }
    names
}

/// The path, or the first step on the way to it that is missing.
fn first_missing(path: &Path) -> PathBuf {
    path.ancestors().take_while(|step| !step.exists()).last().unwrap_or(path).components().collect()
}
