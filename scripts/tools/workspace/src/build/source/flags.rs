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

/// The words with each path that exists from `folder` made absolute, as a build runs elsewhere.
pub fn anchored(words: &[OsString], folder: &Path) -> Vec<OsString> {
    let options = || SEARCH.into_iter().chain(PRELUDE).chain(["-L", "-cp"]);
    let real = |path: &str| {
        let in_home = path
            .strip_prefix("~/")
            .zip(env::var_os("HOME"))
            .map(|(rest, home)| PathBuf::from(home).join(rest));
        fs::canonicalize(in_home.unwrap_or(folder.join(path)))
            .ok()
            .filter(|_| !path.is_empty() && !path.starts_with('/'))
    };
    let anchor = |(index, word): (usize, &OsString)| {
        let text = word.to_str()?;
        if index > 0 && options().any(|option| words[index - 1] == option) {
            return real(text).map(OsString::from);
        }
        if let Some(option) = options().chain(["@"]).find(|option| text.starts_with(option)) {
            return Some(OsString::from_iter([option.into(), real(&text[option.len()..])?.into_os_string()]));
        }
        let may_be_path = !text.starts_with("-D") && (text.contains('/') || text.contains('.') && index > 0);
        may_be_path.then(|| Anchor { folder, except: Vec::new() }.argument(word))
    };
    words.iter().enumerate().map(|pair| anchor(pair).unwrap_or(pair.1.clone())).collect()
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
        if is_taken { &mut taken } else { &mut others }.push(word.clone());
    }
    (taken, others)
}
