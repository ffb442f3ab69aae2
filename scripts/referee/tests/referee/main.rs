//! The real referee, with lines of `sh` as solutions and helpers.

mod building;
mod case_files;
#[path = "../../../tests/desk.rs"]
mod desk;
mod dialogue;
mod forking;
mod helpers;
mod interrupting;
mod needs_cpp;
mod operands;
mod packages;
mod references;
mod reporting;
mod round;
mod running;
mod sealing;
mod showing;
mod shrinking_a_file;
mod sources;
mod starting_once;
mod steady;
mod stressing;
mod verifying;
mod workspace;

use desk::{Desk, Ran, eventually};
use rustix::process::{Pid, test_kill_process};
use std::fs;
use std::process::{Command, Output};

const REFEREE: &str = env!("CARGO_BIN_EXE_referee");

impl Desk {
    /// It has the case `1.in` + `1.out`, both holding `1`.
    fn new() -> Desk {
        Desk::named("it's a desk")
    }

    fn named(prefix: &str) -> Desk {
        let desk = Desk::temporary(prefix);
        fs::create_dir(desk.path("temporary files")).unwrap();
        desk.write("cases/1.in", "1\n").write("cases/1.out", "1\n");
        desk
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = self.start(program);
        command
            .args(arguments)
            .env("TMPDIR", self.path("temporary files"))
            .env("XDG_CACHE_HOME", self.path("cache"));
        command.env_remove("CARGO_TARGET_DIR").env_remove("NO_COLOR");
        command
    }

    /// The referee as check.sh starts it, with this desk as the workspace and its target folder on `target`.
    fn as_script(&self, target: &Desk, line: &str) -> Command {
        let target = fs::canonicalize(target.path("")).unwrap().join("target");
        let mut referee = self.command(REFEREE, &[]);
        referee.args(self.as_workspace("check.sh", target)).args(shlex::split(line).unwrap());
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
        output.into()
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
