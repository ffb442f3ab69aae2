//! Finds the cases in a folder, however the tool that wrote it names them.

mod names;
#[cfg(test)]
mod tests;
mod walk;

use self::names::{Listings, Style};
use crate::Result;
use itertools::Itertools;
use std::collections::HashSet;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

pub use self::walk::{SET_ASIDE, refuse_if_half_written};

/// Kattis's folders of files that a validator must refuse.
const INVALID: [&str; 5] =
    ["invalid_input", "invalid_inputs", "invalid_output", "invalid_outputs", "invalid_answer"];
const ARCHIVES: [&str; 8] = ["zip", "tar", "gz", "tgz", "bz2", "xz", "7z", "rar"];

pub struct Case {
    pub input: PathBuf,
    pub expected: Option<PathBuf>,
}

impl Case {
    /// The input's path below `folder`, without `.in` or `.txt`.
    pub fn name(&self, folder: &Path) -> String {
        let path =
            self.input.strip_prefix(folder).ok().filter(|_| self.input != folder).unwrap_or(&self.input);
        let plain = names::has_extension(path, &["in", "txt"]);
        if plain { path.with_extension("") } else { path.into() }.to_string_lossy().into()
    }
}

#[derive(Default)]
pub struct Found {
    /// In natural order.
    pub cases: Vec<Case>,
    /// A line for whatever looks like a case and is not among them.
    pub notes: Vec<String>,
}

/// The cases under `path`, which may be one input. Each needs an expected file unless `lenient`.
pub fn find(path: &Path, lenient: bool) -> Result<Found> {
    let mut found = Found::default();
    let mut listings = Listings::default();
    let files = if path.is_dir() { walk::files(path)? } else { vec![path.into()] };
    let is_strict =
        files.iter().any(|file| Style::of(file) == Some(Style::DotIn) && exclusion(path, file).is_none());

    // Pairs of real files, by a hash of their paths, so that each is taken once.
    let (mut taken, hasher) = (HashSet::new(), RandomState::new());
    let mut outputs = Vec::new();
    for input in files {
        let Some(style) = Style::of(&input) else {
            outputs.extend(listings.lacks_input(&input).then_some(input));
            continue;
        };
        let mut expected = listings.expected(&input, style).into_iter();
        let (first, second) = (expected.next(), expected.next());
        if style != Style::DotIn && is_strict {
            found
                .notes
                .extend(first.map(|_| skipped(&input, "where there are .in files, only they are cases")));
        } else if let Some((excluded, reason)) = exclusion(path, &input) {
            found.notes.push(skipped(&excluded, reason));
        } else {
            let real = (readable(&input)?, first.as_deref().map(readable).transpose()?);
            if first.is_none() && !lenient {
                return Err(format!(
                    "{} has no expected output ({})",
                    input.display(),
                    style.expected_names()
                ));
            }
            if let (Some(used), Some(unused)) = (&first, second)
                && fs::read(used).ok() != fs::read(&unused).ok()
            {
                found
                    .notes
                    .push(skipped(&unused, &format!("it differs from {}, which counts", used.display())));
            }
            if taken.insert([0, 1].map(|half| hasher.hash_one((half, &real)))) {
                found.cases.push(Case { input, expected: first });
            }
        }
    }
    let orphans = outputs.iter().filter(|output| exclusion(path, output).is_none());
    found.notes.extend(orphans.map(|output| skipped(output, "it has no input")));
    found.notes = found.notes.into_iter().unique().collect();
    found.cases.sort_by(|a, b| names::natural_order(&a.input, &b.input));
    Ok(found)
}

/// What to say when there are no cases at `path`.
pub fn advice(path: &Path) -> String {
    let files = if path.is_dir() { walk::files(path).unwrap_or_default() } else { vec![path.into()] };
    match files.iter().find(|file| names::has_extension(file, &ARCHIVES)) {
        Some(archive) => format!("unpack {} first", archive.display()),
        None => "looked for NAME.in + NAME.out or NAME.ans, 01 + 01.a, in_1.txt + out_1.txt, and in/NAME + out/NAME".into(),
    }
}

/// The file or folder below `top` that keeps `file` from being a case, and why.
fn exclusion(top: &Path, file: &Path) -> Option<(PathBuf, &'static str)> {
    let mut path = top.to_path_buf();
    file.strip_prefix(top).ok()?.iter().find_map(|name| {
        path.push(name);
        let name = name.to_string_lossy().to_lowercase();
        let hidden = name.starts_with('.').then_some("it is hidden");
        let invalid = INVALID.contains(&&*name).then_some("it holds tests of a validator");
        Some((path.clone(), hidden.or(invalid)?))
    })
}

fn skipped(path: &Path, reason: &str) -> String {
    format!("skipped {}: {reason}", path.display())
}

/// Where the file really is, provided that it can be read.
fn readable(path: &Path) -> Result<PathBuf> {
    let real = fs::canonicalize(path).ok().filter(|real| real.is_file() && File::open(real).is_ok());
    real.ok_or_else(|| format!("cannot read {}", path.display()))
}
