//! Gives a Rust file the crates that it needs: those of the problem that it stands in, or else the template's.
//!
//! rustc tries the file alone first, so one that needs no crate never waits for Cargo.

use super::BuildEnv;
use super::cache::CacheKind;
use super::cargo::CargoTarget;
use super::languages::Family;
use super::missing::{crate_names, is_package_of};
use super::source::checks::Checks;
use super::source::{BuildFailed, Purpose, Source};
use crate::{Checkout, read_toml};
use anyhow::{Result, anyhow, bail};
use judge::process::command::Runnable;
use judge::process::wire::Limits;
use std::fs;
use std::path::{Path, PathBuf};
use support::console;
use support::files::{read_optional, write_atomically};
use toml::{Table, Value};

const TEMPLATE: &str = "scripts/template";
const PACKAGE: &str = "rust-file";

/// The manifest whose dependencies a file may use.
struct HostManifest {
    /// From the root.
    manifest: PathBuf,
    /// Where its relative paths start. The template's are written for a problem's folder.
    base: PathBuf,
    dependencies: Table,
}

impl Source {
    /// Builds it, and if it is a Rust file that fails for want of crates, builds it with them.
    pub(super) fn build_with_crates(&self, env: &BuildEnv, limits: Limits) -> Result<Runnable> {
        if !self.may_use_crates() {
            return self.build(&env.cache, limits);
        }
        self.build_quietly(&env.cache, limits).or_else(|error| self.as_crate(env, error)?.runnable())
    }

    fn may_use_crates(&self) -> bool {
        self.purpose == Purpose::Own && self.path.is_file() && self.language.family == Family::Rust
    }

    /// The crate that mends the `error` of its plain build. With none, that error is shown and returned.
    pub fn as_crate(&self, env: &BuildEnv, error: anyhow::Error) -> Result<CargoTarget> {
        let Some(BuildFailed { output, .. }) = error.downcast_ref() else { return Err(error) };
        let missing = crate_names(output);
        let Some(first) = missing.first() else {
            console::detail(output);
            return Err(error);
        };
        let Some(checkout) = &env.checkout else {
            console::detail(output);
            bail!(
                "{error}; the installed referee has no crates, such as {first}, so use the workspace's scripts"
            );
        };
        let host = HostManifest::for_file(checkout, &self.path)?;
        if !missing.iter().any(|name| host.has(name)) {
            console::detail(output);
            bail!("{error}; if {first} is a crate, add it to {}", host.manifest.display());
        }
        if !self.flags.is_empty() {
            console::note_once(&format!(
                "Cargo builds {}, as it uses crates, so its --flags are left out",
                self.shown.display()
            ));
        }

        let entry = env.cache.entry(CacheKind::Sources, (&self.path, PACKAGE))?;
        let manifest = self.manifest(checkout, host)?.to_string();
        let lock = fs::read(checkout.root.join("Cargo.lock")).unwrap_or_default();
        write_atomically(&entry.path.join("Cargo.toml"), manifest.as_bytes())?;
        write_atomically(&entry.path.join("Cargo.lock"), &lock)?;
        Ok(CargoTarget::in_folder(checkout, &entry.path)?.with_checks(self.checks != Checks::None))
    }

    /// The root's manifest, with its profiles and its versions of crates, for a package of this file alone.
    fn manifest(&self, checkout: &Checkout, host: HostManifest) -> Result<Table> {
        let mut manifest = read_manifest(checkout, "Cargo.toml".as_ref())?;
        anchor_paths(&mut manifest, &checkout.root);
        if let Some(Value::Table(members)) = manifest.get_mut("workspace") {
            members.retain(|key, _| !["members", "default-members", "exclude"].contains(&key));
        }
        let mut dependencies = host.dependencies;
        anchor_paths(&mut dependencies, &host.base);
        for (_, dependency) in dependencies.iter_mut() {
            if let Value::Table(dependency) = dependency {
                dependency.remove("optional");
            }
        }
        let path = self.path.to_str().ok_or_else(|| anyhow!("Cargo cannot build {:?}", self.path))?;
        let table = |entries: &[(&str, &str)]| {
            Table::from_iter(entries.iter().map(|&(key, text)| (key.into(), text.into())))
        };
        let package =
            table(&[("name", PACKAGE), ("version", "0.1.0"), ("edition", self.edition().unwrap_or("2021"))]);
        manifest.insert("package".into(), package.into());
        manifest.insert("bin".into(), vec![table(&[("name", PACKAGE), ("path", path)])].into());
        manifest.insert("dependencies".into(), dependencies.into());
        Ok(manifest)
    }

    /// That of its plain build, if the table of languages names one.
    pub fn edition(&self) -> Option<&str> {
        let words = self.language.build.iter().flat_map(|words| &words.0).flat_map(|word| word.split('='));
        words.skip_while(|&word| word != "--edition").nth(1)
    }
}

impl HostManifest {
    fn for_file(checkout: &Checkout, file: &Path) -> Result<HostManifest> {
        let problems = checkout.root.join("problems");
        let real = fs::canonicalize(file)?;
        let own_folder = real.ancestors().find(|folder| folder.parent() == Some(&problems));
        let (folder, base) = match own_folder {
            Some(folder) if folder.join("Cargo.toml").is_file() => {
                (folder.strip_prefix(&checkout.root)?, folder.into())
            }
            _ => (Path::new(TEMPLATE), problems.join(PACKAGE)),
        };
        let manifest = folder.join("Cargo.toml");
        let dependencies = match read_manifest(checkout, &manifest)?.remove("dependencies") {
            Some(Value::Table(dependencies)) => dependencies,
            _ => Table::new(),
        };
        Ok(HostManifest { manifest, base, dependencies })
    }

    /// Whether it has the crate that Rust knows by that `name`.
    fn has(&self, name: &str) -> bool {
        self.dependencies.keys().any(|package| is_package_of(package, name))
    }
}

/// `file` is from the root.
fn read_manifest(checkout: &Checkout, file: &Path) -> Result<Table> {
    read_toml(&file.to_string_lossy(), &read_optional(&checkout.root.join(file))?)
}

/// Has each `path` in the table start from `base`.
fn anchor_paths(table: &mut Table, base: &Path) {
    for (key, value) in table.iter_mut() {
        match value {
            Value::String(path) if key == "path" => *path = base.join(&path).to_string_lossy().into(),
            Value::Table(inner) => anchor_paths(inner, base),
            _ => {}
        }
    }
}
