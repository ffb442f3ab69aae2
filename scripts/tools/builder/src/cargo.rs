//! Builds crates with Cargo, each as if it were alone and from the bytes that are there now.

use super::stale;
use super::view::{CargoOutput, View};
use crate::{Checkout, read_toml};
use anyhow::{Context, Result, ensure};
use cargo_metadata::Artifact;
use itertools::Itertools;
use judge::process::command::Runnable;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;
use support::console;
use support::files::{is_blank, is_same_file, read_optional, unusable};

/// One program of a crate.
#[derive(Clone)]
pub struct CargoTarget {
    pub checkout: Checkout,
    /// From the root, unless the crate is no member of the root's workspace.
    pub folder: PathBuf,
    pub package: String,
    target: Target,
    profile: &'static str,
    /// When a script began to build it, just before this run.
    prebuilt_since: Option<SystemTime>,
    /// `None` in it if it does not build.
    outcome: OnceLock<Option<Executable>>,
}

#[derive(Clone)]
pub enum Target {
    Bin(String),
    Example(String),
}

#[derive(Clone)]
pub struct Executable {
    /// A copy, which no other build can replace while it is judged.
    pub executable: PathBuf,
    /// Cargo's messages in JSON, if nothing else was built with it.
    pub messages: String,
}

impl CargoTarget {
    /// The program of the problem `name`.
    pub fn of_problem(checkout: &Checkout, name: &str) -> CargoTarget {
        // A copied problem's manifest may still have the original's name.
        let folder = Path::new("problems").join(name);
        let package = package_name(&checkout.root.join(&folder)).unwrap_or(name.into());
        CargoTarget::new(checkout, folder, package, "release")
    }

    /// The program of the crate in any folder.
    pub fn in_folder(checkout: &Checkout, folder: &Path) -> Result<CargoTarget> {
        let real = fs::canonicalize(folder).with_context(unusable(folder))?;
        let manifest: toml::Table = read_toml(
            &folder.join("Cargo.toml").to_string_lossy(),
            &read_optional(&real.join("Cargo.toml"))?,
        )?;
        let package =
            package_name(&real).with_context(|| format!("{} holds no package", folder.display()))?;
        let folder = match real.strip_prefix(&checkout.root) {
            Ok(inner) if !manifest.contains_key("workspace") => inner,
            _ => &real,
        };
        Ok(CargoTarget::new(checkout, folder.into(), package, "release"))
    }

    pub fn of_tool(
        checkout: &Checkout,
        package: &str,
        folder: &str,
        prebuilt_since: Option<SystemTime>,
    ) -> CargoTarget {
        CargoTarget { prebuilt_since, ..CargoTarget::new(checkout, folder.into(), package.into(), "tools") }
    }

    fn new(checkout: &Checkout, folder: PathBuf, package: String, profile: &'static str) -> CargoTarget {
        let checkout = checkout.clone();
        let target = Target::Bin(package.clone());
        CargoTarget {
            checkout,
            folder,
            package,
            target,
            profile,
            prebuilt_since: None,
            outcome: OnceLock::new(),
        }
    }

    /// Another program of the same crate.
    pub fn with(&self, target: Target) -> CargoTarget {
        CargoTarget { target, outcome: OnceLock::new(), ..self.clone() }
    }

    /// The program of the same crate whose source is that `file`, if Cargo knows of one.
    pub fn program_from(&self, file: &Path) -> Result<Option<CargoTarget>> {
        let metadata = View::of(&self.checkout, &[&self.folder])?.metadata(&["--no-deps"])?;
        let own_package = metadata.packages.into_iter().filter(|package| *package.name == self.package);
        let mut targets = own_package.flat_map(|package| package.targets);
        Ok(match targets.find(|target| is_same_file(target.src_path.as_ref(), file)) {
            Some(target) if target.is_bin() => Some(self.with(Target::Bin(target.name))),
            Some(target) if target.is_example() => Some(self.with(Target::Example(target.name))),
            _ => None,
        })
    }

    /// Whether it is the program that has the crate's name.
    pub fn is_main(&self) -> bool {
        matches!(&self.target, Target::Bin(name) if *name == self.package)
    }

    /// The same, with checks of overflow or without.
    pub fn with_checks(&self, has_checks: bool) -> CargoTarget {
        let profile = if has_checks { "checked" } else { "release" };
        CargoTarget { profile, outcome: OnceLock::new(), ..self.clone() }
    }

    /// Builds it, and returns what runs it.
    pub fn runnable(&self) -> Result<Runnable> {
        let program = Runnable::of_words([&self.build()?.executable]);
        Ok(Runnable { mirror: Some(View::mirror_of(&self.checkout)), ..program })
    }

    /// Builds it, unless that is done. Cargo's own errors go to the console.
    pub fn build(&self) -> Result<&Executable> {
        build_together([self])?;
        self.outcome.get().and_then(Option::as_ref).context("the build failed")
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.outcome.get(), Some(None))
    }

    /// Cargo gives a dependency every feature that any crate of a build asks for. So crates are built
    /// together only if their manifests differ in nothing but their names.
    fn batch_key(&self) -> (&'static str, String) {
        let manifest = fs::read_to_string(self.manifest()).unwrap_or_default();
        let is_label = |line: &str| line.starts_with("name =") || line.starts_with("description =");
        let key = if self.folder.is_relative() && self.folder.ends_with(&self.package) {
            manifest.lines().filter(|line| !is_label(line)).join("\n")
        } else {
            self.folder.to_string_lossy().into()
        };
        (self.profile, key)
    }

    fn manifest(&self) -> PathBuf {
        self.checkout.root.join(&self.folder).join("Cargo.toml")
    }

    /// Its program, if that is among the `artifacts`.
    fn find_in<'a>(&self, artifacts: &'a [Artifact]) -> Option<&'a Path> {
        let manifest = self.manifest();
        let is_own = |artifact: &&Artifact| {
            let has_name = match &self.target {
                Target::Bin(name) => artifact.target.is_bin() && artifact.target.name == *name,
                Target::Example(name) => artifact.target.is_example() && artifact.target.name == *name,
            };
            has_name && artifact.manifest_path == manifest
        };
        Some(artifacts.iter().find(is_own)?.executable.as_ref()?.as_ref())
    }

    fn copy_from(&self, artifacts: &[Artifact]) -> Result<Option<PathBuf>> {
        let Some(file) = self.find_in(artifacts) else { return Ok(None) };
        let copy = self.checkout.cache().scratch()?.join(file.file_name().unwrap_or_default());
        fs::copy(file, &copy).with_context(unusable(file))?;
        Ok(Some(copy))
    }
}

/// The package's name in the manifest in that folder.
pub fn package_name(folder: &Path) -> Option<String> {
    let manifest: toml::Table = toml::from_str(&read_optional(&folder.join("Cargo.toml")).ok()?).ok()?;
    Some(manifest.get("package")?.get("name")?.as_str()?.to_string())
}

/// Builds crates of one workspace, in as few calls of Cargo as is safe.
pub fn build_together<'a>(crates: impl IntoIterator<Item = &'a CargoTarget>) -> Result<()> {
    let unbuilt = crates.into_iter().filter(|krate| krate.outcome.get().is_none());
    let batches = unbuilt.into_group_map_by(|krate| krate.batch_key()).into_values();
    batches.sorted_by_key(|batch| &batch[0].folder).try_for_each(|batch| build_batch(&batch))
}

fn build_batch(batch: &[&CargoTarget]) -> Result<()> {
    let folders = batch.iter().map(|krate| &*krate.folder).unique().collect_vec();
    let more = if folders.len() > 1 { format!(" and {} more", folders.len() - 1) } else { String::new() };
    console::progress(&format!("building {}{more}", batch[0].package));
    let view = View::of(&batch[0].checkout, &folders)?;
    let (artifacts, answer) = build_fresh(&view, batch)?;
    if artifacts.is_empty() && folders.len() > 1 {
        // Cargo has refused the whole call, perhaps because of one crate.
        drop(view);
        let is_in_first_half = |krate: &&CargoTarget| folders[..folders.len() / 2].contains(&&*krate.folder);
        let (first, second): (Vec<_>, Vec<_>) = batch.iter().copied().partition(is_in_first_half);
        return build_batch(&first).and_then(|()| build_batch(&second));
    }
    console::detail(&answer.errors);

    for krate in batch {
        let executable = krate.copy_from(&artifacts)?;
        let CargoTarget { checkout, folder, package, .. } = krate;
        if executable.is_none()
            && let Some(command) = checkout.missing_crates(folder, package, &answer.errors)
        {
            console::note_once(&format!("a judge has what {package} lacks; add it with: {command}"));
        }
        let main = folder.join("src/main.rs");
        if executable.is_none() && krate.is_main() && is_blank(&checkout.root.join(&main)) {
            console::note_once(&format!("{} is empty", main.display()));
        }
        let messages = if batch.len() == 1 { answer.output.clone() } else { String::new() };
        let _ = krate.outcome.set(executable.map(|executable| Executable { executable, messages }));
    }
    Ok(())
}

/// Builds, and then builds again whatever Cargo wrongly took to be up to date.
fn build_fresh(view: &View, batch: &[&CargoTarget]) -> Result<(Vec<Artifact>, CargoOutput)> {
    let first = Attempt::make(view, batch, batch[0].prebuilt_since)?;
    if first.stale_packages.is_empty() {
        return Ok((first.artifacts, first.answer));
    }
    let mut arguments = vec![format!("--profile={}", batch[0].profile)];
    arguments.extend(first.stale_packages.iter().map(|package| format!("--package={package}")));
    let cleaned = view.cargo("clean", &arguments)?;
    ensure!(cleaned.succeeded, "cannot remove a stale build: {}", cleaned.complaint());
    let second = Attempt::make(view, batch, None)?;
    Ok((second.artifacts, second.answer))
}

/// What one build of a batch has given.
struct Attempt {
    answer: CargoOutput,
    artifacts: Vec<Artifact>,
    stale_packages: Vec<String>,
}

impl Attempt {
    /// What a script has built since `prebuilt_since` counts as built by this attempt.
    fn make(view: &View, batch: &[&CargoTarget], prebuilt_since: Option<SystemTime>) -> Result<Attempt> {
        let began = prebuilt_since.unwrap_or_else(SystemTime::now);
        let answer = cargo_build(view, batch)?;
        // Each line is a message. Parsing the other kinds too would add seconds to the referee's own build.
        let mut artifacts: Vec<Artifact> =
            answer.output.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        if prebuilt_since.is_some() {
            for artifact in &mut artifacts {
                artifact.fresh &=
                    artifact.filenames.iter().all(|file| stale::date(file.as_ref()) < prebuilt_since);
            }
        }
        // Cargo lists the programs' sources only after a call in which nothing fails.
        let sound = batch.iter().copied().filter(|krate| krate.find_in(&artifacts).is_some()).collect_vec();
        if !answer.succeeded && !sound.is_empty() {
            cargo_build(view, &sound)?;
        }
        let stale_packages = stale::packages(view, &artifacts, began)?;
        Ok(Attempt { answer, artifacts, stale_packages })
    }
}

/// The `crates` all have one profile.
fn cargo_build(view: &View, crates: &[&CargoTarget]) -> Result<CargoOutput> {
    let mut arguments = vec![
        format!("--profile={}", crates[0].profile),
        "--keep-going".into(),
        "--message-format=json-render-diagnostics".into(),
    ];
    for krate in crates {
        arguments.push(format!("--package={}", krate.package));
        arguments.push(match &krate.target {
            Target::Bin(name) => format!("--bin={name}"),
            Target::Example(name) => format!("--example={name}"),
        });
    }
    view.cargo("build", &arguments)
}
