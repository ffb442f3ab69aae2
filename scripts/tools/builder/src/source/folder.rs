//! A folder of sources: its files, and which of them is the main one.

use super::lexing;
use crate::languages::{self, Language, Languages};
use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// A folder with more than this is no program, and is not copied.
const MOST_FILES: usize = 2000;
const MOST_MEGABYTES: u64 = 100;

/// Every file under the folder, in order. Links are followed, and what is hidden is left out.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    let mut bytes = 0;
    for (count, entry) in
        WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_visible).enumerate()
    {
        let entry = match entry {
            Err(error)
                if error
                    .path()
                    .and_then(Path::file_name)
                    .is_some_and(|name| name.as_encoded_bytes()[0] == b'.') =>
            {
                continue;
            }
            entry => entry.map_err(|error| anyhow::anyhow!("{error}"))?,
        };
        if entry.file_type().is_file() {
            bytes += entry.metadata()?.len();
            files.push(entry.into_path());
        }
        ensure!(
            count <= MOST_FILES && bytes <= MOST_MEGABYTES << 20,
            "{} has over {MOST_FILES} files or {MOST_MEGABYTES} MB, so it is no program; name the source file",
            folder.display()
        );
    }
    files.sort();
    Ok(files)
}

/// Every file that can be reached under the folder, however many there are.
pub fn every_path(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| entry.file_name() != ".git").flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

/// The only source, or the only one that has a `main`, or the only one that is named for it.
pub fn main_file(folder: &Path, files: &[PathBuf], languages: &Languages) -> Result<PathBuf> {
    let sources = files.iter().filter_map(|file| Some((file, languages.of(file)?))).collect_vec();
    let is_named = |file: &Path| {
        file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
    };
    // A script needs no function of that name.
    let with_main = sources
        .iter()
        .filter(|(file, language)| has_main(file, language) || !language.is_compiled() && is_named(file));
    let with_main = with_main.copied().collect_vec();
    let named = sources.iter().filter(|(file, _)| is_named(file)).copied().collect_vec();
    if let Some([(only, _)]) =
        [&sources, &with_main, &named].into_iter().map(Vec::as_slice).find(|list| list.len() == 1)
    {
        return Ok(only.to_path_buf());
    }
    let shown = folder.display();
    sources.first().with_context(|| format!("{shown} has no source in a language of {}", languages::FILE))?;
    let candidates = if with_main.is_empty() { sources } else { with_main };
    let mut names = candidates.iter().map(|(file, _)| file.strip_prefix(folder).unwrap_or(file).display());
    let first = names.by_ref().take(8).join(", ");
    let more = names.count();
    let more = if more > 0 { format!(" and {more} more") } else { String::new() };
    bail!("{shown} has no one main file; it could be {first}{more}")
}

pub fn has_main(file: &Path, language: &Language) -> bool {
    let bytes = fs::read(file).unwrap_or_default();
    let code = if language.is_compiled() { lexing::code_only(&bytes) } else { bytes };
    let code = String::from_utf8_lossy(&code);
    let is_function = |(at, name): (usize, &str)| {
        code[..at].chars().last().is_none_or(char::is_whitespace)
            && code[at + name.len()..].trim_start().starts_with('(')
    };
    code.contains("__main__") || code.match_indices("main").any(is_function)
}
