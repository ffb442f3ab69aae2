//! Which files are inputs, and where their expected outputs are. Letter case never matters.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// `NAME.in`, beside its output or in a folder `in`.
    DotIn,
    /// `NAME.in.txt`, as Notepad saves `NAME.in`.
    Notepad,
    /// `in/NAME.txt`, `input/input00.txt`.
    Folder,
    /// `in_1.txt`, `input1.txt`.
    Prefix,
    /// `01`.
    Polygon,
}

impl Style {
    /// How `file` is an input, if it is.
    pub fn of(file: &Path) -> Option<Style> {
        let name = file.file_name()?.as_bytes();
        let is_text = has_extension(file, &["txt"]);
        if has_extension(file, &["in"]) {
            Some(Style::DotIn)
        } else if has_extension(&without_txt(file), &["in"]) {
            Some(Style::Notepad)
        } else if is_in_folder(file, &["in", "input"])
            && (is_text || file.extension().is_none() && name[0] != b'.')
        {
            Some(Style::Folder)
        } else if is_text && after_prefix(name).is_some() {
            Some(Style::Prefix)
        } else if name.iter().all(u8::is_ascii_digit) {
            Some(Style::Polygon)
        } else {
            None
        }
    }

    pub fn expected_names(self) -> &'static str {
        match self {
            Style::DotIn | Style::Notepad => ".out or .ans",
            Style::Folder => "in a folder out or output",
            Style::Prefix => "out in place of in",
            Style::Polygon => ".a",
        }
    }
}

/// The names in folders, each folder read once, and sorted as if in lower case.
#[derive(Default)]
pub struct Listings(HashMap<PathBuf, Vec<OsString>>);

impl Listings {
    /// The files that could hold the expected output for `input`, the best first.
    pub fn expected(&mut self, input: &Path, style: Style) -> Vec<PathBuf> {
        let folder = input.parent().unwrap_or(input);
        let name = input.file_name().unwrap_or_default();
        let bare = without_txt(input);
        let stem = bare.file_stem().unwrap_or_default().as_bytes();
        let joined = |start: &[u8], end: &[u8]| OsString::from_vec([start, end].concat());
        let names = match (style, after_prefix(name.as_bytes())) {
            (Style::DotIn | Style::Notepad, _) => [".ans", ".out", ".ans.txt", ".out.txt"]
                .map(|ending| joined(stem, ending.as_bytes()))
                .to_vec(),
            (Style::Polygon, _) => vec![joined(stem, b".a")],
            (_, Some(rest)) => vec![joined(b"output", rest), joined(b"out", rest)],
            (_, None) => vec![],
        };
        // Where two inputs differ only in case, neither may take the other's output.
        let is_alone = self.spellings(folder, name).len() <= 1;
        let pick = |listings: &mut Listings, folder: &Path, name: &OsStr| {
            let spellings = listings.spellings(folder, name);
            let has_same_stem =
                |other: &&OsString| Path::new(other).file_stem() == Path::new(name).file_stem();
            match spellings.iter().find(has_same_stem) {
                Some(spelling) => Some(folder.join(spelling)),
                None if is_alone => Some(folder.join(spellings.first()?)),
                None => None,
            }
        };

        let mut found: Vec<_> = names.iter().filter_map(|name| pick(self, folder, name)).collect();
        if found.is_empty() && is_in_folder(input, &["in", "input"]) {
            let parent = folder.parent().unwrap_or(folder);
            for twin in ["out", "output"].map(|twin| self.spellings(parent, twin.as_ref()).to_vec()).concat()
            {
                let names = names.iter().map(OsString::as_os_str).chain([name]);
                found.extend(names.filter_map(|name| pick(self, &parent.join(&twin), name)));
            }
        }
        found.retain(|path| !path.is_dir());
        found
    }

    /// The names in `folder` that are `name` in some letter case.
    fn spellings(&mut self, folder: &Path, name: &OsStr) -> &[OsString] {
        let names = self.0.entry(folder.into()).or_insert_with(|| {
            let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
            let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
            // Among spellings of one name, lower case comes first.
            names.sort_unstable_by(|a, b| caseless_order(a, b).then(b.cmp(a)));
            names
        });
        let start = names.partition_point(|other| caseless_order(other, name).is_lt());
        let end = names.partition_point(|other| caseless_order(other, name).is_le());
        &names[start..end]
    }
}

/// Why a file that is neither an input nor an input's output belongs to no case.
pub fn why_unused(file: &Path) -> &'static str {
    if !file.exists() {
        "it is a link that leads nowhere"
    } else if has_extension(&without_txt(file), &["out", "ans"]) {
        "it has no input"
    } else {
        "a case is named like NAME.in and NAME.out"
    }
}

fn without_txt(file: &Path) -> PathBuf {
    if has_extension(file, &["txt"]) { file.with_extension("") } else { file.into() }
}

pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    is_among(file.extension(), extensions)
}

fn is_in_folder(file: &Path, folders: &[&str]) -> bool {
    is_among(file.parent().and_then(Path::file_name), folders)
}

fn is_among(name: Option<&OsStr>, choices: &[&str]) -> bool {
    name.is_some_and(|name| choices.iter().any(|choice| name.eq_ignore_ascii_case(choice)))
}

/// What follows the word `in` or `input` at the start of a name.
fn after_prefix(name: &[u8]) -> Option<&[u8]> {
    let (word, rest) = name.split_at(name.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    if is_among(Some(OsStr::from_bytes(word)), &["in", "input"]) { Some(rest) } else { None }
}

fn caseless_order(a: &OsStr, b: &OsStr) -> Ordering {
    a.as_bytes().iter().map(u8::to_ascii_lowercase).cmp(b.as_bytes().iter().map(u8::to_ascii_lowercase))
}

/// Paths in the order of their names, in which 2 comes before 10.
pub fn natural_order(a: &Path, b: &Path) -> Ordering {
    /// Each number as its length and its digits, and each other byte alone.
    fn pieces(path: &Path) -> impl Iterator<Item = (u8, usize, &[u8])> {
        let runs = path.as_os_str().as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| match run[0] {
            b'0'..=b'9' => {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                (b'0', digits.len(), digits)
            }
            b'/' => (0, 0, &[][..]),
            other => (other.to_ascii_lowercase(), 0, &[][..]),
        })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}
