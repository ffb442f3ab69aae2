//! The command that runs a source once it is built.

use super::snapshot::Snapshot;
use super::{Purpose, Source};
use crate::cache::Cache;
use anyhow::{Result, ensure};
use judge::process::command::{Runnable, find_on_path};
use judge::process::wire::{Limits, MB};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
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
    /// It runs copies: of what was made of its `files` in the folder `built`, and of a script with its modules.
    pub(super) fn runnable(
        &self,
        cache: &Cache,
        files: &[PathBuf],
        built: &Path,
        limits: Limits,
    ) -> Result<Runnable> {
        let copy = cache.scratch()?;
        copy_all(built, &copy)?;
        let mut places = self.places(files, &copy, false, limits.memory / MB);
        let mut variables = vec![("LC_ALL".to_string(), LOCALE.to_string())];
        let mut mirror = None;
        if self.purpose == Purpose::Submission {
            variables.extend(self.variables());
        } else if self.is_as_written() && self.language.run.mention("{source") {
            let snapshot = Snapshot::take(self, cache.scratch()?)?;
            places.main = snapshot.script;
            places.units = vec![places.main.clone()];
            variables.extend(snapshot.search_paths);
            mirror = Some(snapshot.root);
        }
        if self.build_command(&places).iter().any(|word| word.as_encoded_bytes().starts_with(b"-fsanitize="))
        {
            for (name, ours) in SANITIZER_OPTIONS {
                variables.push((name.into(), format!("{ours}:{}", env::var(name).unwrap_or_default())));
            }
        }

        let words = with_shell_if_needed(places.fill(&self.language.run));
        let program = &words[0];
        ensure!(
            Path::new(program).is_file() || find_on_path(program).is_some(),
            "cannot find {program:?}, which runs {}",
            self.shown.display()
        );
        let files = if self.runs_among_its_files { Some(copy) } else { None };
        Ok(Runnable { variables, files, mirror, ..Runnable::of_words(words) })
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
