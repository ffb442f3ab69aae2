//! Caches the work on another author's crate, which never changes.

use anyhow::Result;
use builder::cache::{Cache, CacheKind};
use std::hash::Hash;
use std::{env, fs};
use support::files::write_atomically;

/// What this very bundler has made for that `key` before, or else what `make` gives now.
pub fn get_or_make(cache: &Cache, key: impl Hash, make: impl FnOnce() -> Result<String>) -> Result<String> {
    let bundler = env::current_exe()?.metadata()?;
    let entry = cache.entry(CacheKind::Bundled, (key, bundler.len(), bundler.modified()?))?;
    let file = entry.path.join("text");
    if let Ok(text) = fs::read_to_string(&file) {
        return Ok(text);
    }
    let text = make()?;
    write_atomically(&file, text.as_bytes())?;
    Ok(text)
}
