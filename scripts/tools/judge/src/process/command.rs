//! What to run, and where.

use super::wire::{Launch, Limits};
use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::{ffi::OsStrExt, fs::PermissionsExt};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Runnable {
    pub text: CommandLine,
    pub folder: Folder,
    /// What it gets beside the environment.
    pub variables: Vec<(String, String)>,
    /// A folder whose files it finds in its new one.
    pub files: Option<PathBuf>,
    /// For a crate, the folder that stood for `/` in its build. That is left out of its standard error.
    pub mirror: Option<PathBuf>,
    /// For a Python source, which of its words is the script.
    pub python_script: Option<usize>,
}

#[derive(Clone, Debug)]
pub enum CommandLine {
    Words(Vec<OsString>),
    /// For `sh`.
    Line(OsString),
}

/// Where a command runs.
#[derive(Clone, Debug, PartialEq)]
pub enum Folder {
    Current,
    At(PathBuf),
    /// A new one for each run. The command has no relative paths.
    Empty,
}

impl Folder {
    /// What the command's relative paths start from.
    pub fn path(&self) -> &Path {
        if let Folder::At(path) = self { path } else { Path::new("") }
    }
}

impl Runnable {
    pub fn of_words<W: Into<OsString>>(words: impl IntoIterator<Item = W>) -> Runnable {
        Runnable::new(CommandLine::Words(words.into_iter().map(W::into).collect()))
    }

    pub fn of_line(line: OsString) -> Runnable {
        Runnable::new(CommandLine::Line(line))
    }

    fn new(text: CommandLine) -> Runnable {
        Runnable {
            text,
            folder: Folder::Current,
            variables: Vec::new(),
            files: None,
            mirror: None,
            python_script: None,
        }
    }

    /// What the user typed after `--`. One word with spaces in it, which names no file, is a line.
    pub fn typed(words: &[OsString]) -> Runnable {
        let is_line = |word: &OsString| {
            word.as_bytes().iter().any(u8::is_ascii_whitespace)
                && !Path::new(word).exists()
                && !is_on_path(word)
        };
        match words {
            [word] if is_line(word) => Runnable::of_line(word.clone()),
            _ => Runnable::of_words(words),
        }
    }

    /// How to start it. The `arguments` stay separate words, whatever they hold.
    pub fn launch(&self, arguments: &[&OsStr], limits: Limits) -> Launch {
        let mut words = match &self.text {
            CommandLine::Words(words) => words.iter().map(|word| word.as_bytes().to_vec()).collect(),
            CommandLine::Line(line) => words_of(line.as_bytes(), !arguments.is_empty()),
        };
        words.extend(arguments.iter().map(|argument| argument.as_bytes().to_vec()));
        Launch {
            words,
            or_shell: matches!(self.text, CommandLine::Line(_)),
            variables: self.variables.clone(),
            mirror: self.mirror.as_ref().map(|folder| folder.to_string_lossy().into()),
            writes_file: false,
            folder: match &self.folder {
                Folder::At(path) => Some(path.as_os_str().as_bytes().to_vec()),
                Folder::Current | Folder::Empty => None,
            },
            limits,
        }
    }
}

pub fn is_on_path(name: &OsStr) -> bool {
    find_on_path(name).is_some()
}

pub fn find_on_path(name: &OsStr) -> Option<PathBuf> {
    let files = env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(name)).collect::<Vec<_>>();
    files.into_iter().find(|file| file.is_file() && is_executable(file))
}

pub fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|about| about.permissions().mode() & 0o111 != 0)
}

/// The words that run a line. Plain words need no shell, which would take as long again to start.
fn words_of(line: &[u8], arguments_follow: bool) -> Vec<Vec<u8>> {
    let line = line.trim_ascii();
    if line.iter().all(|byte| byte.is_ascii_alphanumeric() || b" _./+-".contains(byte)) {
        return line.split(|&byte| byte == b' ').filter(|word| !word.is_empty()).map(Vec::from).collect();
    }
    let line = if arguments_follow { [line, b" \"$@\""].concat() } else { line.to_vec() };
    vec![b"sh".into(), b"-c".into(), line, b"sh".into()]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str, arguments_follow: bool) -> Vec<String> {
        words_of(line.as_bytes(), arguments_follow)
            .into_iter()
            .map(|word| String::from_utf8(word).unwrap())
            .collect()
    }

    #[test]
    fn only_a_line_that_needs_a_shell_gets_one() {
        assert_eq!(words(" python3  ./a-b.py\n", true), ["python3", "./a-b.py"]);
        assert_eq!(words("A=1 ./gen\n", true), ["sh", "-c", "A=1 ./gen \"$@\"", "sh"]);
        assert_eq!(words("while read x; do :; done", false), ["sh", "-c", "while read x; do :; done", "sh"]);
    }
}
