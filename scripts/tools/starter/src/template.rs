//! The folder that each new problem is a copy of, whatever it holds.

use anyhow::{Context, Result, ensure};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use support::files::unusable;
use workspace::Workspace;
use workspace::build::source::with_constants;

/// In a file's name or text, this becomes the problem's name.
const PLACEHOLDER: &str = "PROBLEM_NAME";

pub struct Template {
    /// As the user knows it.
    pub name: String,
    pub folder: PathBuf,
    /// Whether it stands as deep in the project as a problem, so that a link leads to the same place.
    is_level: bool,
}

impl Template {
    /// The `chosen` folder, or else `scripts/template`.
    pub fn new(workspace: &Workspace, chosen: Option<PathBuf>) -> Result<Template> {
        let Some(chosen) = chosen else {
            return Ok(Template {
                name: "scripts/template".into(),
                folder: workspace.root.join("scripts/template"),
                is_level: true,
            });
        };
        let name = chosen.display().to_string();
        let folder = fs::canonicalize(chosen).ok().filter(|folder| folder.is_dir());
        let folder = folder.with_context(|| format!("--template: no such folder '{name}'"))?;
        ensure!(!workspace.root.starts_with(&folder), "--template: '{name}' holds the whole project");
        Ok(Template { is_level: folder.ancestors().nth(2) == Some(&workspace.root), name, folder })
    }

    /// Makes the folder `to`, for the problem `name`.
    pub fn copy(&self, name: &str, to: &Path) -> Result<()> {
        self.copy_folder(&self.folder, name, to)
    }

    fn copy_folder(&self, from: &Path, name: &str, to: &Path) -> Result<()> {
        fs::create_dir(to).with_context(unusable(to))?;
        for entry in from.read_dir().with_context(unusable(from))? {
            let entry = entry.with_context(unusable(from))?;
            let path = entry.path();
            let kind = entry.file_type()?;
            let file_name = entry.file_name();
            let copy = to.join(
                file_name.to_str().map_or(file_name.clone(), |text| text.replace(PLACEHOLDER, name).into()),
            );
            if kind.is_dir() {
                self.copy_folder(&path, name, &copy)?;
            } else if kind.is_symlink() {
                let outside = fs::canonicalize(&path)
                    .ok()
                    .filter(|real| !self.is_level && !real.starts_with(&self.folder));
                let target = outside.map_or_else(|| fs::read_link(&path), Ok);
                target.and_then(|target| symlink(target, &copy)).with_context(unusable(&path))?;
            } else {
                copy_file(&path, name, &copy).with_context(unusable(&path))?;
            }
        }
        Ok(())
    }
}

fn copy_file(from: &Path, name: &str, to: &Path) -> std::io::Result<()> {
    fs::write(to, with_constants(fs::read(from)?, &[(PLACEHOLDER.into(), name.into())]))?;
    fs::set_permissions(to, fs::metadata(from)?.permissions())
}
