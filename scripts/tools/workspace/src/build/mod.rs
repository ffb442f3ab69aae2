//! Turns crates and source files into programs that run.

pub mod cache;
pub mod cargo;
pub mod freshness;
pub mod installed;
mod missing;
pub mod program;
mod rust_file;
pub mod source;
pub(crate) mod stale;
pub mod view;

use crate::Workspace;
use crate::languages::Languages;
use cache::Cache;

/// What programs are built with. The installed referee has no workspace.
#[derive(Clone)]
pub struct BuildEnv {
    pub languages: Languages,
    pub cache: Cache,
    /// Where crates come from.
    pub workspace: Option<Workspace>,
}
