//! Compares outputs line by line, and says where they first differ.

use std::iter::{from_fn, repeat};

/// The most bytes shown on each side of a difference.
const CONTEXT: usize = 26;

/// The first difference, beyond line-end style, trailing blanks and the expected file's encoding.
pub fn difference(expected: Vec<u8>, found: &[u8], tolerance: Option<f64>) -> Option<String> {
    let expected = decode(expected);
    let (mut expected, mut found, mut line) = (lines(&expected), lines(found), 0u64);
    loop {
        line += 1;
        let (expected, found) = (expected.next(), found.next());
        let (place, expected_at, found_at) = match (expected, found) {
            (None, None) => return None,
            (Some(expected), Some(found)) => match mismatch(expected, found, tolerance) {
                Some((token, expected_at, found_at)) => (format!(", token {token}"), expected_at, found_at),
                None => continue,
            },
            (Some(_), None) if line == 1 => (": no output".to_string(), 0, 0),
            (Some(_), None) => (" is missing".to_string(), 0, 0),
            (None, Some(_)) => (" is extra".to_string(), 0, 0),
        };
        let (expected, found) = (excerpt(expected, expected_at), excerpt(found, found_at));
        return Some(format!("line {line}{place}\n  expected {expected}\n  found    {found}"));
    }
}

fn decode(bytes: Vec<u8>) -> Vec<u8> {
    let unit = match bytes[..] {
        [0xEF, 0xBB, 0xBF, ..] => return bytes[3..].to_vec(),
        [0xFF, 0xFE, ..] if bytes.len().is_multiple_of(2) => u16::from_le_bytes,
        [0xFE, 0xFF, ..] if bytes.len().is_multiple_of(2) => u16::from_be_bytes,
        _ => return bytes,
    };
    let units: Vec<_> = bytes[2..].chunks(2).map(|pair| unit([pair[0], pair[1]])).collect();
    String::from_utf16(&units).map_or(bytes, String::into_bytes)
}

fn is_blank(byte: &u8) -> bool {
    b" \t".contains(byte)
}

/// Splits off the blanks and line ends that close `text`.
fn split_tail(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().rposition(|byte| !b" \t\r\n".contains(byte)).map_or(0, |i| i + 1))
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = split_tail(text).0;
    from_fn(move || {
        let line = rest.split_inclusive(|byte| b"\r\n".contains(byte)).next()?;
        let crlf = rest[line.len() - 1..].starts_with(b"\r\n");
        rest = &rest[line.len() + usize::from(crlf)..];
        Some(split_tail(line).0)
    })
}

/// Each token with the blank after it, then nothing for ever. A further blank is a piece of its own.
fn pieces(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split_inclusive(is_blank).chain(repeat(&[][..]))
}

/// The number of the first token that differs, and the byte in each line where it does.
fn mismatch(expected: &[u8], found: &[u8], tolerance: Option<f64>) -> Option<(usize, usize, usize)> {
    let (mut token, mut expected_at, mut found_at) = (1, 0, 0);
    for (expected, found) in pieces(expected).zip(pieces(found)).take_while(|(a, b)| a.len() + b.len() > 0) {
        let ((a, a_blank), (b, b_blank)) = (split_tail(expected), split_tail(found));
        let agree = a == b || tolerance.is_some_and(|tolerance| close(a, b, tolerance));
        if !agree || a_blank != b_blank {
            let same = expected.iter().zip(found).take_while(|(a, b)| a == b).count();
            return Some((token + usize::from(agree && !a.is_empty()), expected_at + same, found_at + same));
        }
        token += usize::from(!a.is_empty());
        expected_at += expected.len();
        found_at += found.len();
    }
    None
}

fn close(expected: &[u8], found: &[u8], tolerance: f64) -> bool {
    let number = |token| str::from_utf8(token).ok()?.parse::<f64>().ok().filter(|value| value.is_finite());
    let (Some(a), Some(b)) = (number(expected), number(found)) else { return false };
    // An error of exactly the tolerance passes, however the decimals round to binary.
    let rounding = 2.0 * f64::EPSILON * a.abs().max(b.abs());
    expected.contains(&b'.') && (a - b).abs() <= tolerance * a.abs().max(1.0) + rounding
}

/// The tokens around byte `at`, quoted, with invisible characters escaped.
fn excerpt(line: Option<&[u8]>, at: usize) -> String {
    let Some(line) = line else { return "the end of output".to_string() };
    let (mut start, mut end) = (at.saturating_sub(CONTEXT), line.len().min(at + CONTEXT));
    let (mut before, mut after) = ("", "");
    if start > 0 {
        (start, before) = (line[start..at].iter().position(is_blank).map_or(start, |i| start + i + 1), "...");
    }
    if end < line.len() {
        (end, after) = (line[at + 1..end].iter().rposition(is_blank).map_or(end, |i| at + 1 + i), "...");
    }
    let chunks = line[start..end].utf8_chunks();
    let text: String =
        chunks.map(|c| format!("{}{}", c.valid().escape_debug(), c.invalid().escape_ascii())).collect();
    format!("{before}\"{text}\"{after}")
}
