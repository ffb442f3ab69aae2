//! A checkout's problems, and how a script starts its tool on them. `launch` uses `problem`.

pub mod launch;
pub mod problem;

use builder::languages::Languages;
use builder::{BuildEnv, Checkout};
use std::path::PathBuf;

#[derive(Clone)]
pub struct Workspace {
    /// The checkout, by its real path.
    pub root: PathBuf,
    /// Cargo's target folder.
    pub target: PathBuf,
    pub languages: Languages,
}

impl Workspace {
    /// The folder of a problem.
    pub fn folder(&self, name: &str) -> PathBuf {
        self.root.join("problems").join(name)
    }

    pub fn checkout(&self) -> Checkout {
        Checkout { root: self.root.clone(), target: self.target.clone() }
    }

    pub fn build_env(&self) -> BuildEnv {
        let checkout = self.checkout();
        BuildEnv { languages: self.languages.clone(), cache: checkout.cache(), checkout: Some(checkout) }
    }

    /// The folder of every problem's cases.
    pub fn testcases(&self) -> PathBuf {
        self.root.join("testcases")
    }
}
