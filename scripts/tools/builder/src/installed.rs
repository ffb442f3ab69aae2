//! Whether a compiler or an interpreter is there to be run.

use judge::process::command::find_on_path;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use support::child;

/// What a shell exits with when it cannot run a command, or cannot find it.
const NOT_RUN: [Option<i32>; 2] = [Some(126), Some(127)];

/// A version manager such as pyenv keeps a script on the path even for a version that is not active. So a script
/// is tried, once in a run.
pub fn is_installed(name: &str) -> bool {
    static KNOWN: Mutex<BTreeMap<String, bool>> = Mutex::new(BTreeMap::new());
    let Some(file) = find_on_path(name.as_ref()) else { return false };
    if !is_script(&file) {
        return true;
    }
    let runs = || {
        child::output(Command::new(&file).arg("--version"))
            .is_ok_and(|ran| !NOT_RUN.contains(&ran.status.code()))
    };
    *KNOWN.lock().unwrap().entry(name.into()).or_insert_with(runs)
}

/// Whether the file opens with a `#!` line.
pub fn is_script(file: &Path) -> bool {
    let mut start = [0; 2];
    File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok() && &start == b"#!"
}
