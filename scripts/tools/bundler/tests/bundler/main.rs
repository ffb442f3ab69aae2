//! The real bundler, on small workspaces. What Cargo builds of each says what its one file must do.

mod checking;
mod crates;
#[path = "../../../../tests/desk.rs"]
mod desk;
mod editions;
mod judges_entries;
mod needs_python;
mod refusing;
mod registry;
mod same;
mod source_files;
mod stand_ins;

use desk::Desk;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

const PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../..");
const PROCONIO: &str = r#"proconio = { version = "0.5", features = ["derive"] }"#;

/// A workspace with one problem, in `folder`.
struct Trial {
    desk: Desk,
    name: String,
    folder: PathBuf,
}

/// The target folder of every trial, so that the registry's crates are built only once.
fn target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("target")
}

impl Trial {
    fn new(name: &str, edition: &str, dependencies: &str, main: &str) -> Trial {
        let name = format!("trial-{name}");
        let desk = Desk::at(Path::new(env!("CARGO_TARGET_TMPDIR")).join("it's here").join(&name));
        let trial = Trial { folder: desk.path("problems").join(&name), desk, name };
        trial.write("Cargo.toml", &manifest(&trial.name, edition, dependencies)).write("src/main.rs", main);
        trial.write("../../Cargo.toml", "[workspace]\nmembers = ['problems/*']\nresolver = '2'");
        trial.write("../../Cargo.lock", include_str!("../../../../../Cargo.lock"));
        for file in ["scripts/judges.toml", "scripts/languages.toml", ".rustfmt.toml"] {
            trial.write(&format!("../../{file}"), &fs::read_to_string(format!("{PROJECT}/{file}")).unwrap());
        }
        trial
    }

    fn write(&self, name: &str, text: &str) -> &Trial {
        self.desk.write(&format!("problems/{}/{name}", self.name), text);
        self
    }

    /// Adds a case with no input.
    fn write_case(&self, name: &str, expected: &str) -> &Trial {
        let case = format!("../../testcases/{}/{name}", self.name);
        self.write(&format!("{case}.in"), "").write(&format!("{case}.out"), expected)
    }

    fn command(&self, judge: &str) -> Command {
        let mut command = self.bundler();
        command.args([&self.name, judge]);
        command
    }

    /// As bundle.sh starts it.
    fn bundler(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bundler"));
        command.args(self.desk.as_workspace("bundle.sh", target()));
        command.env_remove("CARGO_BUILD_TARGET");
        command
    }

    #[track_caller]
    fn bundle(&self, judge: &str) -> String {
        self.bundle_and_notes(judge).0
    }

    #[track_caller]
    fn bundle_and_notes(&self, judge: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(judge).output().unwrap();
        let notes = String::from_utf8(stderr).unwrap();
        assert!(status.success() && !notes.contains("larger than it need be"), "{notes}");
        (String::from_utf8(stdout).unwrap(), notes)
    }

    /// The last line of error, from a call that must print no file.
    #[track_caller]
    fn refusal(&self, judge: &str) -> String {
        let Output { status, stdout, stderr } = self.command(judge).output().unwrap();
        assert_eq!((status.code(), String::from_utf8(stdout).unwrap().as_str()), (Some(2), ""));
        String::from_utf8(stderr).unwrap().lines().last().unwrap().into()
    }

    /// Bundles, and builds the file with `rustc` alone, in the edition that it names. Returns the file's text.
    #[track_caller]
    fn submit(&self, rustc: &str) -> String {
        let source = self.bundle("default");
        self.write("judge/main.rs", &source);
        let edition = source.split_once("Written for Rust's ").map_or("2018", |(_, rest)| &rest[..4]);
        succeed(self.rustc(rustc).args(["--edition", edition]));
        source
    }

    fn rustc(&self, rustc: &str) -> Command {
        let mut command = Command::new(rustc);
        command.arg("main.rs").current_dir(self.folder.join("judge"));
        command
    }

    fn submitted(&self) -> PathBuf {
        self.folder.join("judge/main")
    }

    fn original(&self) -> PathBuf {
        target().join("release").join(&self.name)
    }

    /// The program's status, and both of its streams in the order written.
    fn run(&self, program: &Path, input: impl AsRef<[u8]>) -> (Option<i32>, String) {
        let from = self.folder.join("input");
        let to = self.folder.join("output");
        fs::write(&from, input).unwrap();
        let output = File::create(&to).unwrap();
        let mut command = Command::new(program);
        command.stdin(File::open(from).unwrap()).stdout(output.try_clone().unwrap()).stderr(output);
        (command.status().unwrap().code(), fs::read_to_string(to).unwrap())
    }

    /// Asserts that Cargo's program and the submitted one both print `expected`.
    #[track_caller]
    fn both_print(&self, input: impl AsRef<[u8]>, expected: &str) {
        for program in [self.original(), self.submitted()] {
            assert_eq!(self.run(&program, &input), (Some(0), expected.into()), "{program:?}");
        }
    }
}

fn manifest(name: &str, edition: &str, dependencies: &str) -> String {
    format!(
        "[package]\nname = '{name}'\nversion = '1.2.3'\nedition = '{edition}'\n[dependencies]\n{dependencies}\n"
    )
}

#[track_caller]
fn succeed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

#[track_caller]
fn assert_holds(source: &str, kept: &[&str], gone: &[&str]) {
    for text in kept {
        assert!(source.contains(text), "{text:?} is not in:\n{source}");
    }
    for text in gone {
        assert!(!source.contains(text), "{text:?} is in:\n{source}");
    }
}
