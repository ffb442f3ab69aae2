//! Copies `scripts/template`, whatever it holds, for one problem.

use anyhow::{Context, Result};
use judge::unusable;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use workspace::Workspace;

/// In a file's name or text, this becomes the problem's name.
const PLACEHOLDER: &str = "PROBLEM_NAME";

/// Makes the folder `to`.
pub fn copy(workspace: &Workspace, name: &str, to: &Path) -> Result<()> {
    copy_folder(&workspace.root.join("scripts/template"), name, to)
}

fn copy_folder(from: &Path, name: &str, to: &Path) -> Result<()> {
    fs::create_dir(to).with_context(unusable(to))?;
    for entry in from.read_dir().with_context(unusable(from))? {
        let entry = entry.with_context(unusable(from))?;
        let (path, kind) = (entry.path(), entry.file_type()?);
        let file_name = entry.file_name();
        let copy = to.join(
            file_name.to_str().map_or(file_name.clone(), |text| text.replace(PLACEHOLDER, name).into()),
        );
        if kind.is_dir() {
            copy_folder(&path, name, &copy)?;
        } else if kind.is_symlink() {
            // A problem's folder is as deep as the template, so a link leads to the same place.
            fs::read_link(&path).and_then(|target| symlink(target, &copy)).with_context(unusable(&path))?;
        } else {
            copy_file(&path, name, &copy).with_context(unusable(&path))?;
        }
    }
    Ok(())
}

fn copy_file(from: &Path, name: &str, to: &Path) -> std::io::Result<()> {
    let mut bytes = Vec::new();
    for chunk in fs::read(from)?.utf8_chunks() {
        bytes.extend(chunk.valid().replace(PLACEHOLDER, name).bytes());
        bytes.extend(chunk.invalid());
    }
    fs::write(to, bytes)?;
    fs::set_permissions(to, fs::metadata(from)?.permissions())
}
