//! The workspace as Cargo would see it if only some of its crates were there.
//!
//! Cargo reads every member of a workspace, and stops if one is broken. So it is given another root:
//! the same manifest and lock file, but for the list of members, and links to the real folders. That root
//! stands as deep in a mirror as the real one does on the disk, so a path may lead out of the project.

use super::cache::CacheKind;
use crate::{Checkout, read_toml};
use anyhow::{Context, Result, ensure};
use cargo_metadata::Metadata;
use itertools::Itertools;
use serde::Deserialize;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{IsTerminal, stderr};
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use support::files::lock;
use support::files::read_optional;
use support::files::unusable;
use support::{child, console};
use toml::{Spanned, Value};

/// The mirror's name in the target folder.
const MIRROR: &str = "view-of";

/// The root's profile for `--debug`, for a crate in another workspace.
const CHECKED_PROFILE: &[&str] = &[
    "--config=profile.checked.inherits='release'",
    "--config=profile.checked.debug='line-tables-only'",
    "--config=profile.checked.debug-assertions=true",
    "--config=profile.checked.overflow-checks=true",
];

/// While it lives, no other run builds in the target folder.
pub struct View<'a> {
    pub checkout: &'a Checkout,
    mirror: PathBuf,
    manifest: PathBuf,
    /// What each call of Cargo gets besides.
    options: &'static [&'static str],
    _lock: File,
}

/// What Cargo has printed.
pub struct CargoOutput {
    pub succeeded: bool,
    pub output: String,
    pub errors: String,
}

#[derive(Deserialize)]
struct Root {
    workspace: Members,
}

#[derive(Deserialize)]
struct Members {
    members: Spanned<Value>,
}

impl<'a> View<'a> {
    /// Each member is a crate's folder, from the root. The tools are seen as they are, as their workspace holds no
    /// problem, and so is a crate outside the root's workspace.
    pub fn of(checkout: &'a Checkout, members: &[&Path]) -> Result<View<'a>> {
        View::in_mirror(checkout, checkout.target.join(MIRROR), members)
    }

    /// What stands for `/` in the paths that a crate was built from.
    pub fn mirror_of(checkout: &Checkout) -> PathBuf {
        fs::canonicalize(&checkout.target).unwrap_or_default().join(MIRROR)
    }

    /// The manifest of a view of those problems, which no later view replaces.
    pub fn lasting(checkout: &Checkout, names: &[std::ffi::OsString]) -> Result<PathBuf> {
        let members = names.iter().map(|name| Path::new("problems").join(name)).collect_vec();
        let mirror = checkout.cache().entry(CacheKind::Views, names)?.path;
        Ok(View::in_mirror(checkout, mirror, &members.iter().map(|member| &**member).collect_vec())?.manifest)
    }

    fn in_mirror(checkout: &'a Checkout, mirror: PathBuf, members: &[&Path]) -> Result<View<'a>> {
        let root = &checkout.root;
        let held = fs::create_dir_all(&mirror).and_then(|()| File::open(&mirror));
        let held = held.with_context(unusable(&mirror))?;
        lock(&held, true);
        let mut view = View {
            checkout,
            mirror: fs::canonicalize(mirror)?,
            manifest: PathBuf::new(),
            options: &[],
            _lock: held,
        };
        match members {
            [tool, ..] if tool.starts_with("scripts") => {
                view.manifest = root.join("scripts/Cargo.toml");
                view.options = &["--locked"];
            }
            [outsider] if outsider.is_absolute() => {
                view.manifest = outsider.join("Cargo.toml");
                view.options = CHECKED_PROFILE;
            }
            _ => {
                view.manifest = view.mirrored(root).join("Cargo.toml");
                view.fill_mirror(members)?;
            }
        }
        Ok(view)
    }

    /// Writes the root's files in the mirror, and links all that the `members` need.
    fn fill_mirror(&self, members: &[&Path]) -> Result<()> {
        let root = &self.checkout.root;
        let mut manifest = read_optional(&root.join("Cargo.toml"))?;
        let list = read_toml::<Root>("Cargo.toml", &manifest)?.workspace.members.span();
        manifest.replace_range(list, &serde_json::to_string(members)?);
        let folder = self.mirrored(root);
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(folder.join("Cargo.toml"), manifest))
            .and_then(|()| {
                fs::write(folder.join("Cargo.lock"), fs::read(root.join("Cargo.lock")).unwrap_or_default())
            })
            .with_context(unusable(&folder))?;

        let mut seen = HashSet::new();
        let mut unseen = vec![root.clone()];
        unseen.extend(members.iter().map(|member| root.join(member)));
        while let Some(path) = unseen.pop() {
            if seen.insert(path.clone()) {
                self.link(&path)?;
                // It is for Cargo to say what is wrong with a manifest.
                let manifest = fs::read_to_string(path.join("Cargo.toml")).unwrap_or_default();
                let manifest = toml::from_str(&manifest).map(Value::Table);
                unseen.extend(manifest.iter().flat_map(paths_in).map(|other| resolved(&path.join(other))));
            }
        }
        Ok(())
    }

    /// What `cargo metadata` says of it, with those `options`.
    pub fn metadata(&self, options: &[&str]) -> Result<Metadata> {
        let described = self.cargo("metadata", &[&["--format-version=1"], options].concat())?;
        ensure!(described.succeeded, "Cargo cannot describe the crate: {}", described.complaint());
        Ok(serde_json::from_str(&described.output)?)
    }

    /// Runs Cargo on this view. Its answer has the real paths in it.
    pub fn cargo(&self, verb: &str, arguments: &[impl AsRef<str>]) -> Result<CargoOutput> {
        let CargoOutput { succeeded, output, errors } = CargoOutput::of(|| {
            let Checkout { root, target, .. } = self.checkout;
            // Cargo and rustup look for their settings from the real root.
            let mut cargo = Command::new("cargo");
            cargo.current_dir(root).envs(build_folders(target)).args([verb, "--quiet"]);
            cargo.arg("--manifest-path").arg(&self.manifest);
            cargo.args(self.options);
            // Whatever the user has set, the paths in a dep-info file then start from `/`.
            cargo.env("CARGO_BUILD_DEP_INFO_BASEDIR", "/");
            if verb == "build" && stderr().is_terminal() && console::may_colour() {
                cargo.arg("--color=always");
            }
            cargo.args(arguments.iter().map(AsRef::as_ref));
            cargo
        })?;
        Ok(CargoOutput { succeeded, output: self.unmirrored(&output), errors: self.unmirrored(&errors) })
    }

    /// The path that Cargo knows a real one by.
    fn mirrored(&self, path: &Path) -> PathBuf {
        self.mirror.join(path.strip_prefix("/").unwrap_or(path))
    }

    /// The real path for one that Cargo has written into a file.
    pub fn real(&self, path: &Path) -> PathBuf {
        let path = Path::new("/").join(path);
        path.strip_prefix(&self.mirror).map_or(path.clone(), |rest| Path::new("/").join(rest))
    }

    fn unmirrored(&self, text: &str) -> String {
        let mirror = self.mirror.to_string_lossy().into_owned();
        // Cargo's messages are JSON, in which a path may have escapes.
        let quoted = serde_json::to_string(&mirror).unwrap_or_default().trim_matches('"').to_string();
        // The place of a fault in a manifest is given from the root, where Cargo runs.
        let relative = way_between(&self.checkout.root, &self.mirror).to_string_lossy().into_owned();
        // One of these spellings may hold another.
        let spellings = [mirror, quoted, relative].into_iter().sorted_by_key(String::len).rev();
        spellings.fold(text.into(), |text, spelling| text.replace(&format!("{spelling}/"), "/"))
    }

    /// Makes `path` reachable in the mirror, by a link where it parts from the way to the root.
    fn link(&self, path: &Path) -> Result<()> {
        let Some(real) = path.ancestors().take_while(|other| !self.checkout.root.starts_with(other)).last()
        else {
            return Ok(());
        };
        let link = self.mirrored(real);
        if link.symlink_metadata().is_err() {
            symlink(real, &link).with_context(unusable(&link))?;
        }
        Ok(())
    }
}

impl CargoOutput {
    /// Runs that command of Cargo's. The network is used only if something is missing.
    pub fn of(cargo: impl Fn() -> Command) -> Result<CargoOutput> {
        let run = |more: &[&str]| {
            let ended = child::output(cargo().args(more)).context("cannot run cargo")?;
            let [output, errors] =
                [ended.stdout, ended.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into());
            anyhow::Ok(CargoOutput { succeeded: ended.status.success(), output, errors })
        };
        let answer = run(&["--offline"])?;
        let lacks_crate =
            ["offline", "failed to select a version"].iter().any(|sign| answer.errors.contains(sign));
        let needs_network = !answer.succeeded && answer.output.is_empty() && lacks_crate;
        if needs_network { run(&[]) } else { Ok(answer) }
    }

    /// Cargo's error on one line.
    pub fn complaint(&self) -> String {
        let is_excerpt = |line: &str| {
            line.trim_start_matches(|character: char| character.is_ascii_digit() || character == ' ')
                .starts_with('|')
        };
        let lines = self.errors.lines().map(str::trim);
        let mut lines = lines.filter(|line| !line.is_empty() && *line != "Caused by:" && !is_excerpt(line));
        lines.join("; ").replace("error: ", "")
    }
}

/// The variables that have Cargo keep all that it builds in the `target` folder. A `build-dir` of the user's may
/// start from the workspace, and so lie in the mirror.
pub fn build_folders(target: &Path) -> [(&str, &Path); 2] {
    [("CARGO_TARGET_DIR", target), ("CARGO_BUILD_BUILD_DIR", target)]
}

/// Every relative path that a manifest names: of a dependency, a program or a build script.
fn paths_in(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(paths_in).collect(),
        Value::Table(table) => {
            let own = ["path", "build"].iter().filter_map(|&key| table.get(key)?.as_str());
            own.filter(|path| !path.starts_with('/')).chain(table.values().flat_map(paths_in)).collect()
        }
        _ => Vec::new(),
    }
}

/// The relative path that leads `from` one folder `to` another.
fn way_between(from: &Path, to: &Path) -> PathBuf {
    let shared = from.iter().zip(to).take_while(|(one, other)| one == other).count();
    from.iter().skip(shared).map(|_| "..".as_ref()).chain(to.iter().skip(shared)).collect()
}

/// The path without `..`, which Cargo takes away with no regard to links.
pub(super) fn resolved(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(resolved.pop()),
            _ => resolved.push(part),
        }
    }
    resolved
}
