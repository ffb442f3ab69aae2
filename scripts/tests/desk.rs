//! The fixture of every tool's tests: a folder to work in, and what a run there has printed.
#![allow(dead_code, reason = "each tool's tests use a part of it")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

pub struct Desk {
    root: PathBuf,
    /// Removes the folder when the test ends.
    _temporary: Option<tempfile::TempDir>,
}

/// What a run printed, standard error last, and its status.
pub struct Ran(pub String, pub i32);

impl Desk {
    /// A temporary folder whose name starts so.
    pub fn temporary(prefix: &str) -> Desk {
        let folder = tempfile::Builder::new().prefix(prefix).tempdir().unwrap();
        Desk { root: folder.path().into(), _temporary: Some(folder) }
    }

    /// The folder `root`, emptied. What Cargo builds from it serves the next run too.
    pub fn at(root: PathBuf) -> Desk {
        let _ = fs::remove_dir_all(&root);
        Desk { root, _temporary: None }
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Desk {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    /// Writes a shell script. A child does it, since a file open for writing in any thread cannot be run.
    pub fn script(&self, name: &str, code: &str) -> &Desk {
        let draft = tempfile::NamedTempFile::new().unwrap();
        fs::write(&draft, format!("#!/bin/sh\n{code}\n")).unwrap();
        fs::set_permissions(&draft, fs::Permissions::from_mode(0o755)).unwrap();
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        assert!(Command::new("cp").arg(draft.path()).arg(self.path(name)).status().unwrap().success());
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A program that starts here, with no input, and whose output is kept.
    pub fn start(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env("DESK", &self.root);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// The words by which a `script` tells its tool that this is the workspace, and where the `target` folder is.
    pub fn as_workspace(&self, script: &str, target: PathBuf) -> [PathBuf; 4] {
        ["--workspace".into(), script.into(), fs::canonicalize(&self.root).unwrap(), target]
    }

    /// The search path, with the desk's folder `bin` first.
    pub fn search_path(&self) -> String {
        format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap())
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        Ran(
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
            output.status.code().unwrap_or(-1),
        )
    }
}

impl Ran {
    /// Asserts the status, and that all that was printed matches, with `*` for any text.
    #[track_caller]
    pub fn is(&self, status: i32, pattern: &str) -> &Ran {
        let mut pieces = pattern.split('*');
        let first = pieces.next().unwrap();
        let last = pieces.next_back();
        let rest = self.0.trim_end().strip_prefix(first);
        let rest = pieces.fold(rest, |rest, piece| Some(rest?.split_once(piece)?.1));
        let matches = rest.is_some_and(|rest| last.map_or(rest.is_empty(), |last| rest.ends_with(last)));
        assert!(
            matches && self.1 == status,
            "wanted status {status} and:\n{pattern}\ngot status {} and:\n{}",
            self.1,
            self.0
        );
        self
    }

    #[track_caller]
    pub fn lacks(&self, text: &str) -> &Ran {
        assert!(!self.0.contains(text), "{text:?} is in:\n{}", self.0);
        self
    }

    /// The number before `unit` on the last line that has one.
    pub fn figure(&self, unit: &str) -> f64 {
        self.0.rsplit_once(unit).unwrap().0.rsplit(' ').next().unwrap().parse().unwrap()
    }

    pub fn rerun(&self) -> &str {
        self.after("    rerun: ")
    }

    pub fn after(&self, label: &str) -> &str {
        self.0.lines().find_map(|line| line.strip_prefix(label)).unwrap()
    }
}

#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}
