//! The real referee, with lines of `sh` as solutions and helpers.

mod building;
mod case_files;
mod dialogue;
mod helpers;
mod interrupting;
mod needs_cpp;
mod packages;
mod references;
mod reporting;
mod round;
mod running;
mod sealing;
mod showing;
mod sources;
mod steady;
mod stressing;
mod verifying;
mod workspace;

use rustix::process::{Pid, test_kill_process};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

const REFEREE: &str = env!("CARGO_BIN_EXE_referee");

/// A folder to work in, with the case `1.in` + `1.out`, both holding `1`.
struct Desk(tempfile::TempDir);

/// What a run printed, standard error last, and its status.
struct Ran(String, i32);

impl Desk {
    fn new() -> Desk {
        Desk::named("it's a desk")
    }

    fn named(prefix: &str) -> Desk {
        let desk = Desk(tempfile::Builder::new().prefix(prefix).tempdir().unwrap());
        fs::create_dir(desk.path("temporary files")).unwrap();
        desk.write("cases/1.in", "1\n").write("cases/1.out", "1\n");
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Desk {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    /// Writes a shell script. A child does it, since a file open for writing in any thread cannot be run.
    fn script(&self, name: &str, code: &str) -> &Desk {
        self.write("script", format!("#!/bin/sh\n{code}\n"));
        fs::set_permissions(self.path("script"), fs::Permissions::from_mode(0o755)).unwrap();
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        assert!(Command::new("cp").arg(self.path("script")).arg(self.path(name)).status().unwrap().success());
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path()).env("TMPDIR", self.path("temporary files"));
        command
            .env_remove("CARGO_TARGET_DIR")
            .env_remove("NO_COLOR")
            .env("XDG_CACHE_HOME", self.path("cache"));
        command.env("DESK", self.0.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// The referee as check.sh starts it, with this desk as the workspace and its target folder on `target`.
    fn as_script(&self, target: &Desk, line: &str) -> Command {
        let [root, target] = [self, target].map(|desk| fs::canonicalize(desk.path("")).unwrap());
        let mut referee = self.command(REFEREE, &["--workspace", "check.sh"]);
        referee.arg(root).arg(target.join("target")).args(shlex::split(line).unwrap());
        referee
    }

    /// Runs the referee with the words of `line`, then `more`.
    fn run(&self, line: &str, more: &[&str]) -> Ran {
        let words = shlex::split(line).unwrap();
        self.finished(self.command(REFEREE, &[]).args(words).args(more).output().unwrap())
    }

    /// Judges the shell code on the cases. The default limits leave room for a loaded machine.
    fn judge(&self, options: &str, code: &str) -> Ran {
        self.run(&format!("--cases cases --time-limit 20 {options} -- sh -c"), &[code])
    }

    fn finished(&self, output: Output) -> Ran {
        assert_eq!(fs::read_dir(self.path("temporary files")).unwrap().count(), 0, "files were left behind");
        Ran(
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
            output.status.code().unwrap_or(-1),
        )
    }

    /// The process whose id is, or is about to be, in the file.
    fn process(&self, name: &str) -> i32 {
        eventually(|| fs::read_to_string(self.path(name)).ok()?.strip_suffix('\n')?.parse().ok())
    }

    /// On macOS an orphan that is killed may take a moment to vanish.
    fn assert_gone(&self, name: &str) {
        let is_gone = || test_kill_process(Pid::from_raw(self.process(name)).unwrap()).is_err();
        assert!(cfg!(target_os = "macos") || is_gone(), "{name} still runs");
        eventually(|| is_gone().then_some(()));
    }
}

impl Ran {
    /// Asserts the status, and that all that was printed matches, with `*` for any text.
    #[track_caller]
    fn is(&self, status: i32, pattern: &str) -> &Ran {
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
    fn lacks(&self, text: &str) -> &Ran {
        assert!(!self.0.contains(text), "{text:?} is in:\n{}", self.0);
        self
    }

    /// The number before `unit` on the last line that has one.
    fn figure(&self, unit: &str) -> f64 {
        self.0.rsplit_once(unit).unwrap().0.rsplit(' ').next().unwrap().parse().unwrap()
    }

    fn rerun(&self) -> &str {
        self.after("    rerun: ")
    }

    fn after(&self, label: &str) -> &str {
        self.0.lines().find_map(|line| line.strip_prefix(label)).unwrap()
    }
}

#[track_caller]
fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}
