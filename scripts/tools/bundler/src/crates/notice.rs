//! The notice that a crate's licence asks for, when its code goes into a submission.

use super::Crate;
use itertools::Itertools;
use std::fs;
use std::path::PathBuf;
use support::files::{entries, name_of};

/// The licences that ask for nothing.
const UNCONDITIONAL: [&str; 4] = ["CC0-1.0", "Unlicense", "0BSD", "MIT-0"];
/// A licence of more bytes than this, such as Apache's, is given by its address.
const SHORT: usize = 3000;

/// A comment that names the crate, says that it was changed, and gives its terms.
pub fn of(krate: &Crate, module: &str) -> String {
    let licence = krate.licence.as_deref().unwrap_or("no stated licence");
    let mut text = format!(
        "`{module}` is shortened and adapted from {} {}, under {licence}.\n",
        krate.package, krate.version
    );
    let mut choices = licence.split(" OR ").flat_map(|choice| choice.split('/'));
    if !choices.any(|choice| UNCONDITIONAL.contains(&choice)) {
        text += &terms(krate, licence);
    }
    text.lines().map(|line| format!("// {line}").trim_end().to_string() + "\n").collect()
}

/// Whether a comment may be such a notice, or a part of one.
pub fn is_in(comment: &str) -> bool {
    let comment = comment.to_lowercase();
    ["copyright", "licence", "license", "©"].iter().any(|word| comment.contains(word))
}

fn terms(krate: &Crate, licence: &str) -> String {
    let source = fs::read_to_string(&krate.root).unwrap_or_default();
    let comments = source.lines().filter_map(|line| line.strip_prefix("// "));
    let mut parts = comments.filter(|line| line.starts_with("Copyright")).map(String::from).collect_vec();

    // Where there is a choice of licences, the short one is taken. With `AND` there is none.
    let mut texts =
        files(krate, &["LICEN", "COPYING"]).into_iter().filter(|text| text.len() <= SHORT).collect_vec();
    texts.sort_by_key(|text| !text.contains("Permission is hereby granted"));
    texts.truncate(if licence.contains(" AND ") { texts.len() } else { 1 });
    if texts.is_empty() && krate.licence.is_some() || licence.contains(" AND ") {
        let names =
            licence.split([' ', '/', '(', ')']).filter(|name| !["", "AND", "OR", "WITH"].contains(name));
        parts.extend(names.map(|name| format!("The licence: https://spdx.org/licenses/{name}.html")));
    }
    parts
        .into_iter()
        .chain(texts)
        .chain(files(krate, &["NOTICE"]))
        .map(|part| part.trim().to_string())
        .join("\n")
}

/// The texts of the files beside the crate's manifest whose names start in one of these ways.
fn files(krate: &Crate, starts: &[&str]) -> Vec<String> {
    let is_wanted =
        |path: &PathBuf| starts.iter().any(|start| name_of(path).to_uppercase().starts_with(start));
    entries(&krate.folder)
        .into_iter()
        .filter(is_wanted)
        .filter_map(|path| fs::read_to_string(path).ok())
        .collect()
}
