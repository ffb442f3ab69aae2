//! The cases in a Kattis package's data, where only `NAME.in` and `NAME.ans` count.

use super::walk::{self, Visits};
use super::{ARCHIVES, Case, exclusion, identity, names};
use anyhow::{Result, bail, ensure};
use std::path::{Path, PathBuf};

/// The cases under `path`, in the format's order. A file counts only if it `is_present`.
pub fn find(path: &Path, is_present: impl Fn(&Path) -> bool) -> Result<Vec<Case>> {
    let is_data = |file: &PathBuf| {
        let mut folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(path));
        exclusion(path, file).is_none() && !folders.any(|folder| names::has_extension(folder, &["files"]))
    };
    // A group may be a link to another, and judge the same files by other rules.
    let files = walk::files(path, Visits::ByEveryPath)?.into_iter().filter(is_data);
    let (mut inputs, others): (Vec<_>, Vec<_>) =
        files.filter(|file| is_present(file)).partition(|file| file.extension() == Some("in".as_ref()));
    for input in &inputs {
        identity(input)?;
    }
    for file in &others {
        ensure_hides_no_case(file)?;
    }
    inputs.sort_by_cached_key(|input| input.with_extension(""));
    Ok(inputs.into_iter().map(with_answer).collect())
}

fn with_answer(input: PathBuf) -> Case {
    Case { expected: Some(input.with_extension("ans")).filter(|answer| answer.exists()), input }
}

/// Fails if the file is a sign of cases that cannot be read.
fn ensure_hides_no_case(file: &Path) -> Result<()> {
    let shown = file.display();
    let has = |ending| file.with_extension(ending).exists();
    ensure!(file.exists(), "{shown} is a link that leads nowhere");
    let is_unpacked = has("") || file.with_extension("").with_extension("").exists();
    ensure!(!names::has_extension(file, &ARCHIVES) || is_unpacked, "unpack {shown} first");
    // A sample may be for the statement alone.
    let has_input = ["in", "interaction", "in.statement", "in.download"].into_iter().any(has);
    if names::has_extension(file, &["in", "ans"]) && !has_input {
        let mut packed = ARCHIVES.iter().map(|ending| file.with_extension(format!("in.{ending}")));
        match packed.find(|path| path.exists()) {
            Some(path) => bail!("unpack {} first", path.display()),
            None => bail!("{shown} has no input (NAME.in)"),
        }
    }
    Ok(())
}
