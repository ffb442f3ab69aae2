//! Asks a C or C++ compiler about itself and about a source. GCC and Clang answer alike.

use super::{Source, flags};
use crate::freshness;
use crate::languages::Family;
use anyhow::{Context, Result};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use support::child;

/// The options that print a source preprocessed, with each `#define` and `#include` that took effect.
pub const PREPROCESS: [&str; 3] = ["-E", "-dD", "-dI"];

#[derive(Clone)]
pub struct CCompiler {
    /// Its name and its flags, without sources or outputs.
    pub words: Vec<OsString>,
    /// Where it runs and keeps its temporary files.
    pub folder: PathBuf,
    pub is_cpp: bool,
    variables: Vec<(String, String)>,
    /// The variables under which it searches none of the user's folders.
    bare_variables: Vec<(String, String)>,
}

/// What a build reads.
#[derive(Default)]
pub struct Dependencies {
    /// In the order in which they are first included.
    pub files: Vec<PathBuf>,
    /// The folders that are searched for headers, in order, then those that would be if they existed, and other
    /// spellings of the first.
    pub search_path: Vec<PathBuf>,
    /// How many of the first of those are searched only for a name in quotes.
    pub quote_folders: usize,
    /// The compiler proper, behind its driver.
    pub programs: Vec<PathBuf>,
}

impl CCompiler {
    /// From the `command` that builds the `units` of a `source`.
    pub fn of(source: &Source, command: &[OsString], units: &[PathBuf], folder: &Path) -> CCompiler {
        let (_, mut words) = flags::split(command, &["-o", "-MF"]);
        words.retain(|word| word != "-MD" && word != "-MMD" && !units.iter().any(|unit| unit == word));
        CCompiler {
            words,
            folder: folder.into(),
            is_cpp: source.language.family == Family::Cpp,
            variables: source.variables(),
            bare_variables: source.language.without_search_paths(),
        }
    }

    /// The same, with none of the user's search paths.
    pub fn bare(&self) -> CCompiler {
        let (_, words) = flags::split(&self.words, &[&flags::SEARCH[..], &flags::PRELUDE].concat());
        CCompiler { words, variables: self.bare_variables.clone(), ..self.clone() }
    }

    /// The same with other words, or in another folder.
    pub fn with(&self, words: Vec<OsString>, folder: &Path) -> CCompiler {
        CCompiler { words, folder: folder.into(), ..self.clone() }
    }

    /// For a file whose name does not tell its language.
    pub fn language_option(&self) -> &'static str {
        if self.is_cpp { "-xc++" } else { "-xc" }
    }

    /// The folders that it searches for headers, in order.
    pub fn search_path(&self) -> Result<Vec<PathBuf>> {
        let dependencies = self.dependencies(&[self.language_option(), "/dev/null"]);
        Ok(dependencies.context("the compiler does not say where it finds headers")?.search_path)
    }

    pub fn run(&self, more: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Output> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).args(more).current_dir(&self.folder).envs(self.variables.clone());
        Ok(child::output(command.env("TMPDIR", &self.folder).env("LC_ALL", "C"))?)
    }

    /// `None` if the compiler cannot tell, as when a header is missing.
    pub fn dependencies(&self, sources: &[impl AsRef<OsStr>]) -> Option<Dependencies> {
        let answer =
            self.run(sources.iter().map(AsRef::as_ref).chain(["-M".as_ref(), "-v".as_ref()])).ok()?;
        self.read_dependencies(&answer, &String::from_utf8_lossy(&answer.stdout))
    }

    /// The same for one source, with its text as [`PREPROCESS`] gives it.
    pub fn preprocess(&self, source: &Path) -> Option<(Dependencies, String)> {
        let rules = self.folder.join("rules");
        let options = PREPROCESS.iter().chain(&["-v", "-MD", "-MF"]).map(OsStr::new);
        let answer = self.run(options.chain([rules.as_os_str(), source.as_os_str()])).ok()?;
        let dependencies = self.read_dependencies(&answer, &fs::read_to_string(rules).ok()?)?;
        Some((dependencies, String::from_utf8_lossy(&answer.stdout).into()))
    }

    /// From its `answer` to `-v`, and the `rules` for `make` that it has written.
    fn read_dependencies(&self, answer: &Output, rules: &str) -> Option<Dependencies> {
        let files = freshness::prerequisites(rules);
        let mut dependencies = Dependencies { files, ..Dependencies::default() };
        let mut missing = Vec::new();
        let mut is_in_list = false;
        for line in String::from_utf8_lossy(&answer.stderr).lines() {
            if let Some(quoted) = line.strip_prefix("ignoring nonexistent directory ") {
                missing.push(PathBuf::from(quoted.trim_matches('"')));
            }
            if line.starts_with("#include <...>") {
                dependencies.quote_folders = dependencies.search_path.len();
            }
            match line.strip_prefix(' ') {
                Some(folder) if is_in_list => dependencies.search_path.push(self.folder.join(folder)),
                Some(command) => {
                    dependencies.programs.extend(shlex::Shlex::new(command).take(1).map(PathBuf::from))
                }
                None => is_in_list = line.ends_with("search starts here:"),
            }
        }
        let is_whole = answer.status.success()
            && !dependencies.search_path.is_empty()
            && dependencies.files.iter().all(|file| file.exists());
        if !is_whole {
            return None;
        }
        dependencies.programs.retain(|program| program.is_absolute());
        // GCC lists its own folders by way of `..` if it was moved, as conda's is, and the headers in them without.
        let winding = dependencies.search_path.iter().filter(|folder| folder.iter().any(|step| step == ".."));
        missing.extend(winding.flat_map(fs::canonicalize));
        dependencies.search_path.extend(missing.into_iter().filter(|folder| folder.is_absolute()));
        Some(dependencies)
    }
}

/// The file of a preprocessor's line such as `# 1 "a.h" 1 3`, and whether that is entered there.
pub fn linemarker(line: &str) -> Option<(&Path, bool)> {
    let (_, rest) = line.strip_prefix("# ")?.split_once('"')?;
    let (file, flags) = rest.rsplit_once('"')?;
    Some((Path::new(file), flags.starts_with(" 1")))
}

/// The name in what follows `#define`.
pub fn macro_name(definition: &str) -> &str {
    definition
        .split(|character: char| character.is_whitespace() || character == '(')
        .next()
        .unwrap_or_default()
}
