//! Where a stress run keeps its failure, so that no other run overwrites it meanwhile.

use crate::inputs::Pair;
use anyhow::{Context, Result};
use std::cell::OnceCell;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use support::files::{is_same_file, lock, unusable};
use support::shutdown;

/// A name for `NAME.in` and `NAME.out`, which is this run's for as long as the value lives.
/// A failure is worth having even if it cannot be saved, so nothing here fails.
pub struct FailureFiles {
    pub input: PathBuf,
    _lock: Option<File>,
    fault: OnceCell<String>,
}

impl FailureFiles {
    /// Takes `name` in `folder`, or `name.2` and so on if another run has used it since `start`.
    /// The user's `given` input may be an earlier run's file, and is left alone too.
    pub fn claim(folder: &Path, name: &str, start: SystemTime, given: Option<&Path>) -> FailureFiles {
        match free_name(folder, name, start, given) {
            Ok((input, file)) => {
                let place = FailureFiles { input, _lock: Some(file), fault: OnceCell::new() };
                for stale in [place.generated(), place.generated().with_extension("out")] {
                    let _ = fs::remove_file(stale);
                }
                place
            }
            Err(error) => {
                FailureFiles { input: PathBuf::new(), _lock: None, fault: format!("{error:#}").into() }
            }
        }
    }

    /// Where the smallest input that came straight from the generator is kept.
    pub fn generated(&self) -> PathBuf {
        self.input.with_extension("generated.in")
    }

    /// Why something could not be saved, if so.
    pub fn fault(&self) -> Option<&String> {
        self.fault.get()
    }

    /// Writes `input` and the `.out` beside it, with no exit between them.
    pub fn save(&self, input: &Path, pair: &Pair) {
        let _uninterrupted = shutdown::hold();
        let expected = pair.expected.as_deref().unwrap_or_default();
        self.write(input, &pair.input);
        self.write(&input.with_extension("out"), expected);
    }

    /// Writes an input whose output nobody knows.
    pub fn save_input(&self, bytes: &[u8]) {
        let _uninterrupted = shutdown::hold();
        self.write(&self.input, bytes);
    }

    fn write(&self, path: &Path, bytes: &[u8]) {
        if self.fault().is_none()
            && let Err(error) = fs::write(path, bytes).with_context(unusable(path))
        {
            let _ = self.fault.set(format!("{error:#}"));
        }
    }
}

/// An input's name that no other run is using, and the lock on it.
fn free_name(folder: &Path, name: &str, start: SystemTime, given: Option<&Path>) -> Result<(PathBuf, File)> {
    fs::create_dir_all(folder).with_context(unusable(folder))?;
    let mut number = 1;
    loop {
        let input =
            folder.join(if number == 1 { format!("{name}.in") } else { format!("{name}.{number}.in") });
        let file = File::options().create(true).append(true).open(&input).with_context(unusable(&input))?;
        let is_recent = || {
            let written =
                file.metadata().ok().filter(|about| about.len() > 0).and_then(|about| about.modified().ok());
            written.is_some_and(|time| (start..SystemTime::now()).contains(&time))
        };
        let own_files = [input.clone(), input.with_extension("generated.in")];
        let has_given = given.is_some_and(|given| own_files.iter().any(|own| is_same_file(own, given)));
        if !has_given && lock(&file, false) && !is_recent() {
            return Ok((input, file));
        }
        number += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rustix::fs::{FlockOperation, flock};
    use std::time::Duration;

    #[test]
    fn a_name_is_reused_only_after_the_run_that_had_it() {
        let folder = tempfile::tempdir().unwrap();
        let claim = |start| FailureFiles::claim(folder.path(), "p", start, None);
        let earlier = SystemTime::now() - Duration::from_secs(60);
        let later = SystemTime::now() + Duration::from_secs(60);
        let first = claim(earlier);
        for path in [&first.input, &first.generated()] {
            first.save(path, &Pair { input: b"1\n".into(), expected: None });
        }
        assert!(first.input.ends_with("p.in") && claim(later).input.ends_with("p.2.in"));
        // Another test's child may have a copy of the lock for a moment, so closing is not enough.
        flock(first._lock.as_ref().unwrap(), FlockOperation::Unlock).unwrap();
        assert!(!claim(earlier).input.ends_with("p.in") && first.generated().exists());
        assert!(claim(later).input == first.input && !first.generated().exists());
    }
}
