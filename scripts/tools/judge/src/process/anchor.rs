//! Makes relative paths absolute, so that they still work when a program runs in another folder.

use super::command::is_on_path;
use super::shell_line::{self, Token};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};
use support::shell::quote;

pub struct Anchor<'a> {
    /// What the relative paths start from.
    pub folder: &'a Path,
    /// The names that mean a file in the new folder.
    pub except: Vec<&'a OsStr>,
}

impl Anchor<'_> {
    /// A program and its arguments.
    pub fn command(&self, words: &[OsString]) -> Vec<OsString> {
        let is_shell = words[0].as_encoded_bytes().ends_with(b"sh");
        let anchored = |(index, word): (usize, &OsString)| match index {
            0 if word.as_encoded_bytes().contains(&b'/') => {
                self.existing(word).map_or(word.clone(), Into::into)
            }
            0 => word.clone(),
            _ if is_shell && words[index - 1] == "-c" => self.line(word),
            _ => self.argument(word),
        };
        words.iter().enumerate().map(anchored).collect()
    }

    /// A path, or an option such as `--table=PATH`.
    pub fn argument(&self, word: &OsStr) -> OsString {
        let in_option = || {
            let (option, value) = word.to_str()?.split_once('=')?;
            Some(OsString::from_iter([option.as_ref(), "=".as_ref(), self.path(value.as_ref())?.as_os_str()]))
        };
        self.path(word).map(OsString::from).or_else(in_option).unwrap_or(word.into())
    }

    /// A line for a shell. What follows `>` is left alone, so that no file of the user's is written.
    pub fn line(&self, line: &OsStr) -> OsString {
        let Some(text) = line.to_str() else { return line.into() };
        let mut anchored = String::new();
        for token in shell_line::tokens(text) {
            let path = self.path_in_line(&token, anchored.trim_end());
            anchored += &path.map_or(token.text.into(), |path| quote([path]));
        }
        anchored.into()
    }

    /// The path that one `token` of a line means, after the text `before` it.
    fn path_in_line(&self, token: &Token, before: &str) -> Option<PathBuf> {
        let word = token.plain_word()?.into_string().ok()?;
        let is_program = before.chars().last().is_none_or(|mark| "|&;(".contains(mark));
        let may_be_command = !word.contains('/') && (is_program || is_on_path(word.as_ref()));
        if before.ends_with('>') || may_be_command {
            None
        } else if is_program {
            self.existing(word.as_ref())
        } else {
            self.path(word.as_ref())
        }
    }

    fn path(&self, word: &OsStr) -> Option<PathBuf> {
        let name = Path::new(word).strip_prefix(".").unwrap_or(word.as_ref());
        // Some file systems ignore letter case.
        if self.except.iter().any(|own| own.eq_ignore_ascii_case(name)) { None } else { self.existing(word) }
    }

    fn existing(&self, word: &OsStr) -> Option<PathBuf> {
        if word.is_empty() || Path::new(word).is_absolute() {
            return None;
        }
        path::absolute(self.folder.join(word)).ok().filter(|path| path.exists())
    }
}

/// The variables that list folders to search, such as `CPATH` and `PYTHONPATH`.
pub fn search_paths() -> impl Iterator<Item = (String, OsString)> {
    let variables = env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value)));
    variables.filter(|(name, _)| name.ends_with("PATH"))
}

/// Those of them that have a relative folder, with that made absolute.
pub fn variables() -> Vec<(String, String)> {
    let anchor = Anchor { folder: Path::new(""), except: Vec::new() };
    let anchored = |(name, value): (String, OsString)| {
        let folders =
            env::split_paths(&value).map(|folder| anchor.existing(folder.as_ref()).unwrap_or(folder));
        Some((name, env::join_paths(folders).ok().filter(|new| *new != value)?.into_string().ok()?))
    };
    search_paths().filter_map(anchored).collect()
}
