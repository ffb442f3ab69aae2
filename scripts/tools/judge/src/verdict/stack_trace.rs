//! Picks from a long stack trace what went wrong, and where in the user's own code.

use super::excerpt::{both_ends, fitted, is_panic};
use std::path::Path;
use support::text::printable;

/// What stands before the fault in a report of AddressSanitizer's, of UBSan's, and of a checked container's.
const OPENINGS: [&str; 4] = ["runtime error: ", "Error: ", "Assertion ", "ERROR: AddressSanitizer: "];
/// What is in the paths of C++'s headers, of Rust's own sources, and of a registry's crates.
const LIBRARIES: [&str; 3] = ["/include/c++/", "/lib/rustlib/", "/registry/src/"];

/// A line for the fault and one for its place, if standard error has a trace that leads into the user's code.
pub fn finding(errors: &[u8]) -> Option<String> {
    let text = both_ends(errors);
    let lines = || text.lines().map(str::trim);
    if lines().any(is_panic) {
        // The report shows a panic's message as it is.
        let place = lines().filter_map(|line| line.strip_prefix("at ")).find(|place| is_users(place))?;
        return Some(format!("at {}", printable(place)));
    }
    let place = lines().filter_map(sanitizers_place).find(|place| is_users(place))?;
    let fault =
        lines().find_map(|line| OPENINGS.iter().find_map(|opening| Some(line.split_once(opening)?.1)))?;
    let fault = fault.split(" on address").next().unwrap_or(fault);
    Some(format!("{}\nat {}", fitted(fault), printable(place)))
}

/// What to do if Python has found no module, as with a relative path from an empty folder.
pub fn import_hint(errors: &[u8]) -> Option<&'static str> {
    let is_missing = both_ends(errors).lines().last()?.starts_with("ModuleNotFoundError");
    if is_missing { Some("if that module is yours, name its folder with --flags '-I DIR'") } else { None }
}

/// Whether standard error has a Rust panic that names only a library's line.
pub fn needs_backtrace(errors: &[u8]) -> bool {
    let text = both_ends(errors);
    let Some(panic) = text.lines().find(|line| is_panic(line)) else { return false };
    let is_in_library = panic.contains("library/") || LIBRARIES.iter().any(|folder| panic.contains(folder));
    is_in_library && finding(errors).is_none()
}

/// The file and line that end a frame such as `#1 0x55 in main /home/a.cpp:7:3`.
fn sanitizers_place(line: &str) -> Option<&str> {
    if !line.starts_with('#') || !line.contains(" 0x") {
        return None;
    }
    let (_, function) = line.split_once(" in ")?;
    // macOS gives the file's name alone.
    Some(&function[function.find(" /").or(function.rfind(' '))? + 1..])
}

/// Whether a `FILE:LINE` is in a source that is no library's.
fn is_users(place: &str) -> bool {
    let file = place.trim_end_matches(|mark: char| mark.is_ascii_digit() || mark == ':');
    let is_library = file.starts_with("/usr/include/")
        || file.starts_with("/usr/lib/")
        || LIBRARIES.iter().any(|folder| file.contains(folder));
    let is_source = if file.contains('/') { Path::new(file).is_file() } else { file.contains(".c") };
    file != place && is_source && !is_library
}
