//! Lists the files under a folder, following links.

use anyhow::{Result, bail};
use std::collections::{HashSet, VecDeque};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use support::files::is_hidden;
use walkdir::{DirEntry, WalkDir};

/// How often a folder is listed if several links lead to it.
#[derive(Clone, Copy, PartialEq)]
pub enum Visits {
    Once,
    ByEveryPath,
}

/// A hidden folder and a link that leads nowhere count as files. What is reached without a link comes first,
/// so that it goes by its own name.
pub fn files(top: &Path, visits: Visits) -> Result<Vec<PathBuf>> {
    if !top.is_dir() {
        return Ok(vec![top.into()]);
    }
    let mut files = Vec::new();
    let mut linked_files = Vec::new();
    let mut visited = HashSet::new();
    let mut is_first_visit = |entry: &DirEntry| {
        entry.path().metadata().map_or(true, |folder| visited.insert((folder.dev(), folder.ino())))
    };
    let by_bytes = |a: &PathBuf, b: &PathBuf| a.as_os_str().cmp(b.as_os_str());
    let mut roots = VecDeque::from([top.to_path_buf()]);
    while let Some(root) = roots.pop_front() {
        if visits == Visits::ByEveryPath && leads_back(top, &root) {
            continue;
        }
        let first = files.len();
        // With a slash at its end, a link is the folder that it leads to.
        let mut entries = WalkDir::new(root.join("")).into_iter();
        let mut linked_folders = Vec::new();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => bail!("cannot read {}", error.path().unwrap_or(&root).display()),
            };
            let is_hidden = entry.depth() > 0 && is_hidden(entry.path());
            if entry.file_type().is_dir() {
                if is_hidden {
                    entries.skip_current_dir();
                    files.push(entry.into_path());
                } else if visits == Visits::Once && !is_first_visit(&entry) {
                    entries.skip_current_dir();
                }
            } else if !entry.file_type().is_symlink() {
                files.push(entry.into_path());
            } else if entry.path().is_dir() && !is_hidden {
                linked_folders.push(entry.into_path());
            } else {
                linked_files.push(entry.into_path());
            }
        }
        files[first..].sort_unstable_by(by_bytes);
        linked_folders.sort_unstable_by(by_bytes);
        roots.extend(linked_folders);
    }
    linked_files.sort_unstable_by(by_bytes);
    files.append(&mut linked_files);
    Ok(files)
}

/// Whether the `link` leads to a folder on its own way down from `top`, or to one that holds such a folder.
fn leads_back(top: &Path, link: &Path) -> bool {
    let Ok(target) = link.canonicalize() else { return false };
    let mut way = link.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
    way.any(|folder| folder.canonicalize().is_ok_and(|real| real.starts_with(&target)))
}
