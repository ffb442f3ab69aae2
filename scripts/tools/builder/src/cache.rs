//! Keeps work from one run to the next, and removes what has long been unused.

use crate::Checkout;
use anyhow::{Context, Result};
use itertools::Itertools;
use std::env;
use std::fs::{self, File};
use std::hash::Hash;
use std::path::{self, Path, PathBuf};
use std::time::{Duration, SystemTime};
use support::files::{self, digest, lock, unusable};
use support::shutdown;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// An entry is removed when it has been unused for this long.
const LIFETIME: Duration = DAY.saturating_mul(30);

/// Each has a folder in the cache, with a folder for each entry.
#[derive(Clone, Copy, Debug)]
pub enum CacheKind {
    Sources,
    Headers,
    Records,
    Views,
    Bundled,
    Judges,
    Limits,
    /// Only a tool that was killed leaves anything here.
    Scratch,
}

const KINDS: [CacheKind; 8] = [
    CacheKind::Sources,
    CacheKind::Headers,
    CacheKind::Records,
    CacheKind::Views,
    CacheKind::Bundled,
    CacheKind::Judges,
    CacheKind::Limits,
    CacheKind::Scratch,
];

#[derive(Clone)]
pub struct Cache(pub PathBuf);

/// A folder in the cache. It is locked while this lives.
pub struct CacheEntry {
    pub path: PathBuf,
    _lock: File,
}

impl Cache {
    /// The cache of a referee that has no workspace.
    pub fn in_home() -> Cache {
        let folder = |name| env::var_os(name).map(PathBuf::from).filter(|folder| folder.is_absolute());
        let cache = folder("XDG_CACHE_HOME").or(folder("HOME").map(|home| home.join(".cache")));
        Cache(cache.map_or("target".into(), |cache| cache.join("referee")))
    }

    /// Opens the entry for that `key`, which is empty if it is new. Waits for any other user of it.
    pub fn entry(&self, kind: CacheKind, key: impl Hash) -> Result<CacheEntry> {
        self.prune_daily();
        let path = path::absolute(self.folder(kind))?.join(digest(key));
        let folder =
            fs::create_dir_all(&path).and_then(|()| File::open(&path)).with_context(unusable(&path))?;
        lock(&folder, true);
        let _ = folder.set_modified(SystemTime::now());
        Ok(CacheEntry { path, _lock: folder })
    }

    /// Makes a folder that lasts until the tool exits.
    pub fn scratch(&self) -> Result<PathBuf> {
        let parent = self.folder(CacheKind::Scratch);
        fs::create_dir_all(&parent).with_context(unusable(&parent))?;
        shutdown::scratch_in(&parent)
    }

    /// Removes the expired entries of that kind, and all but the `most` that were used last.
    pub fn prune(&self, kind: CacheKind, most: usize) {
        let paths = files::entries(&self.folder(kind)).into_iter();
        let entries = paths.filter(|path| is_named_by_us(path)).map(|path| (age(&path), path));
        for (rank, (age, path)) in entries.sorted().enumerate() {
            let is_unwanted = rank >= most || age > LIFETIME;
            if is_unwanted && File::open(&path).is_ok_and(|folder| lock(&folder, false)) {
                let _ = fs::remove_dir_all(&path);
            }
        }
    }

    fn prune_daily(&self) {
        let mark = self.0.join(".pruned");
        if age(&mark) > DAY && fs::write(&mark, "\n").is_ok() {
            KINDS.into_iter().for_each(|kind| self.prune(kind, usize::MAX));
        }
    }

    fn folder(&self, kind: CacheKind) -> PathBuf {
        self.0.join(format!("{kind:?}").to_lowercase())
    }
}

/// The target folder is the user's to choose, so it may hold other things.
fn is_named_by_us(path: &Path) -> bool {
    let name = files::name_of(path);
    name.starts_with(".tmp") || name.len() == 16 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn age(path: &Path) -> Duration {
    let modified = path.metadata().and_then(|about| about.modified());
    modified.map_or(Duration::MAX, |time| time.elapsed().unwrap_or_default())
}

impl Checkout {
    pub fn cache(&self) -> Cache {
        Cache(self.target.clone())
    }
}
