//! The real bundler, on small workspaces. What Cargo builds of each says what its one file must do.

mod crates;
mod refusing;
mod stand_ins;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

const PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const PROCONIO: &str = r#"proconio = { version = "0.5", features = ["derive"] }"#;

/// A workspace whose root is the problem.
struct Trial {
    name: String,
    folder: PathBuf,
    edition: &'static str,
}

/// The project's own target folder, where the registry crates are built once for all.
fn target() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap()
}

impl Trial {
    fn new(name: &str, edition: &'static str, dependencies: &str, main: &str) -> Trial {
        let name = format!("trial-{name}");
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("it's here").join(&name);
        let _ = fs::remove_dir_all(&folder);
        let manifest =
            manifest(&name, edition, dependencies) + "[workspace]\n[profile.release]\npanic = 'abort'";
        let trial = Trial { name, folder, edition };
        trial.write("Cargo.toml", &manifest).write("src/main.rs", main);
        trial.write("Cargo.lock", &fs::read_to_string(format!("{PROJECT}/Cargo.lock")).unwrap());
        trial
    }

    fn write(&self, name: &str, text: &str) -> &Trial {
        fs::create_dir_all(self.folder.join(name).parent().unwrap()).unwrap();
        fs::write(self.folder.join(name), text).unwrap();
        self
    }

    fn command(&self, judge: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bundler"));
        command.arg(target()).arg(&self.folder).arg(judge).current_dir(&self.folder);
        command.env_remove("CARGO_BUILD_TARGET");
        command
    }

    #[track_caller]
    fn bundle(&self, judge: &str) -> String {
        succeed(&mut self.command(judge))
    }

    /// The last line of error, from a call that must print no file.
    #[track_caller]
    fn refusal(&self, judge: &str) -> String {
        let Output { status, stdout, stderr } = self.command(judge).output().unwrap();
        assert_eq!((status.code(), String::from_utf8(stdout).unwrap().as_str()), (Some(2), ""));
        String::from_utf8(stderr).unwrap().lines().last().unwrap().into()
    }

    /// Bundles, and builds the file with `rustc` alone. Returns the file's text.
    #[track_caller]
    fn submit(&self, rustc: &str) -> String {
        let source = self.bundle("default");
        self.write("judge/main.rs", &source);
        succeed(self.rustc(rustc).args(["--edition", self.edition]));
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
        let (from, to) = (self.folder.join("input"), self.folder.join("output"));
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
