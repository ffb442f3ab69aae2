//! Has Cargo build problems, each as if it were alone and from the bytes that are there now.

use crate::{Workspace, freshness};
use anyhow::{Context, Result, ensure};
use cargo_metadata::Artifact;
use itertools::Itertools;
use judge::process::{lock, shutdown};
use judge::{console, unusable};
use std::fs::{self, File};
use std::io::{IsTerminal, stderr};
use std::path::PathBuf;
use std::process::{Command, Output};

/// The programs that are wanted of one package.
pub struct Order {
    pub package: String,
    pub targets: Vec<Target>,
    /// Whether they get overflow checks.
    pub debug: bool,
}

pub enum Target {
    Bin(String),
    Example(String),
}

impl Order {
    fn profile(&self) -> &'static str {
        if self.debug { "--profile=checked" } else { "--profile=release" }
    }
}

impl Workspace {
    /// For each order, a file for each of its targets; or `None` if it does not build, and Cargo has
    /// said why. The files are copies, which no other build can replace while they are judged.
    pub fn build(&self, orders: &[Order]) -> Result<Vec<Option<Vec<PathBuf>>>> {
        let mut files = vec![Some(Vec::new()); orders.len()];
        let wanted = (0..orders.len()).filter(|&index| !orders[index].targets.is_empty()).collect_vec();
        if wanted.is_empty() {
            return Ok(files);
        }
        let _alone = self.lock_target()?;
        let copies = shutdown::scratch_in(&self.target)?;
        let batches = wanted.into_iter().into_group_map_by(|&index| self.likeness(&orders[index]));
        for batch in batches.into_values().sorted_unstable() {
            let artifacts = self.build_fresh(&batch.iter().map(|&index| &orders[index]).collect_vec())?;
            for index in batch {
                let (order, folder) = (&orders[index], copies.join(index.to_string()));
                let built: Option<Vec<_>> =
                    order.targets.iter().map(|target| self.find(&artifacts, order, target)).collect();
                let copy = |file: PathBuf| {
                    let copy = folder.join(file.file_name().unwrap_or_default());
                    fs::create_dir_all(&folder)
                        .and_then(|()| fs::copy(&file, &copy))
                        .with_context(unusable(&file))?;
                    anyhow::Ok(copy)
                };
                files[index] = built.map(|built| built.into_iter().map(copy).collect()).transpose()?;
            }
        }
        Ok(files)
    }

    /// A Cargo command for this workspace.
    pub fn cargo(&self, verb: &str) -> Command {
        let mut command = Command::new("cargo");
        command.current_dir(&self.root).env("CARGO_TARGET_DIR", &self.target).args([verb, "--quiet"]);
        command
    }

    /// Keeps other runs from building, until the file is dropped.
    pub fn lock_target(&self) -> Result<File> {
        let path = self.target.join(".referee-lock");
        let file = fs::create_dir_all(&self.target).and_then(|()| File::create(&path));
        let file = file.with_context(unusable(&path))?;
        lock(&file, true);
        Ok(file)
    }

    /// What packages must share to be built together. Cargo gives a dependency every feature that any
    /// package of a build asks for, so their manifests may differ only in what they call themselves.
    fn likeness(&self, order: &Order) -> (bool, String) {
        let manifest = fs::read_to_string(self.folder(&order.package).join("Cargo.toml")).unwrap_or_default();
        let is_label = |line: &str| line.starts_with("name =") || line.starts_with("description =");
        (order.debug, manifest.lines().filter(|line| !is_label(line)).join("\n"))
    }

    fn find(&self, artifacts: &[Artifact], order: &Order, target: &Target) -> Option<PathBuf> {
        let manifest = self.folder(&order.package).join("Cargo.toml");
        let is_it = |artifact: &&Artifact| {
            let has_name = match target {
                Target::Bin(name) => artifact.target.is_bin() && artifact.target.name == *name,
                Target::Example(name) => artifact.target.is_example() && artifact.target.name == *name,
            };
            has_name && artifact.manifest_path == manifest
        };
        Some(artifacts.iter().find(is_it)?.executable.clone()?.into())
    }

    /// Builds, and builds again whatever Cargo wrongly took to be up to date.
    fn build_fresh(&self, batch: &[&Order]) -> Result<Vec<Artifact>> {
        let more = if batch.len() > 1 { format!(" and {} more", batch.len() - 1) } else { String::new() };
        console::progress(&format!("building {}{more}", batch[0].package));
        let (mut artifacts, mut output) = self.run_build(batch)?;
        if artifacts.is_empty() && batch.len() > 1 {
            // Cargo has refused the whole call, perhaps because of one package.
            return batch.iter().map(|order| self.build_fresh(&[order])).flatten_ok().collect();
        }
        let stale = freshness::audit(&self.root, &artifacts)?;
        if !stale.is_empty() {
            let mut clean = self.cargo("clean");
            clean.arg(batch[0].profile()).args(stale.iter().map(|package| format!("--package={package}")));
            ensure!(clean.status().context("cannot run cargo")?.success(), "cannot remove a stale build");
            (artifacts, output) = self.run_build(batch)?;
            ensure!(
                freshness::audit(&self.root, &artifacts)?.is_empty(),
                "the sources changed during the build"
            );
        }
        console::detail(&String::from_utf8_lossy(&output.stderr));
        Ok(artifacts)
    }

    fn run_build(&self, batch: &[&Order]) -> Result<(Vec<Artifact>, Output)> {
        let mut build = self.cargo("build");
        build.args([batch[0].profile(), "--keep-going", "--message-format=json-render-diagnostics"]);
        if stderr().is_terminal() && console::may_colour() {
            build.arg("--color=always");
        }
        for order in batch {
            build.arg(format!("--package={}", order.package));
            build.args(order.targets.iter().map(|target| match target {
                Target::Bin(name) => format!("--bin={name}"),
                Target::Example(name) => format!("--example={name}"),
            }));
        }
        let output = build.output().context("cannot run cargo")?;
        // Each line is a message. Reading the other kinds too would add seconds to the referee's own build.
        let lines = output.stdout.split(|&byte| byte == b'\n');
        let artifacts = lines.filter_map(|line| serde_json::from_slice(line).ok());
        Ok((artifacts.collect(), output))
    }
}
