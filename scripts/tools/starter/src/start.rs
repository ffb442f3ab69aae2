//! Puts new problems into the workspace. Cargo fails on every problem while one is half written or
//! malformed, so each is moved in whole, and taken out again unless all is well.

use crate::message::Message;
use crate::{names, template};
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::Metadata;
use itertools::Itertools;
use judge::process::shutdown;
use judge::unusable;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use workspace::cargo::{Order, Target};
use workspace::{Workspace, read_optional};

/// What has been added to the workspace. Dropping this takes it all away again.
struct Additions<'a> {
    workspace: &'a Workspace,
    folders: Vec<PathBuf>,
    /// Cargo.lock as it was.
    lock_file: Option<Vec<u8>>,
}

pub fn by_name(workspace: &Workspace, names: &[String]) -> Result<()> {
    let mut taken = names::Taken::find(workspace);
    names.iter().try_for_each(|name| taken.claim(name))?;
    let _uninterrupted = shutdown::hold();
    let mut additions = Additions::new(workspace);
    for name in names {
        additions.add_crate(name, |_| Ok(()))?;
        additions.add_cases(name)?;
    }
    additions.verify(names)?;
    additions.keep();
    Ok(())
}

/// Takes a moment only, as Cargo is not asked. So the template must have been rehearsed.
pub fn by_message(workspace: &Workspace, name: &str, message: &Message) -> Result<()> {
    let mut additions = Additions::new(workspace);
    let samples = additions.add_cases(name)?;
    for (number, sample) in (1..).zip(message.samples()) {
        fs::write(samples.join(format!("{number}.in")), &sample.input)?;
        fs::write(samples.join(format!("{number}.out")), &sample.output)?;
    }
    additions.add_crate(name, |folder| {
        let path = folder.join("options");
        let text = message.options(&read_optional(&path)?);
        // The template's may be a link to a file that others share.
        let _ = fs::remove_file(&path);
        fs::write(&path, text).with_context(unusable(&path))
    })?;
    additions.keep();
    Ok(())
}

/// Starts a problem, perhaps builds it, and takes it away again.
pub fn rehearse(workspace: &Workspace, builds: bool) -> Result<()> {
    let name = names::free(workspace, "rehearsal");
    let mut remains = shutdown::hold();
    let mut additions = Additions::new(workspace);
    additions.add_crate(&name, |_| Ok(()))?;
    additions.verify(std::slice::from_ref(&name))?;
    if builds {
        // A build is long enough to be interrupted.
        remains.folders.push(workspace.folder(&name));
        drop(remains);
        let order = |debug| Order { package: name.clone(), targets: vec![Target::Bin(name.clone())], debug };
        ensure!(
            workspace.build(&[order(false), order(true)])?.iter().all(Option::is_some),
            "the template does not build"
        );
        // bundle.sh asks for every crate's manifest.
        succeed(workspace.cargo("metadata").arg("--format-version=1"))?;
    }
    Ok(())
}

impl<'a> Additions<'a> {
    fn new(workspace: &'a Workspace) -> Additions<'a> {
        Additions {
            workspace,
            folders: Vec::new(),
            lock_file: fs::read(workspace.root.join("Cargo.lock")).ok(),
        }
    }

    /// `adjust` gets the copy of the template before it is moved in.
    fn add_crate(&mut self, name: &str, adjust: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let root = &self.workspace.root;
        let staging =
            tempfile::tempdir_in(root).with_context(|| format!("cannot write in {}", root.display()))?;
        let (copy, folder) = (staging.path().join(name), self.workspace.folder(name));
        template::copy(self.workspace, name, &copy)?;
        ensure!(copy.join("Cargo.toml").is_file(), "scripts/template has no Cargo.toml");
        adjust(&copy)?;
        fs::rename(&copy, &folder).with_context(unusable(&folder))?;
        self.folders.push(folder);
        Ok(())
    }

    /// Returns the folder for the samples. Cases that were there before are never taken away.
    fn add_cases(&mut self, name: &str) -> Result<PathBuf> {
        let samples = self.workspace.testcases().join(name).join("sample");
        let outermost_new =
            samples.ancestors().take_while(|folder| folder.symlink_metadata().is_err()).last();
        self.folders.extend(outermost_new.map(PathBuf::from));
        fs::create_dir_all(&samples).with_context(unusable(&samples))?;
        Ok(samples)
    }

    /// Has Cargo read the new crates, and find what they depend on.
    fn verify(&self, names: &[String]) -> Result<()> {
        const BROKEN: &str = "with a copy of scripts/template, Cargo cannot read the workspace";
        let described = succeed(self.workspace.cargo("metadata").args(["--no-deps", "--format-version=1"]))
            .context(BROKEN)?;
        let packages = serde_json::from_slice::<Metadata>(&described)?.packages;
        if !names.iter().all(|name| packages.iter().any(|package| package.name == *name)) {
            bail!("scripts/template/Cargo.toml must say name = \"PROBLEM_NAME\"");
        }
        succeed(self.workspace.cargo("update").arg("--workspace")).context(BROKEN).map(drop)
    }

    fn keep(mut self) {
        (self.folders, self.lock_file) = Default::default();
    }
}

impl Drop for Additions<'_> {
    fn drop(&mut self) {
        for folder in &self.folders {
            let _ = fs::remove_dir_all(folder);
        }
        if let Some(bytes) = &self.lock_file {
            let _ = fs::write(self.workspace.root.join("Cargo.lock"), bytes);
        }
    }
}

/// What Cargo prints, or else its complaint on one line.
fn succeed(cargo: &mut Command) -> Result<Vec<u8>> {
    let output = cargo.output().context("cannot run cargo")?;
    let errors = String::from_utf8_lossy(&output.stderr);
    let is_excerpt = |line: &str| {
        line.trim_start_matches(|character: char| character.is_ascii_digit() || character == ' ')
            .starts_with('|')
    };
    let mut lines = errors
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && *line != "Caused by:" && !is_excerpt(line));
    ensure!(output.status.success(), lines.join("; ").replace("error: ", ""));
    Ok(output.stdout)
}
