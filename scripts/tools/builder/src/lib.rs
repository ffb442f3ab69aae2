//! Turns crates and source files into programs that run. It is a part of the referee, and no stable interface.

pub mod cache;
pub mod cargo;
pub mod freshness;
pub mod installed;
pub mod judges;
pub mod languages;
mod missing;
pub mod program;
mod rust_file;
pub mod source;
pub mod stale;
pub mod view;

use anyhow::{Result, anyhow};
use cache::Cache;
use languages::Languages;
use serde::de::DeserializeOwned;
use std::path::PathBuf;
use support::text::printable;

/// Where Cargo builds from, and to.
#[derive(Clone, Default)]
pub struct Checkout {
    /// By its real path.
    pub root: PathBuf,
    /// Cargo's target folder.
    pub target: PathBuf,
}

/// What programs are built with. The installed referee has no checkout.
#[derive(Clone)]
pub struct BuildEnv {
    pub languages: Languages,
    pub cache: Cache,
    /// Where crates come from.
    pub checkout: Option<Checkout>,
}

/// Reads the `text` of the file `name`. A fault is one line, with its place.
pub fn read_toml<T: DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        anyhow!("{name}: line {}: {}", before.matches('\n').count() + 1, printable(error.message().trim()))
    })
}
