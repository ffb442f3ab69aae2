//! Saves a message's samples as `1.in`, `1.out` and so on. No file is ever written over.

use crate::message::{Message, Sample};
use anyhow::{Context, Result};
use compare::Rules;
use judge::cases::{self, Case};
use std::fs;
use std::path::Path;
use support::files::unusable;

pub fn write_all(folder: &Path, message: &Message) -> Result<()> {
    (1..).zip(message.samples()).try_for_each(|(number, sample)| write(folder, number, sample).map(drop))
}

/// Saves each sample that the folder has not, or has otherwise. Returns a phrase for each.
pub fn correct(folder: &Path, message: &Message) -> Result<Vec<String>> {
    let stored = cases::find(folder).unwrap_or_default().cases;
    let mut phrases = Vec::new();
    if stored.is_empty() {
        return Ok(phrases);
    }
    for (number, sample) in (1..).zip(message.samples()) {
        // A copy under another sample's number does not count, as that may be replaced.
        let is_numbered = |case: &Case| {
            case.name(folder)
                .parse::<usize>()
                .is_ok_and(|own| own != number && own <= message.samples().len())
        };
        if !stored.iter().any(|case| is_stored_as(sample, case, &Rules::default()) && !is_numbered(case)) {
            phrases.push(match &write(folder, number, sample)?[..] {
                [] => format!("sample {number}"),
                kept => {
                    format!("sample {number} anew, as it differs; the old one is in {}", kept.join(" and "))
                }
            });
        }
    }
    Ok(phrases)
}

/// The names of the numbered cases in the folder that are none of the message's samples. They stay, as they may be
/// the user's own.
pub fn unsent(folder: &Path, message: &Message) -> Vec<String> {
    let is_sent =
        |case: &Case| message.samples().iter().any(|sample| is_stored_as(sample, case, &Rules::default()));
    let stored = cases::find(folder).unwrap_or_default().cases;
    let names = stored.iter().filter(|case| !is_sent(case)).map(|case| case.name(folder));
    names.filter(|name| name.parse::<usize>().is_ok()).collect()
}

/// Whether the case has the sample's text, but for what the `rules` ignore.
pub fn is_stored_as(sample: &Sample, case: &Case, rules: &Rules) -> bool {
    let holds = |path: &Path, text: &str| {
        fs::read(path).is_ok_and(|stored| rules.difference(&stored, text.as_bytes()).is_none())
    };
    holds(&case.input, &sample.input) && case.expected.iter().all(|path| holds(path, &sample.output))
}

/// A file that is in the way gets a name that is no case's. Returns those names.
fn write(folder: &Path, number: usize, sample: &Sample) -> Result<Vec<String>> {
    let mut kept = Vec::new();
    let old_name = |role: &str, count: usize| format!("{number}-{role}{}", ".old".repeat(count));
    let is_free = |&count: &usize| {
        ["input", "output"].iter().all(|role| folder.join(old_name(role, count)).symlink_metadata().is_err())
    };
    let count = (1..).find(is_free).unwrap_or_default();
    for (ending, role, text) in [("in", "input", &sample.input), ("out", "output", &sample.output)] {
        let path = folder.join(format!("{number}.{ending}"));
        if path.symlink_metadata().is_ok() {
            fs::rename(&path, folder.join(old_name(role, count))).with_context(unusable(&path))?;
            kept.push(old_name(role, count));
        }
        fs::write(&path, text).with_context(unusable(&path))?;
    }
    Ok(kept)
}
