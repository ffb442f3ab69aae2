//! Whether a build may be used again.
//!
//! Dates cannot tell, as an older file may be moved in, and two checkouts may share a target folder.
//! So each build gets a fingerprint, with a stamp for each file that it read or wrote.

use anyhow::{Context, Result};
use itertools::Itertools;
use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::os::unix::{ffi::OsStrExt, fs::MetadataExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use support::files::{digest, hash_file, unusable};

/// What a stamp is made from.
#[derive(Clone, Copy, PartialEq)]
pub enum By {
    /// A file's bytes, or the names in a folder.
    Contents,
    /// The time of the last change of status, which cannot be set back. It is for what is too large to read.
    Status,
}

#[derive(Default)]
pub struct Fingerprint(Vec<(String, PathBuf)>);

impl Fingerprint {
    /// Stamps the paths as they are now. One that is missing gets a stamp too.
    pub fn add(&mut self, by: By, paths: impl IntoIterator<Item = PathBuf>) {
        self.0.extend(paths.into_iter().map(|path| (stamp(by, &path), path)));
    }

    /// The paths that are no longer as they were stamped.
    pub fn changed(&self) -> impl Iterator<Item = &Path> {
        let by = |old: &str| if old.starts_with('s') { By::Status } else { By::Contents };
        self.0.iter().filter(move |(old, path)| stamp(by(old), path) != *old).map(|(_, path)| &**path)
    }

    /// The fingerprint in that folder, if it is whole and was saved with the same `context`.
    pub fn load(folder: &Path, context: &str) -> Option<Fingerprint> {
        let bytes = fs::read(folder.join("record")).ok()?;
        let fields = bytes.strip_suffix(format!("end {context}").as_bytes())?.split(|&byte| byte == 0);
        let entry = |(stamp, path)| (String::from_utf8_lossy(stamp).into(), OsStr::from_bytes(path).into());
        Some(Fingerprint(fields.tuples().map(entry).collect()))
    }

    /// Whether that folder has such a fingerprint, and none of its paths has changed.
    pub fn is_fresh(folder: &Path, context: &str) -> bool {
        Fingerprint::load(folder, context).is_some_and(|fingerprint| fingerprint.changed().next().is_none())
    }

    /// `context` stands for all else that the build depends on, such as its flags.
    pub fn save(&self, folder: &Path, context: &str) -> Result<()> {
        let file = folder.join("record");
        let ending = format!("end {context}");
        let fields = self.0.iter().flat_map(|(stamp, path)| [stamp.as_bytes(), path.as_os_str().as_bytes()]);
        fs::write(&file, fields.chain([ending.as_bytes()]).collect_vec().join(&0))
            .with_context(unusable(&file))
    }

    pub fn remove(folder: &Path) {
        let _ = fs::remove_file(folder.join("record"));
    }
}

pub fn stamp(by: By, path: &Path) -> String {
    if by == By::Status {
        let status = path.metadata().ok().map(|about| (about.ino(), about.ctime(), about.ctime_nsec()));
        return format!("s{}", digest(status));
    }
    match path.read_dir() {
        Ok(entries) => digest(entries.flatten().map(|entry| entry.file_name()).sorted().collect_vec()),
        Err(_) => digest(hash_file(path)),
    }
}

/// Whether any of the files has been written or moved into place since `time`.
pub fn have_changed_since(files: &[PathBuf], time: SystemTime) -> bool {
    let has_changed = |about: Metadata| {
        let changed = SystemTime::UNIX_EPOCH + Duration::new(about.ctime() as u64, about.ctime_nsec() as u32);
        // When a folder only gains or loses a file, its date moves too.
        let was_not_moved = about.is_dir() && about.modified().is_ok_and(|date| date == changed);
        changed >= time && !was_not_moved
    };
    let ways = files.iter().flat_map(|file| file.ancestors()).unique().map(fs::symlink_metadata);
    ways.chain(files.iter().map(fs::metadata)).flatten().any(has_changed)
}

/// Whether inline assembly in these sources may read other files. No compiler lists those.
pub fn may_embed_files<'a>(sources: impl IntoIterator<Item = &'a PathBuf>) -> bool {
    let mut has_assembly = false;
    let mut has_directive = false;
    for source in sources {
        let text = String::from_utf8_lossy(&fs::read(source).unwrap_or_default()).to_ascii_lowercase();
        has_assembly |= text.contains("asm");
        has_directive |= text.contains("incbin") || text.contains(".include");
    }
    has_assembly && has_directive
}

/// The files that a compiler has read, from its rules for `make`.
pub fn prerequisites(rules: &str) -> Vec<PathBuf> {
    // A line may be continued, and some marks within a name are escaped.
    let rules = rules.replace("\\\n", "").replace("\\ ", "\0").replace("\\#", "#");
    let lists = rules.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.rsplit_once(": "));
    let names = lists.flat_map(|(_, names)| names.split(' ')).filter(|name| !name.is_empty());
    // Compilers differ on whether `$` is doubled.
    let path =
        |name: String| PathBuf::from(if Path::new(&name).exists() { name } else { name.replace("$$", "$") });
    names.map(|name| path(name.replace('\0', " "))).unique().collect()
}
