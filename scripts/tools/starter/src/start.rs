//! Puts new problems into the workspace. Each is moved in whole, and taken out again unless all is well.

use crate::message::Message;
use crate::template::Template;
use crate::{names, samples};
use anyhow::{Context, Result, ensure};
use builder::cargo::CargoTarget;
use builder::languages;
use builder::view::View;
use itertools::Itertools;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use support::console;
use support::files::{as_saved, unusable, write_atomically};
use support::shutdown;
use workspace::Workspace;
use workspace::problem::load::Problem;
use workspace::problem::options::Options;
use workspace::problem::overrides::Overrides;
use workspace::problem::selector::Selector;

/// What has been added to the workspace. Dropping this takes it all away again.
struct Additions<'a> {
    workspace: &'a Workspace,
    template: &'a Template,
    folders: Vec<PathBuf>,
}

pub fn by_name(workspace: &Workspace, template: &Template, names: &[String]) -> Result<()> {
    let mut taken = names::Taken::find(workspace);
    names.iter().try_for_each(|name| taken.claim(name))?;
    let mut additions = Additions::new(workspace, template);
    let mut leftovers = shutdown::hold();
    for name in names {
        additions.add_folder(name, |_| Ok(()))?;
        additions.add_cases(name)?;
    }
    // Cargo may take long to fetch crates. If Ctrl-C comes meanwhile, the problems go with the scratch folders.
    leftovers.folders.extend(additions.folders.clone());
    drop(leftovers);
    verify(workspace, template, &names[0])?;
    shutdown::hold().folders.retain(|folder| !additions.folders.contains(folder));
    additions.keep();
    Ok(())
}

/// Takes a moment only, as Cargo is not asked. So the template must have been rehearsed.
pub fn by_message(workspace: &Workspace, template: &Template, name: &str, message: &Message) -> Result<()> {
    let mut additions = Additions::new(workspace, template);
    samples::write_all(&additions.add_cases(name)?, message)?;
    additions.add_folder(name, |folder| write_options(folder, message, |_| true))?;
    additions.keep();
    Ok(())
}

/// Gives a problem that was started by name its origin, and each option that its owner has not chosen.
pub fn add_options(workspace: &Workspace, template: &Template, name: &str, message: &Message) -> Result<()> {
    let own = workspace.options(name).unwrap_or_default();
    let inherited = Options::read(&template.path).unwrap_or_default();
    let chosen = own.typed.iter().filter(|option| !inherited.typed.contains(option)).collect_vec();
    write_options(&workspace.folder(name), message, |option| chosen.iter().all(|(other, _)| other != option))
}

/// Puts the origin before what the folder's `options` holds, and the `wanted` options after it.
fn write_options(folder: &Path, message: &Message, wanted: impl Fn(&str) -> bool) -> Result<()> {
    let path = as_saved(folder, "options")?;
    let options = message.options().into_iter().filter(|(option, _)| wanted(option));
    let added = options.map(|(option, value)| format!("{option} {value}")).join(" ");
    let parts = [message.origin().lines(), Options::text(folder)?, added];
    let text = parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty()).join("\n") + "\n";
    // The old file may be a link to one that others share.
    write_atomically(&path, text.as_bytes())
}

/// Starts a problem, perhaps builds it, and takes it away again.
pub fn rehearse(workspace: &Workspace, template: &Template, builds: bool) -> Result<()> {
    let name = names::free(workspace, "rehearsal");
    let mut leftovers = shutdown::hold();
    let mut additions = Additions::new(workspace, template);
    additions.add_folder(&name, |_| Ok(()))?;
    // Fetching and building take long enough to be interrupted.
    leftovers.folders.push(workspace.folder(&name));
    drop(leftovers);
    verify(workspace, template, &name)?;
    if builds {
        for debug in [false, true] {
            let overrides =
                Overrides { options: Options { debug, ..Options::default() }, ..Overrides::default() };
            let problem = Problem::load(workspace, Selector::among_many(name.clone()), &overrides)?;
            let solution = problem.solution()?;
            // An empty main.cpp is a fair template, and does not link.
            match solution.build(&problem.env, problem.settings.limits(0)) {
                Err(error) if solution.as_crate().is_none() => console::note(&format!("{error:#}")),
                built => ensure!(built.is_ok(), "the template does not build"),
            }
        }
        let mut bundle = Command::new("sh");
        bundle.arg(workspace.root.join("scripts/bundle.sh")).args(["--warm", &name]);
        ensure!(bundle.status()?.success(), "bundle.sh cannot prepare the template's crates");
    }
    // A problem from the browser may take the name later.
    let mut leftovers = shutdown::hold();
    drop(additions);
    leftovers.folders.retain(|folder| *folder != workspace.folder(&name));
    Ok(())
}

impl<'a> Additions<'a> {
    fn new(workspace: &'a Workspace, template: &'a Template) -> Additions<'a> {
        Additions { workspace, template, folders: Vec::new() }
    }

    /// `adjust` gets the copy of the template before it is moved in.
    fn add_folder(&mut self, name: &str, adjust: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let root = &self.workspace.root;
        let staging =
            tempfile::tempdir_in(root).with_context(|| format!("cannot write in {}", root.display()))?;
        let copy = staging.path().join(name);
        let folder = self.workspace.folder(name);
        self.template.copy(name, &copy)?;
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

    fn keep(mut self) {
        self.folders.clear();
    }
}

/// The path of a problem's solution from the root.
pub fn solution_of(workspace: &Workspace, name: &str) -> String {
    let file = workspace.own_solution(name).unwrap_or(workspace.folder(name));
    file.strip_prefix(&workspace.root).unwrap_or(&file).display().to_string()
}

/// Looks for the new problem's solution. Cargo reads a crate, and fetches what it depends on.
fn verify(workspace: &Workspace, template: &Template, name: &str) -> Result<()> {
    let template = &template.name;
    let folder = workspace.folder(name);
    if !folder.join("Cargo.toml").is_file() {
        let file = workspace.solution_file(name, workspace.options(name)?.solution.as_ref());
        let is_a_file = file.with_context(|| format!("a copy of {template}"))?.is_some();
        ensure!(
            is_a_file,
            "{template} has no Cargo.toml, and no main.EXT in a language of {}",
            languages::FILE
        );
        return Ok(());
    }
    let krate = CargoTarget::of_problem(&workspace.checkout(), name);
    let described =
        View::of(&workspace.checkout(), &[&krate.folder])?.cargo("metadata", &["--format-version=1"])?;
    ensure!(described.succeeded, "Cargo cannot read a copy of {template}: {}", described.complaint());
    ensure!(krate.package == name, "{template}/Cargo.toml must say name = \"PROBLEM_NAME\"");
    Ok(())
}

impl Drop for Additions<'_> {
    fn drop(&mut self) {
        for folder in &self.folders {
            let _ = fs::remove_dir_all(folder);
        }
    }
}
