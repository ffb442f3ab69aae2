//! Small jobs on files.

use crate::text;
use anyhow::{Context, Result, bail};
use rustix::fs::{FlockOperation, flock};
use rustix::io::Errno;
use std::fs::{self, File, Permissions};
use std::hash::Hash;
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;
use xxhash_rust::xxh64::{Xxh64, xxh64};

/// The context for an error about a file that cannot be read or written.
pub fn unusable(path: &Path) -> impl Fn() -> String + use<'_> {
    move || format!("cannot use {path:?}")
}

/// Copies a file, or all that a folder holds. Links are followed, and each copy is executable.
pub fn copy_all(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).follow_links(true) {
        let entry = entry.with_context(unusable(from))?;
        let copy: PathBuf = to.iter().chain(entry.path().strip_prefix(from)?).collect();
        if entry.file_type().is_dir() {
            fs::create_dir_all(&copy).with_context(unusable(&copy))?;
        } else {
            write_executable(&copy, &read(entry.path())?)?;
        }
    }
    Ok(())
}

pub fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).with_context(unusable(file))
}

/// Makes the file's folder too, if that is missing.
pub fn write_executable(file: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        fs::create_dir_all(file.with_file_name(""))?;
        fs::write(file, bytes)?;
        fs::set_permissions(file, Permissions::from_mode(0o755))
    };
    write().with_context(unusable(file))
}

/// Puts a new file in the place of any old one or link. A run that is killed leaves the whole file or none.
pub fn write_atomically(file: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let folder = file.with_file_name("");
        fs::create_dir_all(&folder)?;
        let mut draft =
            tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
        draft.write_all(bytes)?;
        draft.persist(file)?;
        io::Result::Ok(())
    };
    write().with_context(unusable(file))
}

/// Every path in a folder, in order. Empty if it cannot be read.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    paths
}

/// Whether both paths lead to one file that is there.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    fs::canonicalize(one).is_ok_and(|real| fs::canonicalize(other).is_ok_and(|other| other == real))
}

/// Whether it is a file with nothing but white space in it.
pub fn is_blank(file: &Path) -> bool {
    fs::read(file).is_ok_and(|bytes| text::decode(&bytes).trim_ascii().is_empty())
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// The last part of a path, as text.
pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// What a folder holds, in order, but for such files as `.gitkeep`.
pub fn visible(folder: &Path) -> Vec<PathBuf> {
    entries(folder).into_iter().filter(|path| !is_hidden(path)).collect()
}

/// Locks the file until it is closed. Returns false if another process has it, unless told to `wait`.
pub fn lock(file: &File, wait: bool) -> bool {
    let operation =
        if wait { FlockOperation::LockExclusive } else { FlockOperation::NonBlockingLockExclusive };
    // A file system that has no locks is no reason to stop.
    flock(file, operation) != Err(Errno::WOULDBLOCK)
}

/// A text that the user writes, with `\n` for every style of line end. Empty if there is no such file.
pub fn read_optional(path: &Path) -> Result<String> {
    let bytes = match fs::read(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Vec::new(),
        bytes => bytes.with_context(unusable(path))?,
    };
    let text = String::from_utf8(text::decode(&bytes).into()).with_context(unusable(path))?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The file of that `name` in a folder, however an editor has saved it: in any letter case, and perhaps with `.txt`.
pub fn as_saved(folder: &Path, name: &str) -> Result<PathBuf> {
    let is_spelling = |path: &PathBuf| {
        let own = name_of(path).to_lowercase();
        path.ends_with(name) || own.strip_suffix(".txt").unwrap_or(&own) == name && path.is_file()
    };
    match &entries(folder).into_iter().filter(is_spelling).collect::<Vec<_>>()[..] {
        [] => Ok(folder.join(name)),
        [only] => Ok(only.clone()),
        [one, other, ..] => bail!("both {} and {} are there; keep one", one.display(), name_of(other)),
    }
}

/// Sixteen hexadecimal digits, which are the same in every run.
pub fn digest(value: impl Hash) -> String {
    let mut hasher = Xxh64::new(0);
    value.hash(&mut hasher);
    format!("{:016x}", hasher.digest())
}

/// Unlike a digest, this is the same on every machine.
pub fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", xxh64(bytes, 0))
}

/// A hash of the file's bytes, if it can be read. Every run hashes the whole tool, so this must be quick.
pub fn hash_file(file: &Path) -> Option<u64> {
    let mut hasher = Xxh64::new(0);
    io::copy(&mut File::open(file).ok()?, &mut hasher).ok()?;
    Some(hasher.digest())
}
