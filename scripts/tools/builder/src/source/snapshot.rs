//! A copy of a script and its modules, so that every case meets one version of them.
//!
//! The copy stands in a mirror of the disk, where the script finds all that it would find from its own place. A source
//! or a folder is copied only if a copied text names it. The rest of its folders is linked, so large data costs nothing.

use super::{Source, with_plain_shebang};
use crate::languages::Language;
use anyhow::{Context, Result};
use std::collections::HashSet;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs};
use support::files::{self, entries, name_of, unusable};

/// Python would trust what it has compiled there by a date and a size.
const STALE_FOLDER: &str = "__pycache__";

pub struct Snapshot {
    /// What stands for `/`.
    pub root: PathBuf,
    pub script: PathBuf,
    /// The language's search paths, with the mirror's folders in them.
    pub search_paths: Vec<(String, String)>,
}

struct Mirror<'a> {
    root: &'a Path,
    language: &'a Language,
    /// Every word of the copied texts.
    words: HashSet<String>,
    /// The folders that are made in the mirror, by their own paths and by their real ones.
    opened: HashSet<PathBuf>,
    /// What is in those folders, and is not copied so far.
    rest: Vec<PathBuf>,
}

impl Snapshot {
    /// `root` is an empty folder.
    pub fn take(source: &Source, root: PathBuf) -> Result<Snapshot> {
        let script = fs::canonicalize(&source.main).with_context(unusable(&source.main))?;
        let language = &source.language;
        let mut mirror =
            Mirror { root: &root, language, words: HashSet::new(), opened: HashSet::new(), rest: Vec::new() };
        mirror.copy(&script)?;
        mirror.open(script.parent().unwrap_or(&script))?;

        let mut search_paths = Vec::new();
        for (name, value) in language.search_variables() {
            let mut folders = Vec::new();
            for folder in env::split_paths(&value) {
                let real = fs::canonicalize(&folder).unwrap_or(folder);
                folders.push(if real.is_dir() { mirror.open(&real)? } else { real });
            }
            search_paths.push((name, env::join_paths(folders)?.to_string_lossy().into()));
        }

        // A path may lead up from the script, but only to what the script names.
        let above = script.ancestors().skip(2).take_while(|folder| folder.parent().is_some());
        let neighbours: Vec<_> = above.flat_map(entries).filter(|path| mirror.is_named(path)).collect();
        mirror.rest.extend(neighbours);
        mirror.copy_what_is_named()?;
        mirror.link_the_rest()?;
        Ok(Snapshot { script: mirror.place_of(&script), search_paths, root })
    }
}

impl Mirror<'_> {
    fn place_of(&self, path: &Path) -> PathBuf {
        self.root.join(path.strip_prefix("/").unwrap_or(path))
    }

    /// A name such as `__init__.py` is the interpreter's own, and needs no mention.
    fn is_named(&self, path: &Path) -> bool {
        let name = name_of(path);
        name.starts_with("__") || words_of(&name).next().is_some_and(|word| self.words.contains(word))
    }

    fn copy_what_is_named(&mut self) -> Result<()> {
        loop {
            let is_due = |path: &PathBuf| self.is_named(path) && (self.language.has(path) || path.is_dir());
            let (due, rest): (Vec<_>, _) = self.rest.iter().cloned().partition(is_due);
            if due.is_empty() {
                return Ok(());
            }
            self.rest = rest;
            for path in due {
                match fs::canonicalize(&path) {
                    // A link may lead in a circle.
                    Ok(real) if real.is_dir() && !self.opened.contains(&real) => {
                        self.open(&path)?;
                        self.opened.insert(real);
                    }
                    Ok(real) if real.is_file() && self.copy(&path).is_ok() => {}
                    _ => self.link(&path)?,
                }
            }
        }
    }

    fn copy(&mut self, file: &Path) -> Result<()> {
        let place = self.place_of(file);
        if place.exists() {
            return Ok(());
        }
        let bytes = with_plain_shebang(files::read(file)?);
        self.words.extend(words_of(&String::from_utf8_lossy(&bytes)).map(String::from));
        files::write_executable(&place, &bytes)
    }

    /// Makes the folder in the mirror, and returns its place there.
    fn open(&mut self, folder: &Path) -> Result<PathBuf> {
        let place = self.place_of(folder);
        if self.opened.insert(folder.into()) {
            fs::create_dir_all(&place).with_context(unusable(&place))?;
            self.rest.extend(entries(folder).into_iter().filter(|path| !path.ends_with(STALE_FOLDER)));
        }
        Ok(place)
    }

    fn link_the_rest(&self) -> Result<()> {
        self.rest.iter().try_for_each(|path| self.link(path))
    }

    /// Leaves alone what the mirror has already.
    fn link(&self, path: &Path) -> Result<()> {
        let place = self.place_of(path);
        if place.symlink_metadata().is_err() {
            symlink(path, &place).with_context(unusable(&place))?;
        }
        Ok(())
    }
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}
