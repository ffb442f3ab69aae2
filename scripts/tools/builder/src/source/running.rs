//! The command that runs a source once it is built.

use super::checks::Checks;
use super::{Purpose, Source, flags};
use crate::cache::Cache;
use crate::languages::Family;
use anyhow::{Result, ensure};
use judge::process::command::{Runnable, find_on_path};
use judge::process::wire::{Limits, MB};
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::{env, fs};
use support::files::copy_all;

/// A judge's locale, in which a number has a decimal point and text is UTF-8.
const LOCALE: &str = "C.UTF-8";
/// A leak is no fault, and a failed check of a container gets a stack trace too.
const SANITIZER_OPTIONS: [(&str, &str); 2] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:handle_abort=1:print_legend=0",
    ),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
];

impl Source {
    /// It runs a copy of what was made of its `files` in the folder `built`. A script runs where it is.
    pub(super) fn runnable(
        &self,
        cache: &Cache,
        files: &[PathBuf],
        built: &Path,
        limits: Limits,
    ) -> Result<Runnable> {
        let copy = cache.scratch()?;
        copy_all(built, &copy)?;
        let places = self.places(files, &copy, self.runs_in_place(), limits.memory / MB);
        let mut variables = vec![("LC_ALL".to_string(), LOCALE.to_string())];
        if self.purpose == Purpose::Submission {
            variables.extend(self.variables());
        } else if self.language.family == Family::Python {
            variables.extend(self.python_path()?);
        }
        if self.build_command(&places).iter().any(|word| word.as_encoded_bytes().starts_with(b"-fsanitize="))
        {
            for (name, ours) in SANITIZER_OPTIONS {
                variables.push((name.into(), format!("{ours}:{}", env::var(name).unwrap_or_default())));
            }
        }

        let mut words = with_shell_if_needed(self.command(&self.language.run, &places));
        if self.language.family == Family::Java && self.checks != Checks::None {
            words.insert(1, "-ea".into());
        }
        let mut python_script = None;
        if self.language.family == Family::Python {
            python_script = words.iter().position(|word| *word == places.main);
        }
        let program = &words[0];
        ensure!(
            Path::new(program).is_file() || find_on_path(program).is_some(),
            "cannot find {program:?}, which runs {}",
            self.shown.display()
        );
        let files = if self.runs_among_its_files { Some(copy) } else { None };
        Ok(Runnable { variables, files, python_script, why_slow: self.why_slow, ..Runnable::of_words(words) })
    }

    /// `PYTHONPATH` with the folders that `-I` names before the user's own, if there are any.
    fn python_path(&self) -> Result<Option<(String, String)>> {
        let mut folders = flags::search_folders(&self.all_flags());
        if folders.is_empty() {
            return Ok(None);
        }
        if let Some(own) = env::var_os("PYTHONPATH").filter(|own| !own.is_empty()) {
            folders.extend(env::split_paths(&own).filter_map(|folder| path::absolute(folder).ok()));
        }
        Ok(Some(("PYTHONPATH".into(), env::join_paths(folders)?.to_string_lossy().into())))
    }
}

/// A package's `build` or `run` may be a script for `sh` with no `#!` line.
pub fn with_shell_if_needed(mut words: Vec<OsString>) -> Vec<OsString> {
    let script = Path::new(&words[0]);
    let is_bare = |bytes: Vec<u8>| !bytes.starts_with(b"#!") && !bytes.contains(&0);
    if script.is_absolute()
        && (script.ends_with("build") || script.ends_with("run"))
        && fs::read(script).is_ok_and(is_bare)
    {
        words.insert(0, "sh".into());
    }
    words
}
