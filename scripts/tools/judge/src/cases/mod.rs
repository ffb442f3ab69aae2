//! Finds the cases in a folder, however the tool that wrote it names them.

mod names;
pub mod package;
#[cfg(test)]
mod tests;
mod walk;

use self::names::{Listings, Style};
use self::walk::Visits;
use anyhow::{Context, Result};
use itertools::Itertools;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use support::files::entries;
use support::text::printable;

/// generate.sh's list of what it has written in a folder: a checksum and a name on each line.
pub const WRITTEN_LIST: &str = ".written";
/// The most files that one line names.
const MOST_NAMED: usize = 20;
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
        let path = match self.input.strip_prefix(folder) {
            Ok(below) if self.input != folder => below,
            _ => &self.input,
        };
        let name =
            if names::has_extension(path, &["in", "txt"]) { path.with_extension("") } else { path.into() };
        name.to_string_lossy().into()
    }

    /// Says that it has no expected file, and which names that could have.
    pub fn lacks_expected(&self) -> String {
        let names = Style::of(&self.input).map(|style| format!(" ({})", style.expected_names()));
        format!("{} has no expected output{}", self.input.display(), names.unwrap_or_default())
    }

    /// Whether its name is Notepad's, and so may as well be that of a note.
    pub fn is_notepads(&self) -> bool {
        Style::of(&self.input) == Some(Style::Notepad)
    }
}

#[derive(Default)]
pub struct CaseSet {
    /// In natural order.
    pub cases: Vec<Case>,
    /// Each file or folder that is no part of them, and why.
    pub skipped: Vec<(PathBuf, String)>,
}

impl CaseSet {
    pub fn append(&mut self, mut other: CaseSet) {
        self.cases.append(&mut other.cases);
        self.skipped.append(&mut other.skipped);
    }

    /// Takes out the cases that are unwanted, for that `reason`.
    pub fn skip(&mut self, is_unwanted: impl Fn(&Case) -> bool, reason: &str) {
        let unwanted = self.cases.extract_if(.., |case| is_unwanted(case));
        self.skipped.extend(unwanted.map(|case| (case.input, reason.into())));
    }

    /// A line for each reason to skip a file. Those below the `folder` are named from there.
    pub fn notes(&self, folder: &Path) -> Vec<String> {
        let skipped = self.skipped.iter().unique();
        let by_reason = skipped
            .map(|(path, reason)| (reason, path.strip_prefix(folder).unwrap_or(path)))
            .into_group_map();
        let line = |reason: &String| {
            let paths = &by_reason[reason];
            let mut names = paths.iter().take(MOST_NAMED).map(|path| path.display()).join(", ");
            if paths.len() > MOST_NAMED {
                names += &format!(" and {} more", paths.len() - MOST_NAMED);
            }
            let line = match reason.strip_prefix("it ") {
                Some(rest) if paths.len() > 1 => format!("skipped {names}: each {rest}"),
                _ => format!("skipped {names}: {reason}"),
            };
            printable(&line)
        };
        self.skipped.iter().map(|(_, reason)| reason).unique().map(line).collect()
    }
}

/// The cases under `path`, which may be one input. Some may have no expected file.
pub fn find(path: &Path) -> Result<CaseSet> {
    pair_up(path, walk::files(path, Visits::Once)?)
}

/// The same for a path that the user has named as one of cases. A file is an input, whatever it is called.
pub fn find_given(path: &Path) -> Result<CaseSet> {
    if path.is_dir() || is_input(path) || names::has_extension(path, &ARCHIVES) {
        return find(path);
    }
    identity(path)?;
    Ok(CaseSet { cases: vec![Case { input: path.into(), expected: None }], skipped: Vec::new() })
}

/// The cases that stand in `folder` itself, beside its subfolders.
pub fn find_loose(folder: &Path) -> Result<CaseSet> {
    pair_up(folder, entries(folder).into_iter().filter(|path| !path.is_dir()).collect_vec())
}

/// Whether the file is named as an input is.
pub fn is_input(file: &Path) -> bool {
    Style::of(file).is_some()
}

/// Makes cases of the `files` under `top`. Each of them is used, or skipped for a reason.
fn pair_up(top: &Path, mut files: Vec<PathBuf>) -> Result<CaseSet> {
    let inputs = files.extract_if(.., |file| is_input(file) && exclusion(top, file).is_none()).collect();
    let (mut found, duplicates) = pair_inputs(top, inputs)?;
    found.cases.sort_by(|a, b| names::natural_order(&a.input, &b.input));

    let expected = found.cases.iter().flat_map(|case| &case.expected);
    let settled: HashSet<_> =
        expected.chain(&duplicates).chain(found.skipped.iter().map(|(file, _)| file)).collect();
    let mut unused = Vec::new();
    for file in files.iter().filter(|file| !file.ends_with(WRITTEN_LIST)) {
        if let Some((path, reason)) = exclusion(top, file) {
            unused.push((path, reason.into()));
        } else if !settled.contains(file) {
            unused.push((file.clone(), names::why_unused(file).into()));
        }
    }
    found.skipped.append(&mut unused);
    Ok(found)
}

/// Finds each input's output. Also returns the outputs that only repeat one that is used.
fn pair_inputs(top: &Path, inputs: Vec<PathBuf>) -> Result<(CaseSet, Vec<PathBuf>)> {
    let mut found = CaseSet::default();
    let mut duplicates = Vec::new();
    let mut listings = Listings::default();
    let mut identities = HashSet::new();
    let dot_ins = inputs.iter().filter(|input| Style::of(input) == Some(Style::DotIn));
    let folders_of_dot_ins: HashSet<_> = dot_ins.map(|input| input.with_file_name("")).collect();

    for input in inputs {
        let Some(style) = Style::of(&input) else { continue };
        let outputs = listings.expected(&input, style);
        let mut skip = |reason: &str| {
            found
                .skipped
                .extend([&input].into_iter().chain(&outputs).map(|file| (file.clone(), reason.into())));
        };
        let has_other_layout = !matches!(style, Style::DotIn | Style::Notepad);
        if has_other_layout && folders_of_dot_ins.contains(&input.with_file_name("")) {
            skip("in a folder that has .in files, only they are cases");
        } else if has_other_layout && outputs.is_empty() && !folders_of_dot_ins.is_empty() {
            skip("it has no expected output, and is no .in file");
        } else if outputs.is_empty() && is_source(top, &input) {
            skip("it stands among the package's sources, and has no expected output");
        } else {
            let expected = outputs.first().cloned();
            let identity = (identity(&input)?, expected.as_deref().map(identity).transpose()?);
            for other in outputs.iter().skip(1) {
                match disagreement(&outputs[0], other) {
                    Some(reason) => found.skipped.push((other.clone(), reason)),
                    None => duplicates.push(other.clone()),
                }
            }
            // Links may lead to one case by several paths.
            if identities.insert(identity) {
                found.cases.push(Case { input, expected });
            } else {
                duplicates.extend(expected);
            }
        }
    }
    Ok((found, duplicates))
}

/// What to say when there are no cases at `path`.
pub fn advice(path: &Path) -> String {
    let files = walk::files(path, Visits::Once).unwrap_or_default();
    match files.iter().find(|file| names::has_extension(file, &ARCHIVES)) {
        Some(archive) => format!("unpack {} first", archive.display()),
        None => "looked for NAME.in + NAME.out or NAME.ans, 01 + 01.a, in_1.txt + out_1.txt, and in/NAME + out/NAME".into(),
    }
}

/// The file or folder below `top` that keeps `file` from being a case, and why.
fn exclusion(top: &Path, file: &Path) -> Option<(PathBuf, &'static str)> {
    let mut path = top.to_path_buf();
    for name in file.strip_prefix(top).ok()? {
        path.push(name);
        let name = name.to_string_lossy().to_lowercase();
        if name.starts_with('.') {
            return Some((path, "it is hidden"));
        }
        if INVALID.contains(&&*name) {
            return Some((path, "it holds tests of a validator"));
        }
    }
    None
}

fn is_source(top: &Path, file: &Path) -> bool {
    let mut folders = file.ancestors().skip(1).take_while(|&folder| folder != top && folder.starts_with(top));
    folders.any(|folder| {
        SOURCES.iter().any(|(name, cases)| folder.ends_with(name) && folder.with_file_name(cases).is_dir())
    })
}

/// Why a second expected file is skipped, if it says something else than the first.
fn disagreement(used: &Path, unused: &Path) -> Option<String> {
    if fs::read(used).ok() == fs::read(unused).ok() {
        return None;
    }
    Some(format!("it differs from {}, which counts", used.display()))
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
