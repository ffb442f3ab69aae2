//! What to run, and where.

use super::shell_line;
use super::wire::{Launch, Limits};
use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::{ffi::OsStrExt, ffi::OsStringExt, fs::PermissionsExt};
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
    /// What to say beside a TLE.
    pub why_slow: Option<&'static str>,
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
            why_slow: None,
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

    pub fn with_variables(mut self, variables: Vec<(String, String)>) -> Runnable {
        self.variables.extend(variables);
        self
    }

    /// Its words, or none if it is a line that needs a shell. A line may also be one file's name as it is.
    pub fn plain_words(&self) -> Vec<OsString> {
        match &self.text {
            CommandLine::Words(words) => words.clone(),
            CommandLine::Line(line) if self.folder.path().join(line).is_file() => vec![line.clone()],
            CommandLine::Line(line) => shell_line::plain_words(line).unwrap_or_default(),
        }
    }

    /// How to start it. The `arguments` stay separate words, whatever they hold.
    pub fn launch(&self, arguments: &[&OsStr], limits: Limits) -> Launch {
        let mut words = match &self.text {
            CommandLine::Words(words) => words.clone(),
            CommandLine::Line(line) => words_of(line, !arguments.is_empty()),
        };
        words.extend(arguments.iter().map(OsString::from));
        Launch {
            words: words.into_iter().map(OsString::into_vec).collect(),
            or_shell: matches!(self.text, CommandLine::Line(_)),
            variables: self.variables.clone(),
            mirror: self.mirror.as_ref().map(|folder| folder.to_string_lossy().into()),
            writes_file: false,
            python_script: self.python_script,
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
fn words_of(line: &OsStr, arguments_follow: bool) -> Vec<OsString> {
    shell_line::plain_words(line).unwrap_or_else(|| {
        let mut line = OsStr::from_bytes(line.as_bytes().trim_ascii()).to_os_string();
        if arguments_follow {
            line.push(" \"$@\"");
        }
        vec!["sh".into(), "-c".into(), line, "sh".into()]
    })
}

#[test]
fn a_line_that_needs_a_shell_gets_its_arguments_as_words() {
    assert_eq!(words_of("A=1 ./gen\n".as_ref(), true), ["sh", "-c", "A=1 ./gen \"$@\"", "sh"]);
    assert_eq!(words_of("while :; do :; done".as_ref(), false), ["sh", "-c", "while :; do :; done", "sh"]);
}
