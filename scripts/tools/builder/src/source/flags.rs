//! The words of a compiler's command line, as far as they name paths.

use judge::process::anchor::Anchor;
use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

/// The options that add a folder to those that are searched for headers.
pub const SEARCH: [&str; 4] = ["-I", "-isystem", "-iquote", "-idirafter"];
/// The options that put a file before the source.
pub const PRELUDE: [&str; 2] = ["-include", "-imacros"];

/// The options whose values are text, whatever files there are.
const TEXTUAL: [&str; 4] = ["-D", "-U", "--cfg", "--define-macro"];

/// The words with each path that exists from `folder` made absolute, as a build runs elsewhere.
pub fn anchored(words: &[OsString], folder: &Path) -> Vec<OsString> {
    let mut previous = None;
    let mut anchored = Vec::new();
    for word in words {
        let text = word.to_str().unwrap_or_default();
        anchored.push(anchor(text, previous, folder).unwrap_or(word.clone()));
        previous = Some(text);
    }
    anchored
}

/// `None` if the word stays as it is.
fn anchor(word: &str, previous: Option<&str>, folder: &Path) -> Option<OsString> {
    let path_options = || SEARCH.into_iter().chain(PRELUDE).chain(["-L", "-cp"]);
    if TEXTUAL.iter().any(|&option| word.starts_with(option) || previous == Some(option)) {
        return None;
    }
    if path_options().any(|option| previous == Some(option)) {
        return real_path(word, folder);
    }
    if let Some(option) = path_options().chain(["@"]).find(|option| word.starts_with(option)) {
        return Some(OsString::from_iter([option.into(), real_path(&word[option.len()..], folder)?]));
    }
    // A first word with no slash is a command's name.
    if word.contains('/') || word.contains('.') && previous.is_some() {
        return Some(Anchor { folder, except: Vec::new() }.argument(word.as_ref()));
    }
    None
}

/// For a relative path that exists, from `folder` or from `~`.
fn real_path(path: &str, folder: &Path) -> Option<OsString> {
    if path.is_empty() || path.starts_with('/') {
        return None;
    }
    let whole = match (path.strip_prefix("~/"), env::var_os("HOME")) {
        (Some(rest), Some(home)) => PathBuf::from(home).join(rest),
        _ => folder.join(path),
    };
    fs::canonicalize(whole).ok().map(OsString::from)
}

/// Splits off these `options` with their values, joined or apart. Returns them, and then the other words.
pub fn split<W: AsRef<std::ffi::OsStr> + Clone>(words: &[W], options: &[&str]) -> (Vec<W>, Vec<W>) {
    let mut taken = Vec::new();
    let mut others = Vec::new();
    let mut is_value = false;
    for word in words {
        let bytes = word.as_ref().as_encoded_bytes();
        let is_taken = is_value || options.iter().any(|option| bytes.starts_with(option.as_bytes()));
        is_value = !is_value && options.iter().any(|option| bytes == option.as_bytes());
        if is_taken {
            taken.push(word.clone());
        } else {
            others.push(word.clone());
        }
    }
    (taken, others)
}

/// The folders that the search options among the `words` name.
pub fn search_folders(words: &[OsString]) -> Vec<PathBuf> {
    let folder = |word: &OsString| {
        let text = word.to_string_lossy();
        PathBuf::from(SEARCH.iter().find_map(|option| text.strip_prefix(option)).unwrap_or(&text))
    };
    split(words, &SEARCH).0.iter().map(folder).filter(|folder| folder != Path::new("")).collect()
}

#[test]
fn a_macros_value_stays_text_even_if_it_names_a_file() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let words =
        ["-D", "M=Cargo.toml", "-DM=src/lib.rs", "--cfg", "a=Cargo.toml", "Cargo.toml"].map(OsString::from);
    assert_eq!(anchored(&words, folder), [&words[..5], &[folder.join("Cargo.toml").into()]].concat());
}
