//! The judge's own Rust and crates, as far as this machine can have them.

use crate::crates::Crate;
use crate::plan::BundlePlan;
use crate::rustc::{self, Rustc};
use anyhow::{Result, ensure};
use builder::Checkout;
use builder::cache::CacheKind;
use builder::judges::{OnlineJudge, Version};
use builder::view::{CargoOutput, build_folders};
use cargo_metadata::Artifact;
use itertools::Itertools;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use support::console;

/// The part of a manifest that makes a crate of nothing but dependencies.
const MANIFEST: &str = "workspace = {}
package = { name = 'judges-crates', version = '0.0.0', edition = '2018' }
lib.path = 'lib.rs'
[dependencies]
";

/// These override whatever the user has set for Cargo, as no judge has that.
const CARGOS_DEFAULTS: [(&str, &str); 6] = [
    ("CARGO_ENCODED_RUSTFLAGS", ""),
    ("CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS", "false"),
    ("CARGO_PROFILE_RELEASE_LTO", "false"),
    ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "3"),
    ("CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS", "false"),
    ("CARGO_PROFILE_RELEASE_PANIC", "unwind"),
];

pub struct JudgeToolchain<'a> {
    judge: &'a OnlineJudge,
    checkout: &'a Checkout,
    /// The folder of the judge's cargo and rustc, if rustup has them.
    pub folder: Option<PathBuf>,
}

impl<'a> JudgeToolchain<'a> {
    pub fn of(judge: &'a OnlineJudge, checkout: &'a Checkout) -> JudgeToolchain<'a> {
        JudgeToolchain { judge, checkout, folder: judge.rust.as_ref().and_then(toolchain) }
    }

    /// Whether our Rust, and what Cargo has built for the problem, seem to be no different from the judge's.
    pub fn is_like_ours(&self, plan: &BundlePlan) -> bool {
        let is_exact = |krate: &Crate| self.version(krate).is_some_and(|own| own.covers(&krate.version));
        self.folder.is_none() && plan.crates_outside().all(|krate| is_exact(krate) && !krate.has_checks)
    }

    /// What takes the place of `ours`.
    pub fn compiler(&self, plan: &BundlePlan, ours: &Rustc) -> Result<Rustc> {
        let crates = plan.crates_outside().collect_vec();
        let program = self.folder.as_ref().map(|folder| folder.join("rustc"));
        let mut compiler = Rustc { program, options: self.judge.cfg_options(), ..ours.clone() };
        if crates.is_empty() {
            return Ok(compiler);
        }

        let lines = crates.iter().map(|krate| {
            // One that is left to a judge that may lack it stays as it is.
            let version = self.version(krate).map_or(&krate.version, |Version(own)| own);
            dependency(&krate.package, version, &krate.asked)
        });
        console::progress(&format!("building the crates of {}", self.judge.name));
        let built =
            self.cargo(&["build", "--release", "--message-format=json"], &lines.collect::<String>())?;
        for artifact in built.lines().filter_map(|line| serde_json::from_str::<Artifact>(line).ok()) {
            let name = artifact.target.name.replace('-', "_");
            let Some(file) = artifact.filenames.first().map(|file| file.as_std_path()) else { continue };
            // What a procedural macro uses is built too, but not optimised.
            let is_for_program = artifact.profile.opt_level != "0" || artifact.target.is_proc_macro();
            let is_pinned = |krate: &&Crate| {
                let (_, version) = artifact.package_id.repr.rsplit_once(['@', '#']).unwrap_or_default();
                krate.name == name && self.version(krate).is_none_or(|own| own.covers(version))
            };
            if is_for_program && crates.iter().any(is_pinned) {
                compiler.options.push(rustc::option(&format!("--extern={name}="), file));
            }
            compiler.options.push(rustc::option("-Ldependency=", &file.with_file_name("")));
        }
        Ok(compiler)
    }

    /// Downloads all of the judge's crates, so that none needs the network later.
    pub fn fetch(&self) -> Result<()> {
        let crates = self.judge.crates.iter();
        let lines: String =
            crates.map(|(package, Version(own))| dependency(package, own, &BTreeSet::new())).collect();
        self.cargo(&["fetch", "--target", &rustc::host(&self.checkout.root)?], &lines).map(drop)
    }

    fn version(&self, krate: &Crate) -> Option<&'a Version> {
        if krate.is_supplied_by(self.judge) { self.judge.crates.get(&krate.package) } else { None }
    }

    /// Runs Cargo on a crate with those `dependencies`, and returns what it has printed.
    fn cargo(&self, arguments: &[&str], dependencies: &str) -> Result<String> {
        let cache = self.checkout.cache();
        let host = rustc::host(&self.checkout.root)?;
        let target = cache.entry(CacheKind::Judges, "target")?;
        let home = cache.entry(CacheKind::Judges, (dependencies, &self.folder))?.path;
        if !home.join("lib.rs").exists() {
            fs::write(home.join("Cargo.toml"), format!("{MANIFEST}{dependencies}"))?;
            fs::write(home.join("lib.rs"), "")?;
        }
        let answer = CargoOutput::of(|| {
            let mut cargo = Command::new(self.folder.clone().unwrap_or_default().join("cargo"));
            cargo.args(arguments).args(["--quiet", "--manifest-path"]).arg(home.join("Cargo.toml"));
            cargo.current_dir(&self.checkout.root).envs(build_folders(&target.path));
            cargo.env("CARGO_BUILD_TARGET", &host).envs(CARGOS_DEFAULTS);
            // What the judge's crates use in turn must suit this Rust.
            cargo.env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback");
            cargo.envs(self.folder.iter().map(|folder| ("RUSTC", folder.join("rustc"))));
            cargo
        })?;
        ensure!(answer.succeeded, "{}", answer.complaint());
        Ok(answer.output)
    }
}

/// A manifest's line for just that version.
fn dependency(package: &str, version: &str, features: &BTreeSet<String>) -> String {
    format!("{package:?} = {{ version = \"={version}\", features = {:?} }}\n", Vec::from_iter(features))
}

/// rustup is only asked what it has, so it installs nothing.
fn toolchain(version: &Version) -> Option<PathBuf> {
    let listed = Command::new("rustup").args(["toolchain", "list", "--verbose"]).output().ok()?;
    let lines = String::from_utf8_lossy(&listed.stdout).into_owned();
    let line = lines.lines().rfind(|line| version.covers(full_version(line).as_str()))?;
    Some(Path::new(&line[line.find('/')?..]).join("bin"))
}

/// The version that opens a toolchain's name, such as `1.89-x86_64-apple-darwin`, with all three numbers.
fn full_version(toolchain: &str) -> String {
    toolchain.split('-').next().unwrap_or_default().split('.').chain(["0"]).take(3).join(".")
}
