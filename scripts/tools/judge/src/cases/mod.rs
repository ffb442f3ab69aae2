//! Finds the cases in a folder, however the tool that wrote it names them.

mod names;
pub mod package;
#[cfg(test)]
mod tests;
mod walk;

use self::names::{Listings, Style};
use self::walk::Visits;
use anyhow::{Context, Result, bail};
use itertools::Itertools;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::fmt;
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
}

/// The error for an input that nothing can judge, with the names that its expected file could have.
#[derive(Debug)]
pub struct NoExpectedFile(PathBuf, &'static str);

impl fmt::Display for NoExpectedFile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} has no expected output ({})", self.0.display(), self.1)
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

    /// Has the notes name files by their paths below `folder`.
    pub fn named_from(mut self, folder: &Path) -> CaseSet {
        for (path, _) in &mut self.skipped {
            *path = path.strip_prefix(folder).unwrap_or(path).into();
        }
        self
    }

    /// A line for each reason to skip a file.
    pub fn notes(&self) -> Vec<String> {
        let by_reason = self.skipped.iter().unique().map(|(path, reason)| (reason, path)).into_group_map();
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

/// The cases under `path`, which may be one input. Each needs an expected file unless `lenient`.
pub fn find(path: &Path, lenient: bool) -> Result<CaseSet> {
    pair_up(path, &walk::files(path, Visits::Once)?, lenient)
}

/// The cases that stand in `folder` itself, beside its subfolders.
pub fn find_loose(folder: &Path, lenient: bool) -> Result<CaseSet> {
    pair_up(folder, &entries(folder).into_iter().filter(|path| !path.is_dir()).collect_vec(), lenient)
}

/// Whether the file is named as an input is.
pub fn is_input(file: &Path) -> bool {
    Style::of(file).is_some()
}

/// Makes cases of the `files` under `top`. Each of them is used, or skipped for a reason.
fn pair_up(top: &Path, files: &[PathBuf], lenient: bool) -> Result<CaseSet> {
    let mut found = CaseSet::default();
    let mut listings = Listings::default();
    // The inputs, and the outputs that go with them. None needs any further mention.
    let mut settled = HashSet::new();
    let mut identities = HashSet::new();
    let is_candidate = |file: &&PathBuf| exclusion(top, file).is_none();
    let inputs =
        files.iter().filter(is_candidate).filter_map(|file| Some((file, Style::of(file)?))).collect_vec();
    let has_dot_in = inputs.iter().any(|(_, style)| *style == Style::DotIn);

    for (input, style) in inputs {
        let outputs = listings.expected(input, style);
        let expected = outputs.first().cloned();
        settled.insert(input.clone());
        settled.extend(outputs.iter().cloned());
        let mut skip = |reason: &str| {
            found
                .skipped
                .extend([input].into_iter().chain(&outputs).map(|file| (file.clone(), reason.into())));
        };
        if has_dot_in && !matches!(style, Style::DotIn | Style::Notepad) {
            skip("where there are .in files, only they are cases");
        } else if expected.is_none() && is_source(top, input) {
            skip("it stands among the package's sources, and has no expected output");
        } else if expected.is_none() && !lenient && style == Style::Notepad {
            skip("it has no expected output");
        } else {
            let identity = (identity(input)?, expected.as_deref().map(identity).transpose()?);
            match &outputs[..] {
                [] if lenient => {}
                [] => bail!(NoExpectedFile(input.clone(), style.expected_names())),
                [used, others @ ..] => {
                    found.skipped.extend(others.iter().filter_map(|other| disagreement(used, other)))
                }
            }
            // Links may lead to one case by several paths.
            if identities.insert(identity) {
                found.cases.push(Case { input: input.clone(), expected });
            }
        }
    }
    found.cases.sort_by(|a, b| names::natural_order(&a.input, &b.input));

    for file in files.iter().filter(|file| !settled.contains(*file) && !file.ends_with(WRITTEN_LIST)) {
        let (path, reason) = exclusion(top, file).unwrap_or_else(|| (file.clone(), names::why_unused(file)));
        found.skipped.push((path, reason.into()));
    }
    Ok(found)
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

/// A second expected file and why it is skipped, if it says something else than the first.
fn disagreement(used: &Path, unused: &Path) -> Option<(PathBuf, String)> {
    if fs::read(used).ok() == fs::read(unused).ok() {
        return None;
    }
    Some((unused.into(), format!("it differs from {}, which counts", used.display())))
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
