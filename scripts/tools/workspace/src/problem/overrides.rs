//! What a command line says of a problem.

use super::options::Options;
use anyhow::{Result, bail};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use support::files::is_same_file;

/// It overrides all that is stored.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub options: Options,
    pub package: Option<PathBuf>,
    /// What follows `--`. It takes the place of the problem's solution.
    pub command: Vec<OsString>,
}

impl Overrides {
    /// The command's first word, or what `--solution` names.
    pub fn named_solution(&self) -> Option<&Path> {
        self.command.first().map(Path::new).or(self.options.solution.as_deref())
    }

    /// Has an operand that names a source stand as it would after `--`.
    pub fn take_source(&mut self, source: &Path) -> Result<()> {
        ensure_is_alone(source, self.named_solution())?;
        if self.command.is_empty() {
            self.command.push(source.into());
        }
        Ok(())
    }
}

/// Fails if an `other` solution has been named too.
pub(super) fn ensure_is_alone(solution: &Path, other: Option<&Path>) -> Result<()> {
    if let Some(other) = other.filter(|other| !is_same_file(solution, other)) {
        bail!("{} and {} are two solutions; name one at a time", other.display(), solution.display());
    }
    Ok(())
}
