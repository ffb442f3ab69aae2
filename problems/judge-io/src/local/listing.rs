//! Fits a strategy, however large, on a terminal.

use crate::Io;

const MAX_LINES: usize = 200;
const COLUMNS: usize = 80;

impl Io {
    /// Prints `entries`, or stops within 200 lines and says so. Returns whether all fitted.
    pub fn list(&self, entries: impl IntoIterator<Item = String>) -> bool {
        let mut lines = 0;
        for entry in entries {
            lines += entry.lines().count();
            if lines > MAX_LINES {
                self.print(format!("... cut: a listing stops at {MAX_LINES} lines"));
                break;
            }
            self.print(entry);
        }
        self.flush();
        lines <= MAX_LINES
    }
}

/// Joins `phrases` with spaces. One that would pass 80 columns starts a new line, after `indent`.
pub fn fold(phrases: &[&str], indent: &str) -> String {
    phrases.iter().fold(String::new(), |text, phrase| {
        match text.lines().last().map(|line| line.chars().count() + 1 + phrase.chars().count()) {
            None => text + phrase,
            Some(0..=COLUMNS) => text + " " + phrase,
            Some(_) => text + "\n" + indent + phrase,
        }
    })
}
