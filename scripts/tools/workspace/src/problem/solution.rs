//! What a problem is: a folder under `problems` that has a solution.

use super::options::Options;
use crate::Workspace;
use anyhow::{Context, Result, bail, ensure};
use builder::cargo::package_name;
use builder::languages::Family;
use builder::source::folder::has_main;
use judge::process::command::Runnable;
use judge::verdict::role::Role;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use support::console;
use support::files::{entries, is_same_file, name_of};

/// The source of a crate's own program, from its folder.
pub const CRATE_MAIN: &str = "src/main.rs";
const EXAMPLE_ENDINGS: [&str; 2] = [".rs", "/main.rs"];

impl Workspace {
    /// Whether the folder of that name under `problems` is a problem, even if a broken one.
    pub fn has(&self, name: &str) -> bool {
        let folder = self.folder(name);
        let has_lost_main = || folder.join("Cargo.toml").is_file() && self.testcases().join(name).is_dir();
        let may_name_solution = || Options::read(&folder).map_or(true, |options| options.solution.is_some());
        let is_plain_name = !name.is_empty() && !name.starts_with('.') && !name.contains('/');
        is_plain_name
            && folder.is_dir()
            && (folder.join(CRATE_MAIN).is_file()
                || has_lost_main()
                || !self.mains(name).is_empty()
                || may_name_solution())
    }

    /// The problems whose names start so, in order. No other folder is read.
    pub fn problems(&self, start: &str) -> Vec<String> {
        let names = entries(&self.root.join("problems")).into_iter().map(|path| name_of(&path));
        names.filter(|name| name.starts_with(start) && self.has(name)).collect()
    }

    pub fn options(&self, name: &str) -> Result<Options> {
        Options::read(&self.folder(name)).with_context(|| format!("problems/{name}/options"))
    }

    /// The problem's solution, or `None` if that is its crate. `chosen` is what `--solution` names.
    pub fn solution_file(&self, name: &str, chosen: Option<&PathBuf>) -> Result<Option<PathBuf>> {
        let folder = self.folder(name);
        if let Some(file) = chosen {
            ensure!(folder.join(file).is_file(), "--solution: there is no file {file:?} in problems/{name}");
            let is_crate = folder.join("Cargo.toml").is_file()
                && is_same_file(&folder.join(file), &folder.join(CRATE_MAIN));
            return Ok(if is_crate { None } else { Some(folder.join(file)) });
        }
        let choose = |file: &str| format!("put --solution {file} in problems/{name}/options");
        match &self.mains(name)[..] {
            [] => Ok(None),
            [main, ..] if folder.join(CRATE_MAIN).is_file() => {
                console::note_once(&format!("{name}'s solution is its crate; for {main}, {}", choose(main)));
                Ok(None)
            }
            [main] => Ok(Some(folder.join(main))),
            mains => bail!("{name} has {}; to choose one, {}", mains.join(" and "), choose("FILE")),
        }
    }

    /// The file of the solution that the problem has stored, unless that is in doubt.
    pub fn own_solution(&self, name: &str) -> Option<PathBuf> {
        let folder = self.folder(name);
        let file = match (self.options(name).unwrap_or_default().solution, &self.mains(name)[..]) {
            (Some(chosen), _) => chosen,
            _ if folder.join(CRATE_MAIN).is_file() => CRATE_MAIN.into(),
            (None, [main]) => main.into(),
            (None, _) => return None,
        };
        Some(folder.join(file))
    }

    /// Whether a file in the problem's folder is a whole program, and none of its helpers.
    pub(super) fn could_be_solution(&self, name: &str, file: &Path) -> bool {
        let Some(language) = self.languages.of(file) else { return false };
        let is_part_of_crate =
            language.family == Family::Rust && (!has_main(file, language) || file.ends_with("build.rs"));
        !is_part_of_crate && !self.helper_files(name).iter().any(|helper| is_same_file(helper, file))
    }

    /// The files that may be the problem's helpers, by their names or by its `options`.
    fn helper_files(&self, name: &str) -> Vec<PathBuf> {
        let folder = self.folder(name);
        let package = package_name(&folder).unwrap_or(name.into());
        let mut files = Vec::<OsString>::new();
        for role in Role::ALL {
            files.extend(self.sources_named(name, usual_names(role)).into_iter().map(OsString::from));
            if let Some(example) = self.example(name, &package, role) {
                files.extend(EXAMPLE_ENDINGS.map(|ending| format!("examples/{example}{ending}").into()));
            }
        }
        files.extend(
            self.options(name).unwrap_or_default().helpers.0.values().flat_map(Runnable::plain_words),
        );
        files.iter().map(|file| folder.join(file)).collect()
    }

    /// The problem's example in that role. In a copied problem, it may still be named for the `package`.
    pub(super) fn example(&self, name: &str, package: &str, role: Role) -> Option<String> {
        let examples = self.folder(name).join("examples");
        let exists = |example: &String| {
            EXAMPLE_ENDINGS.iter().any(|end| examples.join(format!("{example}{end}")).is_file())
        };
        [name, package].map(|owner| format!("{owner}-{}", role.name())).into_iter().find(exists)
    }

    /// The source in the problem's folder that is named for that role, such as `gen.py`.
    pub(super) fn helper_file(&self, name: &str, role: Role) -> Result<Option<String>> {
        match &self.sources_named(name, usual_names(role))[..] {
            [] => Ok(None),
            [file] => Ok(Some(file.clone())),
            files => bail!(
                "{name} has {}; to choose one, put --{} FILE in problems/{name}/options",
                files.join(" and "),
                role.name()
            ),
        }
    }

    /// The names of the files `main.EXT` in a problem's folder. Beside a manifest, `main.rs` is Cargo's.
    fn mains(&self, name: &str) -> Vec<String> {
        let mut mains = self.sources_named(name, &["main"]);
        mains.retain(|file| file != "main.rs" || !self.folder(name).join("Cargo.toml").exists());
        mains
    }

    /// The names of the sources in a problem's folder that have one of these `stems`, in any letter case.
    fn sources_named(&self, name: &str, stems: &[&str]) -> Vec<String> {
        let is_wanted = |path: &&PathBuf| {
            let stem = path.file_stem().unwrap_or_default();
            stems.iter().any(|wanted| stem.eq_ignore_ascii_case(wanted)) && self.languages.of(path).is_some()
        };
        entries(&self.folder(name)).iter().filter(is_wanted).map(|path| name_of(path)).collect()
    }
}

/// What contestants call the file of a helper in that role.
pub(super) fn usual_names(role: Role) -> &'static [&'static str] {
    match role {
        Role::Generator => &["gen", "generator"],
        Role::Reference => &["brute", "naive", "reference"],
        Role::Validator => &["validator"],
        Role::Checker => &["checker"],
        Role::Interactor => &["interactor"],
    }
}
