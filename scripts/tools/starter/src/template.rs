//! What each new problem is a copy of: a folder, whatever it holds, or one source file.

use anyhow::{Context, Result, ensure};
use builder::languages;
use builder::source::with_constants;
use std::ffi::OsStr;
use std::fs::Permissions;
use std::os::unix::{ffi::OsStrExt, fs::MetadataExt, fs::PermissionsExt, fs::symlink};
use std::path::{Path, PathBuf};
use std::{fs, io};
use support::files::unusable;
use walkdir::WalkDir;
use workspace::Workspace;

/// In a file's name or text, this becomes the problem's name.
const PLACEHOLDER: &str = "PROBLEM_NAME";

pub struct Template {
    /// As the user knows it.
    pub name: String,
    pub path: PathBuf,
    /// Whether it stands as deep in the project as a problem, so that a link leads to the same place.
    is_level: bool,
}

impl Template {
    /// The `chosen` folder or file, or else `scripts/template`.
    pub fn new(workspace: &Workspace, chosen: Option<PathBuf>) -> Result<Template> {
        let Some(chosen) = chosen else {
            return Ok(Template {
                name: "scripts/template".into(),
                path: workspace.root.join("scripts/template"),
                is_level: true,
            });
        };
        let name = chosen.display().to_string();
        let path = fs::canonicalize(&chosen)
            .ok()
            .with_context(|| format!("--template: no such folder '{name}', nor such a file"))?;
        ensure!(!workspace.root.starts_with(&path), "--template: '{name}' holds the whole project");
        ensure!(
            path.is_dir() || workspace.languages.of(&path).is_some(),
            "--template: '{name}' is no source in a language of {}",
            languages::FILE
        );
        Ok(Template { is_level: path.ancestors().nth(2) == Some(&workspace.root), name, path })
    }

    /// Makes the folder `to`, for the problem `name`. A single file becomes its `main.EXT`.
    pub fn copy(&self, name: &str, to: &Path) -> Result<()> {
        if self.path.is_file() {
            let main = to.join("main").with_extension(self.path.extension().unwrap_or_default());
            return fs::create_dir(to)
                .and_then(|()| copy_file(&self.path, name, &main))
                .with_context(unusable(&self.path));
        }
        for entry in WalkDir::new(&self.path) {
            let entry = entry.with_context(unusable(&self.path))?;
            let inner = entry.path().strip_prefix(&self.path)?.as_os_str().as_bytes();
            let copy = to.join(OsStr::from_bytes(&with_name(inner, name)));
            let copied = if entry.depth() == 0 || entry.file_type().is_dir() {
                fs::create_dir(&copy)
            } else if entry.file_type().is_symlink() {
                self.copy_link(entry.path(), &copy)
            } else {
                copy_file(entry.path(), name, &copy)
            };
            copied.with_context(unusable(entry.path()))?;
        }
        Ok(())
    }

    /// A link that leads out of the template must lead to the same place from the copy.
    fn copy_link(&self, link: &Path, copy: &Path) -> io::Result<()> {
        match fs::canonicalize(link) {
            Ok(real) if !self.is_level && !real.starts_with(&self.path) => symlink(real, copy),
            _ => symlink(fs::read_link(link)?, copy),
        }
    }
}

fn with_name(bytes: &[u8], name: &str) -> Vec<u8> {
    with_constants(bytes, &[(PLACEHOLDER.into(), name.into())])
}

fn copy_file(from: &Path, name: &str, to: &Path) -> io::Result<()> {
    fs::write(to, with_name(&fs::read(from)?, name))?;
    // A script stays executable, and the copy of a read-only template is the user's to edit.
    fs::set_permissions(to, Permissions::from_mode(fs::metadata(from)?.mode() | 0o200))
}
