//! Asks a C or C++ compiler about itself and about a source. GCC and Clang answer alike.

use super::flags;
use crate::build::freshness;
use anyhow::Result;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use support::child;

#[derive(Clone)]
pub struct CCompiler {
    /// Its name and its flags, without sources or outputs.
    pub words: Vec<OsString>,
    /// Where it runs and keeps its temporary files.
    pub folder: PathBuf,
    pub variables: Vec<(String, String)>,
}

/// What a build reads.
#[derive(Default)]
pub struct Dependencies {
    /// In the order in which they are first included.
    pub files: Vec<PathBuf>,
    /// The folders that are searched for headers, in order, and then those that would be if they existed.
    pub search_path: Vec<PathBuf>,
    /// The compiler proper, behind its driver.
    pub programs: Vec<PathBuf>,
}

impl CCompiler {
    /// From the `command` that builds the `sources`.
    pub fn of(
        command: &[OsString],
        sources: &[PathBuf],
        folder: &Path,
        variables: &[(String, String)],
    ) -> CCompiler {
        let (_, mut words) = flags::split(command, &["-o", "-MF"]);
        words.retain(|word| word != "-MD" && word != "-MMD" && !sources.iter().any(|source| source == word));
        CCompiler { words, folder: folder.into(), variables: variables.into() }
    }

    /// The same, with none of the user's search paths.
    pub fn bare(&self) -> CCompiler {
        let (_, words) = flags::split(&self.words, &[&flags::SEARCH[..], &flags::PRELUDE].concat());
        CCompiler { words, folder: self.folder.clone(), variables: super::without_search_paths() }
    }

    pub fn run(&self, more: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>) -> Result<Output> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).args(more).current_dir(&self.folder).envs(self.variables.clone());
        Ok(child::output(command.env("TMPDIR", &self.folder).env("LC_ALL", "C"))?)
    }

    /// `None` if the compiler cannot tell, as when a header is missing.
    pub fn dependencies(&self, sources: &[PathBuf]) -> Option<Dependencies> {
        let answer = self
            .run(sources.iter().map(|source| source.as_os_str()).chain(["-M".as_ref(), "-v".as_ref()]))
            .ok()?;
        let files = freshness::prerequisites(&String::from_utf8_lossy(&answer.stdout));
        let mut dependencies = Dependencies { files, ..Dependencies::default() };
        let mut missing = Vec::new();
        let mut is_in_list = false;
        for line in String::from_utf8_lossy(&answer.stderr).lines() {
            match line.strip_prefix(' ') {
                Some(folder) if is_in_list => dependencies.search_path.push(self.folder.join(folder)),
                Some(command) => {
                    dependencies.programs.extend(shlex::Shlex::new(command).next().map(PathBuf::from))
                }
                None => is_in_list = line.ends_with("search starts here:"),
            }
            let folder = line.strip_prefix("ignoring nonexistent directory ");
            missing.extend(
                folder
                    .map(|quoted| PathBuf::from(quoted.trim_matches('"')))
                    .filter(|path| path.is_absolute()),
            );
        }
        dependencies.programs.retain(|program| program.is_absolute());
        let is_whole = answer.status.success()
            && !dependencies.search_path.is_empty()
            && dependencies.files.iter().all(|file| file.exists());
        dependencies.search_path.extend(missing);
        is_whole.then_some(dependencies)
    }

    /// Respells GCC's checks for `--debug` in the `command`, if this is Clang or its library is libc++.
    pub fn translate_checks(&self, command: &mut Vec<OsString>, is_cpp: bool) -> Result<()> {
        let mentions = |text: &str| command.iter().any(|word| word.to_string_lossy().contains(text));
        let checks_containers = is_cpp && (mentions("-D_GLIBCXX_DEBUG") || mentions("-D_GLIBCXX_ASSERTIONS"));
        if !checks_containers && !mentions("bounds-strict") {
            return Ok(());
        }
        let asker = CCompiler { words: flags::split(&self.words, &["-fsanitize="]).1, ..self.clone() };
        let (language, header) = if is_cpp { ("c++", "cstddef") } else { ("c", "stddef.h") };
        let macros = asker.run(["-dM", "-E", "-include", header, "-x", language, "/dev/null"])?.stdout;
        let macros = String::from_utf8_lossy(&macros);
        let value = |name: &str| {
            macros.split_once(&format!("#define {name} "))?.1.lines().next()?.parse::<u32>().ok()
        };
        if value("__clang__").is_some() {
            for word in command.iter_mut().filter(|word| word.as_encoded_bytes().starts_with(b"-fsanitize="))
            {
                *word = word.to_string_lossy().replace("bounds-strict", "array-bounds").into();
            }
        }
        command.extend(value("_LIBCPP_VERSION").filter(|_| checks_containers).map(|version| {
            OsString::from(match version {
                // Up to 15, its versions had a digit less.
                ..15_000 => "-D_LIBCPP_DEBUG=0",
                15_000..180_000 => "-D_LIBCPP_ENABLE_ASSERTIONS=1",
                _ => "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_DEBUG",
            })
        }));
        Ok(())
    }
}
