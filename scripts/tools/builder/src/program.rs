//! One type for a crate, a source file, a folder of sources or a command. It builds itself.

use super::BuildEnv;
use super::cargo::CargoTarget;
use super::source::Source;
use super::source::checks::Checks;
use crate::languages::{self, Languages};
use anyhow::{Result, bail, ensure};
use judge::process::command::{CommandLine, Folder, Runnable, find_on_path, is_executable, is_on_path};
use judge::process::wire::Limits;
use judge::verdict::sandbox::Files;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{self, PathBuf};

#[derive(Clone)]
pub enum Program {
    /// It runs as it is.
    Command(Runnable),
    /// What is built of these two runs in the `folder`.
    Crate {
        krate: Box<CargoTarget>,
        arguments: Vec<OsString>,
        folder: Folder,
    },
    Source {
        source: Box<Source>,
        arguments: Vec<OsString>,
        folder: Folder,
    },
}

/// A package's program runs in an empty folder.
impl From<Source> for Program {
    fn from(source: Source) -> Program {
        Program::Source { source: source.into(), arguments: Vec::new(), folder: Folder::Empty }
    }
}

impl From<CargoTarget> for Program {
    fn from(krate: CargoTarget) -> Program {
        Program::Crate { krate: krate.into(), arguments: Vec::new(), folder: Folder::Current }
    }
}

impl Program {
    /// A command whose first word names a source file, a folder of them or a crate stands for what is built from that.
    pub fn of(command: Runnable, env: &BuildEnv) -> Result<Program> {
        let languages = &env.languages;
        let resolve = |word: &OsString| command.folder.path().join(word);
        let mut words = command.plain_words();
        let Some(file) = words.first().map(resolve) else { return Ok(Program::Command(command)) };
        // With no slash, a name may as well be a command's.
        let is_path = words[0].as_encoded_bytes().contains(&b'/');
        if is_path
            && file.join("Cargo.toml").is_file()
            && let Some(checkout) = &env.checkout
        {
            let krate = CargoTarget::in_folder(checkout, &file)?.into();
            return Ok(Program::Crate { krate, arguments: words.split_off(1), folder: command.folder });
        }
        let source = if file.is_dir() && is_path {
            Some(Source::folder(&file, languages)?)
        } else {
            Source::file(&file, languages)
        };
        if let Some(source) = source {
            return Ok(Program::Source {
                source: source.into(),
                arguments: words.split_off(1),
                folder: command.folder,
            });
        }
        let can_run = if is_path { is_executable(&file) } else { is_on_path(&words[0]) };
        ensure!(
            can_run || !file.is_file() || file.extension().is_none(),
            "{} is no command, and no source in a language of {}",
            file.display(),
            languages::FILE
        );
        Ok(Program::Command(command))
    }

    /// A solution starts in an empty folder, as on a judge. Only a script or a line for `sh` keeps the current one.
    pub fn into_solution(mut self, files: &Files) -> Result<Program> {
        let (arguments, folder) = match &mut self {
            Program::Command(command) => {
                if let Some(program) = compiled_program(command) {
                    *command = Runnable { folder: Folder::Empty, ..Runnable::of_words([program]) };
                }
                return Ok(self);
            }
            Program::Crate { arguments, folder, .. } => (arguments, folder),
            Program::Source { source, arguments, folder } => {
                let is_source = |word: &&OsString| {
                    source.language.has(word.as_ref()) && folder.path().join(word).is_file()
                };
                if let Some(other) = arguments.iter().find(is_source) {
                    bail!(
                        "{} and {} are two solutions; judge one at a time",
                        source.shown.display(),
                        other.display()
                    );
                }
                (arguments, folder)
            }
        };
        *arguments = arguments.iter().map(|word| files.anchor(folder).argument(word)).collect();
        *folder = Folder::Empty;
        Ok(self)
    }

    /// Has it built with the checks of `--debug`, or without.
    pub fn set_checks(&mut self, has_checks: bool) {
        match self {
            Program::Command(_) => {}
            Program::Crate { krate, .. } => **krate = krate.with_checks(has_checks),
            Program::Source { source, .. } => {
                source.checks = if has_checks { Checks::All } else { Checks::None }
            }
        }
    }

    /// As in the table of languages. Empty if that is unknown.
    pub fn language_name(&self) -> &str {
        match self {
            Program::Command(_) => "",
            Program::Crate { .. } => "rust",
            Program::Source { source, .. } => &source.language.name,
        }
    }

    pub fn as_source(&mut self) -> Option<&mut Source> {
        if let Program::Source { source, .. } = self { Some(source) } else { None }
    }

    /// The same program with fewer checks, if those of `--debug` take time or memory beyond the solution's.
    pub fn with_fewer_checks(&self) -> Option<Program> {
        let mut lighter = self.clone();
        let source = lighter.as_source()?;
        *source = source.with_fewer_checks()?;
        Some(lighter)
    }

    /// The files of the user's that run as they are: a script, or a command's program and the scripts among its arguments.
    pub fn files_in_use(&self, languages: &Languages) -> Vec<PathBuf> {
        let command = match self {
            Program::Command(command) => command,
            Program::Source { source, .. } if source.runs_in_place() => return vec![source.shown.clone()],
            _ => return Vec::new(),
        };
        let words = command.plain_words();
        let is_code =
            |&(index, word): &(usize, &OsString)| index == 0 || languages.of(word.as_ref()).is_some();
        let files =
            words.iter().enumerate().filter(is_code).map(|(_, word)| command.folder.path().join(word));
        files.filter(|file| file.is_file()).collect()
    }

    /// Whether it is built here or compiled already, and so no script or line for `sh`.
    pub fn is_one_program(&self) -> bool {
        if let Program::Command(command) = self { compiled_program(command).is_some() } else { true }
    }

    pub fn as_crate(&self) -> Option<&CargoTarget> {
        if let Program::Crate { krate, .. } = self { Some(krate) } else { None }
    }

    /// Builds it, unless that is done, to run within the `limits`.
    pub fn build(&self, env: &BuildEnv, limits: Limits) -> Result<Runnable> {
        let (built, arguments, folder) = match self {
            Program::Command(command) => return Ok(command.clone()),
            Program::Crate { krate, arguments, folder } => (krate.runnable()?, arguments, folder),
            Program::Source { source, arguments, folder } => {
                (source.build_with_crates(env, limits)?, arguments, folder)
            }
        };
        let mut command = Runnable { folder: folder.clone(), ..built };
        if let CommandLine::Words(words) = &mut command.text {
            words.extend(arguments.iter().cloned());
        }
        Ok(command)
    }
}

/// The file that the command runs, if it is one word and names a compiled program.
fn compiled_program(command: &Runnable) -> Option<PathBuf> {
    let [word] = &command.plain_words()[..] else { return None };
    let is_path = word.as_encoded_bytes().contains(&b'/');
    let file = if is_path { command.folder.path().join(word) } else { find_on_path(word)? };
    // Every format of machine code has a zero byte in its header, and no script has.
    let mut header = [0; 16];
    File::open(&file).ok()?.read_exact(&mut header).ok()?;
    if header.contains(&0) { path::absolute(file).ok() } else { None }
}
