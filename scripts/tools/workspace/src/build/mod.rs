//! Turns crates and source files into programs that run.

pub mod cache;
pub mod cargo;
pub mod freshness;
pub mod installed;
mod missing;
pub mod program;
pub mod source;
pub(crate) mod stale;
pub mod view;

use crate::languages::Languages;
use cache::Cache;

/// What programs are built with. The installed referee has these too, with no workspace.
#[derive(Clone)]
pub struct BuildEnv {
    pub languages: Languages,
    pub cache: Cache,
}
