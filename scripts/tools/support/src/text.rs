//! Turns bytes into text, and fits text into a report.

use encoding_rs::{Encoding, UTF_8};
use std::borrow::Cow;

/// The bytes as UTF-8 with no byte order mark, if they open with one. Any others stay as they are.
pub fn decode(bytes: &[u8]) -> Cow<'_, [u8]> {
    let Some((encoding, mark)) = Encoding::for_bom(bytes) else { return bytes.into() };
    if encoding == UTF_8 {
        return bytes[mark..].into();
    }
    match encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]) {
        Some(text) => text.into_owned().into_bytes().into(),
        None => bytes.into(),
    }
}

/// The encoding that a byte order mark names, such as `UTF-8` or `UTF-16LE`, and the mark's length.
pub fn byte_order_mark(bytes: &[u8]) -> Option<(&'static str, usize)> {
    Encoding::for_bom(bytes).map(|(encoding, length)| (encoding.name(), length))
}

/// The text on one line, with nothing that would command a terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|character| if character.is_control() { ' ' } else { character }).collect()
}

/// The line made printable, and without its middle if it has over `width` characters.
pub fn shorten(line: &str, width: usize) -> String {
    let count = line.chars().count();
    if count <= width {
        return printable(line);
    }
    let start: String = line.chars().take(width / 2).collect();
    let end: String = line.chars().skip(count - width / 2).collect();
    printable(&format!("{start} ... {end}"))
}

/// The lines in the first `most` bytes, and then one that says if there are more bytes.
pub fn first_lines(bytes: &[u8], most: usize) -> Vec<String> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(most)]);
    let mut lines: Vec<_> = start.lines().map(String::from).collect();
    if bytes.len() > most {
        lines.push(format!("(cut: {} bytes in all)", bytes.len()));
    }
    lines
}

#[test]
fn a_long_line_loses_its_middle_and_no_line_commands_the_terminal() {
    assert_eq!(shorten(&format!("<{}>", "é".repeat(200)), 100), format!("<{0} ... {0}>", "é".repeat(49)));
    assert_eq!(shorten("\x1b[2J", 4), " [2J");
}
