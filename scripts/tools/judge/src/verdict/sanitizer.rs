//! Picks from a sanitizer's long report what went wrong, and where in the user's own code.

use super::excerpt::{both_ends, fitted};
use std::path::Path;

/// What stands before the fault in a report of AddressSanitizer's, of UBSan's, and of a checked container's.
const OPENINGS: [&str; 4] = ["runtime error: ", "Error: ", "Assertion ", "ERROR: AddressSanitizer: "];

/// Two lines, if standard error has a stack trace that leads into the user's code.
pub fn finding(errors: &[u8]) -> Option<String> {
    let text = both_ends(errors);
    let frames = text.lines().map(str::trim).filter(|line| line.starts_with('#') && line.contains(" 0x"));
    let place = frames.into_iter().find_map(own_place)?;
    let fault = text
        .lines()
        .find_map(|line| OPENINGS.iter().find_map(|opening| Some(line.split_once(opening)?.1)))?;
    let fault = fault.split(" on address").next().unwrap_or(fault);
    Some(format!("{}\nat {}", fitted(fault), fitted(place)))
}

/// The file and line that end a frame such as `#1 0x55 in main /home/a.cpp:7:3`, unless they are a library's.
fn own_place(frame: &str) -> Option<&str> {
    let (_, function) = frame.split_once(" in ")?;
    // macOS gives the file's name alone.
    let place = &function[function.find(" /").or(function.rfind(' '))? + 1..];
    let file = place.trim_end_matches(|mark: char| mark.is_ascii_digit() || mark == ':');
    let is_library = file.starts_with("/usr/") || file.contains("/include/c++/");
    let is_source = if file.contains('/') { Path::new(file).is_file() } else { file.contains(".c") };
    (file != place && is_source && !is_library).then_some(place)
}
