//! Finds the cases in a folder, however the tool that wrote it names them.

mod names;
#[cfg(test)]
mod tests;
mod walk;

use self::names::{Listings, Style};
use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// Kattis's folders of files that a validator must refuse.
const INVALID: [&str; 5] =
    ["invalid_input", "invalid_inputs", "invalid_output", "invalid_outputs", "invalid_answer"];
/// A problem package's folder of sources, and the folder beside it that holds the cases:
/// Library Checker's, Kattis's two, and Polygon's.
const SOURCES: [(&str, &str); 4] =
    [("gen", "in"), ("generators", "data"), ("attachments", "data"), ("files", "tests")];
const ARCHIVES: [&str; 9] = ["zip", "tar", "gz", "tgz", "bz2", "xz", "7z", "rar", "zst"];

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
pub struct CaseSet {
    /// In natural order.
    pub cases: Vec<Case>,
    /// A line for whatever looks like a case and is not among them.
    pub notes: Vec<String>,
}

/// The cases under `path`, which may be one input. Each needs an expected file unless `lenient`.
pub fn find(path: &Path, lenient: bool) -> Result<CaseSet> {
    pair_up(path, if path.is_dir() { walk::files(path)? } else { vec![path.into()] }, lenient)
}

/// The cases that stand in `folder` itself, beside its subfolders.
pub fn find_loose(folder: &Path, lenient: bool) -> Result<CaseSet> {
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    pair_up(folder, entries.filter(|path| !path.is_dir()).sorted_unstable().collect(), lenient)
}

/// The cases under a `path` in a Kattis package's data, where only `NAME.in` and `NAME.ans` count.
pub fn find_in_package(path: &Path, lenient: bool) -> Result<Vec<Case>> {
    let files = if path.is_dir() { walk::files(path)? } else { vec![path.into()] };
    let is_data = |file: &PathBuf| {
        let mut folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(path));
        exclusion(path, file).is_none() && !folders.any(|folder| names::has_extension(folder, &["files"]))
    };
    let (inputs, others): (Vec<_>, Vec<_>) =
        files.into_iter().filter(is_data).partition(|file| file.extension() == Some("in".as_ref()));
    inputs.iter().try_for_each(|input| identity(input).map(drop))?;
    others.iter().try_for_each(|file| ensure_hides_no_case(file))?;
    let case = |input: PathBuf| match Some(input.with_extension("ans")).filter(|answer| answer.exists()) {
        None if !lenient => bail!("{} has no expected output (NAME.ans)", input.display()),
        expected => Ok(Case { input, expected }),
    };
    inputs.into_iter().sorted_by(|a, b| names::natural_order(a, b)).map(case).collect()
}

/// Fails if a file in a package's data is a sign of cases that cannot be read.
fn ensure_hides_no_case(file: &Path) -> Result<()> {
    let shown = file.display();
    let has = |ending| file.with_extension(ending).exists();
    ensure!(file.exists(), "{shown} is a link that leads nowhere");
    let is_unpacked = has("") || file.with_extension("").with_extension("").exists();
    ensure!(!names::has_extension(file, &ARCHIVES) || is_unpacked, "unpack {shown} first");
    // A sample may be for the statement alone.
    let has_input = ["in", "interaction", "in.statement", "in.download"].into_iter().any(has);
    if names::has_extension(file, &["in", "ans"]) && !has_input {
        let mut packed = ARCHIVES.iter().map(|ending| file.with_extension(format!("in.{ending}")));
        match packed.find(|path| path.exists()) {
            Some(path) => bail!("unpack {} first", path.display()),
            None => bail!("{shown} has no input (NAME.in)"),
        }
    }
    Ok(())
}

/// Whether the file is named as an input is.
pub fn is_input(file: &Path) -> bool {
    Style::of(file).is_some()
}

/// Makes cases of the `files` under `top`.
fn pair_up(top: &Path, files: Vec<PathBuf>, lenient: bool) -> Result<CaseSet> {
    let mut cases = Vec::new();
    let mut notes = Vec::new();
    let mut strays = Vec::new();
    let mut listings = Listings::default();
    let mut taken = HashSet::new();
    let is_strict =
        files.iter().any(|file| Style::of(file) == Some(Style::DotIn) && exclusion(top, file).is_none());

    for input in files {
        let Some(style) = Style::of(&input) else {
            let fault = listings.fault(&input).filter(|_| exclusion(top, &input).is_none());
            strays.extend(fault.map(|reason| skipped(&input, reason)));
            continue;
        };
        let mut outputs = listings.expected(&input, style).into_iter();
        let expected = outputs.next();
        if is_strict && !matches!(style, Style::DotIn | Style::Notepad) {
            notes.extend(expected.map(|_| skipped(&input, "where there are .in files, only they are cases")));
        } else if let Some((excluded, reason)) = exclusion(top, &input) {
            notes.push(skipped(&excluded, reason));
        } else if expected.is_none() && is_source(top, &input) {
            notes.push(skipped(&input, "it stands among the package's sources, and has no expected output"));
        } else if expected.is_none() && !lenient && style == Style::Notepad {
            notes.push(skipped(&input, "it has no expected output"));
        } else {
            let identities = (identity(&input)?, expected.as_deref().map(identity).transpose()?);
            match &expected {
                Some(used) => notes.extend(outputs.filter_map(|unused| disagreement(used, &unused))),
                None if lenient => {}
                None => bail!("{} has no expected output ({})", input.display(), style.expected_names()),
            }
            // Links may lead to one case by several paths.
            if taken.insert(identities) {
                cases.push(Case { input, expected });
            }
        }
    }
    cases.sort_by(|a, b| names::natural_order(&a.input, &b.input));
    Ok(CaseSet { cases, notes: notes.into_iter().chain(strays).unique().collect() })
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

fn is_source(top: &Path, file: &Path) -> bool {
    let mut folders = file.ancestors().skip(1).take_while(|&folder| folder != top && folder.starts_with(top));
    folders.any(|folder| {
        SOURCES.iter().any(|(name, cases)| folder.ends_with(name) && folder.with_file_name(cases).is_dir())
    })
}

/// The note for a second expected file, if it says something else than the first.
fn disagreement(used: &Path, unused: &Path) -> Option<String> {
    let differs = fs::read(used).ok() != fs::read(unused).ok();
    differs.then(|| skipped(unused, &format!("it differs from {}, which counts", used.display())))
}

fn skipped(path: &Path, reason: &str) -> String {
    format!("skipped {}: {reason}", path.display())
}

/// What tells a file from any other, provided that it can be read: the device and the number of the
/// folder where it really is, and its name there.
fn identity(path: &Path) -> Result<(u64, u64, Box<OsStr>)> {
    let identify = || {
        let real = fs::canonicalize(path).ok().filter(|real| real.is_file() && File::open(real).is_ok())?;
        let folder = real.parent()?.metadata().ok()?;
        Some((folder.dev(), folder.ino(), real.file_name()?.into()))
    };
    identify().with_context(|| format!("cannot read {}", path.display()))
}
