//! Where a stress run keeps its failure, so that no other run overwrites it meanwhile.

use crate::maker::Pair;
use crate::{Result, shutdown, unusable};
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A name for `NAME.in` and `NAME.out`, which is this run's for as long as the value lives.
pub struct Place {
    pub input: PathBuf,
    _lock: File,
}

impl Place {
    /// Takes `name` in `folder`, or `name.2` and so on if another run has used it since `start`.
    pub fn claim(folder: &Path, name: &str, start: SystemTime) -> Result<Place> {
        fs::create_dir_all(folder).map_err(unusable(folder))?;
        let mut number = 1;
        loop {
            let input =
                folder.join(if number == 1 { format!("{name}.in") } else { format!("{name}.{number}.in") });
            let file = File::options().create(true).append(true).open(&input).map_err(unusable(&input))?;
            let is_recent = || {
                let about = file.metadata().ok().filter(|about| about.len() > 0);
                about
                    .and_then(|about| about.modified().ok())
                    .is_some_and(|time| (start..SystemTime::now()).contains(&time))
            };
            if lock(&file, false) && !is_recent() {
                let place = Place { input, _lock: file };
                for stale in [place.generated(), place.generated().with_extension("out")] {
                    let _ = fs::remove_file(stale);
                }
                return Ok(place);
            }
            number += 1;
        }
    }

    /// Where the smallest input that came straight from the generator is kept.
    pub fn generated(&self) -> PathBuf {
        self.input.with_extension("generated.in")
    }
}

/// Writes both files, with no exit between them.
pub fn save(input: &Path, pair: &Pair) -> Result<()> {
    let _uninterrupted = shutdown::hold();
    let output = input.with_extension("out");
    fs::write(input, &pair.input).map_err(unusable(input))?;
    fs::write(&output, pair.expected.as_deref().unwrap_or_default()).map_err(unusable(&output))
}

/// Locks the file until it is closed. Returns false if another process has it, unless told to `wait`.
pub fn lock(file: &File, wait: bool) -> bool {
    let operation = if wait { libc::LOCK_EX } else { libc::LOCK_EX | libc::LOCK_NB };
    // SAFETY: no pointer is passed.
    let refused = unsafe { libc::flock(file.as_raw_fd(), operation) } != 0;
    // A file system that has no locks is no reason to stop.
    !(refused && std::io::Error::last_os_error().kind() == std::io::ErrorKind::WouldBlock)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn a_name_is_reused_only_after_the_run_that_had_it() {
        let folder = tempfile::tempdir().unwrap();
        let claim = |start| Place::claim(folder.path(), "p", start).unwrap();
        let (earlier, later) =
            (SystemTime::now() - Duration::from_secs(60), SystemTime::now() + Duration::from_secs(60));
        let first = claim(earlier);
        for path in [&first.input, &first.generated()] {
            save(path, &Pair { input: b"1\n".into(), expected: None }).unwrap();
        }
        assert!(first.input.ends_with("p.in") && claim(later).input.ends_with("p.2.in"));
        // Another test's child may have a copy of the lock for a moment, so closing is not enough.
        unsafe { libc::flock(first._lock.as_raw_fd(), libc::LOCK_UN) };
        assert!(!claim(earlier).input.ends_with("p.in") && first.generated().exists());
        let mut again = std::iter::repeat_with(|| claim(later)).take(10_000);
        assert!(again.any(|place| place.input == first.input) && !first.generated().exists());
    }
}
