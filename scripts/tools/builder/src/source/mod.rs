//! A program that is given by its source, a file or a folder.

pub mod checks;
pub mod classes;
mod compiling;
pub mod flags;
pub mod folder;
pub mod gcc;
pub mod lexing;
mod precompiled;
mod running;
mod shebang;
pub mod standard_header;
mod watch;

use self::checks::Checks;
use self::classes::Classes;
pub use self::compiling::BuildFailed;
use super::installed::{is_installed, real_python};
use crate::languages::{Family, Language, Languages, Words};
use anyhow::{Context, Result};
use itertools::Itertools;
use judge::process::anchor;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

/// What a virtual machine takes besides its heap, the least heap that it starts with, and its largest stack.
const OVERHEAD_MEGABYTES: f64 = 56.0;
const LEAST_HEAP_MEGABYTES: f64 = 8.0;
const MOST_STACK_MEGABYTES: f64 = 1024.0;

#[derive(Clone)]
pub struct Source {
    /// As the user knows it.
    pub shown: PathBuf,
    /// The file or the folder.
    pub path: PathBuf,
    /// The file, or the folder's main one.
    pub main: PathBuf,
    pub language: Language,
    pub purpose: Purpose,
    /// Words to add to the command that builds it, and those to add under `--debug`. Python takes only the folders
    /// that `-I` names, and looks for modules there.
    pub flags: Vec<OsString>,
    pub debug_flags: Vec<OsString>,
    pub checks: Checks,
    /// Texts that are replaced in it before it is built.
    pub constants: Vec<(String, String)>,
    /// Whether each run starts among copies of its files, and of what was built from them.
    pub runs_among_its_files: bool,
    /// What to say beside a TLE, if it runs slower here than on its judge.
    pub why_slow: Option<&'static str>,
}

#[derive(Clone, Copy, Hash, PartialEq)]
pub enum Purpose {
    /// The user works on it, and gets its warnings.
    Own,
    /// It came with a package.
    Packaged,
    /// It is built as on its judge: with none of the user's search paths, and no precompiled header.
    Submission,
}

impl Source {
    /// The file at `path`, if it is in one of the `languages`. An executable one with a `#!` line runs by that.
    pub fn file(path: &Path, languages: &Languages) -> Option<Source> {
        let language = languages.of(path)?.clone();
        if !path.is_file() {
            return None;
        }
        Source::new(path, path, shebang::apply(language, path)).ok()
    }

    /// A folder with the scripts `build` and `run`, or else with sources in one of the `languages`.
    pub fn folder(path: &Path, languages: &Languages) -> Result<Source> {
        let files = folder::files(path)?;
        let script = |name: &str| Words(vec![format!("{{build}}/{name}")]);
        let has_build_script = path.join("build").is_file();
        if has_build_script || path.join("run").is_file() {
            let language = Language {
                name: String::new(),
                family: Family::Other,
                extensions: Vec::new(),
                build: if has_build_script { Some(script("build")) } else { None },
                debug: None,
                run: script("run"),
                search_paths: None,
            };
            return Source::new(path, path, language);
        }
        let main = folder::main_file(path, &files, languages)?;
        Source::new(path, &main, languages.of(&main).context("it has no language")?.clone())
    }

    pub fn new(path: &Path, main: &Path, language: Language) -> Result<Source> {
        Ok(Source {
            shown: path.into(),
            path: path::absolute(path)?,
            main: path::absolute(main)?,
            language,
            purpose: Purpose::Own,
            flags: Vec::new(),
            debug_flags: Vec::new(),
            checks: Checks::None,
            constants: Vec::new(),
            runs_among_its_files: false,
            why_slow: None,
        })
    }

    /// The compiler or the interpreter that it needs, if that is not installed.
    pub fn missing_program(&self) -> Option<&str> {
        self.programs().find(|name| !is_installed(name))
    }

    /// The names of its compiler and its interpreter.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        let commands = self.recipe().into_iter().chain([&self.language.run]);
        commands.map(|words| &*words.0[0]).filter(|name| !name.contains(['{', '/']))
    }

    fn recipe(&self) -> Option<&Words> {
        match &self.language.debug {
            Some(words) if self.checks != Checks::None => Some(words),
            _ => self.language.build.as_ref(),
        }
    }

    fn all_flags(&self) -> Vec<OsString> {
        let mut flags = self.flags.clone();
        if self.checks != Checks::None {
            flags.extend(self.debug_flags.iter().cloned());
        }
        flags
    }

    /// The words that build it. Empty if its language has none.
    fn build_command(&self, places: &Placeholders) -> Vec<OsString> {
        let Some(recipe) = self.recipe() else { return Vec::new() };
        let mut words = self.command(recipe, places);
        if self.language.family != Family::Python {
            words.extend(self.all_flags());
        }
        words.into_iter().map(|word| self.checks.respell(word)).collect()
    }

    /// One of its language's commands, filled in.
    fn command(&self, words: &Words, places: &Placeholders) -> Vec<OsString> {
        let mut command = places.fill(words);
        if self.language.family == Family::Python {
            command[0] = real_python(&command[0]);
        }
        command
    }

    /// Whether the user's own file is what runs, and no copy of it.
    pub fn runs_in_place(&self) -> bool {
        self.purpose == Purpose::Own && self.is_as_written() && self.language.run.mention("{source")
    }

    /// `is_in_place` says whether the `files` themselves are meant, or their copies in the folder `build`.
    fn places(&self, files: &[PathBuf], build: &Path, is_in_place: bool, megabytes: f64) -> Placeholders {
        let place = |file: &PathBuf| if is_in_place { file.clone() } else { self.copy_in(build, file) };
        Placeholders {
            main: place(&self.main),
            units: self.units(files).iter().map(place).collect(),
            build: build.into(),
            megabytes,
        }
    }

    /// Whether it is one file, in which nothing is replaced.
    fn is_as_written(&self) -> bool {
        self.path.is_file() && self.constants.is_empty()
    }

    /// The file, or all of the folder's.
    fn files(&self) -> Result<Vec<PathBuf>> {
        if self.path.is_dir() { folder::files(&self.path) } else { Ok(vec![self.path.clone()]) }
    }

    /// Those of the `files` that are compiled: all in its language, but for C's other programs.
    fn units(&self, files: &[PathBuf]) -> Vec<PathBuf> {
        let is_other_program =
            |file: &Path| self.language.family.is_c_like() && folder::has_main(file, &self.language);
        let is_unit =
            |file: &&PathBuf| **file == self.main || self.language.has(file) && !is_other_program(file);
        files.iter().filter(is_unit).cloned().collect()
    }

    /// Where the copy of one of its files stands in a `folder`. Java wants a file to have the name of its class.
    fn copy_in(&self, folder: &Path, file: &Path) -> PathBuf {
        match file.strip_prefix(&self.path) {
            Ok(inner) if self.path.is_dir() => folder.join(inner),
            _ if self.language.family == Family::Java => {
                folder.join(Classes::of(file).namesake).with_extension(file.extension().unwrap_or_default())
            }
            _ => folder.join(file.file_name().unwrap_or_default()),
        }
    }

    fn variables(&self) -> Vec<(String, String)> {
        if self.purpose == Purpose::Submission {
            self.language.without_search_paths()
        } else {
            anchor::variables()
        }
    }
}

/// What the placeholders of a language's commands stand for.
struct Placeholders {
    main: PathBuf,
    units: Vec<PathBuf>,
    build: PathBuf,
    megabytes: f64,
}

impl Placeholders {
    /// What is filled in is never split, nor read again.
    fn fill(&self, words: &Words) -> Vec<OsString> {
        let value = |name: &str| match name {
            "source" | "sources" => Some(OsString::from(&self.main)),
            "build" => Some(self.build.clone().into()),
            "includes" => Some(self.build.with_file_name("includes").into()),
            "class" => Some(Classes::of(&self.main).starter.into()),
            "heap" => {
                Some(format!("{:.0}", (self.megabytes - OVERHEAD_MEGABYTES).max(LEAST_HEAP_MEGABYTES)).into())
            }
            "stack" => Some(format!("{:.0}", self.megabytes.clamp(1.0, MOST_STACK_MEGABYTES)).into()),
            _ => None,
        };
        let piece = |piece: &str| {
            let filled = piece.strip_suffix('}').and_then(|text| text.rsplit_once('{'));
            let filled =
                filled.and_then(|(text, name)| Some(OsString::from_iter([text.into(), value(name)?])));
            filled.unwrap_or(piece.into())
        };
        let word = |word: &String| match &**word {
            "{sources}" => self.units.iter().map(OsString::from).collect(),
            _ => vec![word.split_inclusive('}').map(piece).collect()],
        };
        flags::anchored(&words.0.iter().flat_map(word).collect_vec(), Path::new(""))
    }
}

/// The text with each of the `constants` replaced by its value.
pub fn with_constants(bytes: &[u8], constants: &[(String, String)]) -> Vec<u8> {
    let replace =
        |text: &str| constants.iter().fold(text.to_string(), |text, (name, value)| text.replace(name, value));
    bytes
        .utf8_chunks()
        .flat_map(|chunk| [replace(chunk.valid()).as_bytes(), chunk.invalid()].concat())
        .collect()
}
