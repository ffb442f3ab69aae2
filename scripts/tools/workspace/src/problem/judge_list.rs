//! A problem's file `submissions`. Each line but comments is `JUDGE SOURCE GROUP...`.

use anyhow::Result;
use std::path::{Path, PathBuf};
use support::files::{as_saved, read_optional};

/// The judge that every problem has.
pub const DEFAULT: &str = "default";

#[derive(Clone, Default)]
pub struct JudgeEntry {
    pub judge: String,
    /// Relative to the problem's folder. With none, the default submission's source is meant.
    pub source: Option<PathBuf>,
    /// The groups of cases that are in this judge's format.
    pub groups: Vec<String>,
}

/// In the file's order. One of them is the default.
pub struct JudgeList(pub Vec<JudgeEntry>);

impl JudgeList {
    pub fn read(folder: &Path) -> Result<JudgeList> {
        let row = |line: &str| {
            let mut words = line.split_whitespace().map(String::from);
            let judge = words.next().filter(|word| !word.starts_with('#'))?;
            Some(JudgeEntry { judge, source: words.next().map(PathBuf::from), groups: words.collect() })
        };
        let mut rows =
            JudgeList(read_optional(&as_saved(folder, "submissions")?)?.lines().filter_map(row).collect());
        if rows.to(DEFAULT).is_none() {
            rows.0.insert(0, JudgeEntry { judge: DEFAULT.into(), ..JudgeEntry::default() });
        }
        Ok(rows)
    }

    pub fn to(&self, judge: &str) -> Option<&JudgeEntry> {
        self.0.iter().find(|row| row.judge == judge)
    }

    /// What is submitted to a judge. Whatever its line does not say is the default's.
    pub fn entry(&self, judge: &str) -> JudgeEntry {
        let default = self.to(DEFAULT).cloned().unwrap_or_default();
        match self.to(judge) {
            Some(entry) => JudgeEntry { source: entry.source.clone().or(default.source), ..entry.clone() },
            None => JudgeEntry { judge: judge.into(), ..default },
        }
    }

    /// The first that lists the group.
    pub fn first_with(&self, group: &str) -> Option<&JudgeEntry> {
        self.0.iter().find(|row| row.groups.iter().any(|other| other == group))
    }
}

impl JudgeEntry {
    /// If its source is `src/judges/NAME.rs`, the problem's program has that format under `--judge NAME`.
    pub fn format(&self) -> Option<&std::ffi::OsStr> {
        self.source.as_ref().filter(|source| source.starts_with("src/judges"))?.file_stem()
    }
}
