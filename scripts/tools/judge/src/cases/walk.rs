//! Lists the files under a folder, following links, and entering each folder once.

use anyhow::{Context, Result, bail};
use std::collections::{HashSet, VecDeque};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// Files reached without a link come first, so that they go by their own names.
pub fn files(top: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut linked_files = Vec::new();
    let mut entered = HashSet::new();
    let mut folders = VecDeque::from([top.to_path_buf()]);
    while let Some(folder) = folders.pop_front() {
        let listing = fs::metadata(&folder).and_then(|about| Ok((about, fs::read_dir(&folder)?)));
        let is_hidden = folder
            .strip_prefix(top)
            .is_ok_and(|below| below.iter().any(|name| name.as_encoded_bytes()[0] == b'.'));
        let (about, entries) = match listing {
            Ok(listing) => listing,
            Err(_) if is_hidden => continue,
            Err(_) => bail!("cannot read {}", folder.display()),
        };
        if !entered.insert((about.dev(), about.ino())) {
            continue;
        }

        let entries = entries.map(|entry| entry.and_then(|entry| Ok((entry.path(), entry.file_type()?))));
        let mut entries: Vec<_> = entries
            .collect::<std::io::Result<_>>()
            .with_context(|| format!("cannot read {}", folder.display()))?;
        entries.sort_unstable_by(|(a, _), (b, _)| a.as_os_str().cmp(b.as_os_str()));
        for (path, kind) in entries {
            match (kind.is_symlink(), kind.is_dir()) {
                (true, _) if path.is_dir() => folders.push_back(path),
                (true, _) => linked_files.push(path),
                (false, true) => folders.push_front(path),
                (false, false) => files.push(path),
            }
        }
    }
    files.append(&mut linked_files);
    Ok(files)
}
