//! The line of a report that shows how to judge a case again.

use crate::request::ONLY_FOR_STRESS;
use judge::process::command::find_on_path;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use support::files::is_same_file;
use support::shell::quote;
use workspace::launch::invocation::Invocation;
use workspace::problem::overrides::Overrides;

pub struct Rerun<'a> {
    /// check.sh, or the installed referee.
    command: PathBuf,
    repeated: Vec<&'a OsStr>,
}

impl<'a> Rerun<'a> {
    pub fn new(invocation: &Invocation, overrides: &'a Overrides) -> Rerun<'a> {
        let command = match &invocation.workspace {
            Some(workspace) => check_sh(&invocation.command, &workspace.root),
            None => invocation.command.clone(),
        };
        Rerun { command, repeated: words_to_repeat(overrides) }
    }

    /// `selection` is the arguments that choose the case.
    pub fn line(&self, selection: &[OsString]) -> String {
        let mut words = vec![self.command.as_os_str()];
        words.extend(selection.iter().map(OsString::as_os_str));
        words.extend(&self.repeated);
        format!("    rerun: {}\n", quote(words))
    }
}

/// The arguments that make check.sh give the same verdict again: some options, and the command.
pub fn words_to_repeat(overrides: &Overrides) -> Vec<&OsStr> {
    let mut words = Vec::new();
    if let Some(package) = &overrides.package {
        words.extend(["--package".as_ref(), package.as_os_str()]);
    }
    for (name, value) in &overrides.options.typed {
        if name != "--jobs" && name != "--fail-fast" && !ONLY_FOR_STRESS.contains(&&**name) {
            words.push(name.as_ref());
            words.extend(value.as_deref());
        }
    }
    if !overrides.command.is_empty() {
        words.push("--".as_ref());
        words.extend(overrides.command.iter().map(OsString::as_os_str));
    }
    words
}

/// The `script` may have been called by way of a link, with no check.sh beside it.
fn check_sh(script: &Path, root: &Path) -> PathBuf {
    let real = root.join("scripts/check.sh");
    if find_on_path("check.sh".as_ref()).is_some_and(|found| is_same_file(&found, &real)) {
        return "check.sh".into();
    }
    let folder = script.parent().filter(|&folder| folder != Path::new("")).unwrap_or(Path::new("."));
    let beside = folder.join("check.sh");
    if is_same_file(&beside, &real) { beside } else { real }
}
