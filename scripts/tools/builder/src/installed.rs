//! Whether a compiler or an interpreter is there to be run, and where.
//!
//! A version manager such as pyenv puts a shim on the path: a script that looks for the real program at every start,
//! and that is there even for a version that is not active.

use judge::process::command::find_on_path;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use support::child;
use support::files::name_of;

/// What a shell exits with when it cannot run a command, or cannot find it.
const NOT_RUN: [Option<i32>; 2] = [Some(126), Some(127)];
/// Has Python print its own file, and then whatever a script around it may have changed.
const PYTHONS_SETUP: &str = "import sys; print(sys.executable); print(sys.path, sys.flags, sys._xoptions)";

/// A shim is tried, once in a run.
pub fn is_installed(name: &str) -> bool {
    locate(name.as_ref()).is_some()
}

/// The interpreter that a shim of Python's stands for. Any other `name` stays as it is.
pub fn real_python(name: &OsStr) -> OsString {
    locate(name).map_or(name.into(), OsString::from)
}

fn locate(name: &OsStr) -> Option<PathBuf> {
    static SHIMS: Mutex<BTreeMap<PathBuf, Option<PathBuf>>> = Mutex::new(BTreeMap::new());
    let file = std::path::absolute(find_on_path(name)?).ok()?;
    if !is_script(&file) {
        return Some(file);
    }
    SHIMS.lock().unwrap().entry(file).or_insert_with_key(|shim| try_shim(shim)).clone()
}

/// What to start in its place, or `None` if it finds no program.
fn try_shim(shim: &Path) -> Option<PathBuf> {
    let is_python = is_python(shim);
    let question: &[&str] = if is_python { &["-c", PYTHONS_SETUP] } else { &["--version"] };
    let ask = |program: &Path| child::output(Command::new(program).args(question)).ok();
    let answer = ask(shim).filter(|answer| !NOT_RUN.contains(&answer.status.code()))?;
    if is_python
        && let Some(real) = String::from_utf8_lossy(&answer.stdout).lines().next().map(Path::new)
        && real.is_absolute()
        // A script that does more than choose the interpreter must stay.
        && ask(real).is_some_and(|own| own.stdout == answer.stdout)
    {
        return Some(real.into());
    }
    Some(shim.into())
}

/// Whether that is the name of some version of CPython or PyPy.
pub fn is_python(program: &Path) -> bool {
    ["python", "pypy"].iter().any(|start| name_of(program).starts_with(start))
}

/// Whether the file opens with a `#!` line.
fn is_script(file: &Path) -> bool {
    let mut start = [0; 2];
    File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok() && &start == b"#!"
}
