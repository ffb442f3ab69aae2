//! Tells code from comments and literals, in C, C++ and Java.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum LexemeKind {
    Comment,
    /// A string or a character.
    Literal,
}

/// Each comment and literal, in order.
pub fn non_code(text: &[u8]) -> Vec<(LexemeKind, Range<usize>)> {
    let mut found = Vec::new();
    let mut at = 0;
    let mut word_start = 0;
    while at < text.len() {
        let word = &text[word_start..at];
        let rest = &text[at..];
        let (kind, length) = match rest {
            [b'/', b'/', ..] => (LexemeKind::Comment, escaped_until(rest, b'\n')),
            [b'/', b'*', ..] => (LexemeKind::Comment, through(rest, 2, b"*/")),
            [b'"', b'"', b'"', b'\r' | b'\n', ..] => (LexemeKind::Literal, through(rest, 3, b"\"\"\"")),
            [b'"', ..] if matches!(word, b"R" | b"LR" | b"uR" | b"UR" | b"u8R") => {
                let delimiter = rest[1..].split(|&byte| byte == b'(').next().unwrap_or_default();
                (LexemeKind::Literal, through(rest, 1, &[b")", delimiter, b"\""].concat()))
            }
            // In a number, an apostrophe separates digits.
            [quote @ (b'"' | b'\''), ..]
                if *quote == b'"' || !word.first().is_some_and(u8::is_ascii_digit) =>
            {
                let length = escaped_until(rest, *quote);
                (LexemeKind::Literal, length + usize::from(rest.get(length) == Some(quote)))
            }
            _ => {
                at += 1;
                if !rest[0].is_ascii_alphanumeric() && !b"_'".contains(&rest[0]) {
                    word_start = at;
                }
                continue;
            }
        };
        found.push((kind, at..at + length));
        at += length;
        word_start = at;
    }
    found
}

/// The text with blanks for each comment and quotes for each literal. Every byte and line keeps its place.
pub fn code_only(text: &[u8]) -> Vec<u8> {
    let mut code = text.to_vec();
    for (kind, span) in non_code(text) {
        for byte in code[span].iter_mut().filter(|byte| **byte != b'\n') {
            *byte = if kind == LexemeKind::Comment { b' ' } else { b'"' };
        }
    }
    if let Some((_, length)) = support::text::byte_order_mark(text) {
        code[..length].fill(b' ');
    }
    code
}

/// The length up to and with the first `closer` from `start` on.
fn through(text: &[u8], start: usize, closer: &[u8]) -> usize {
    let place = text[start..].windows(closer.len()).position(|window| window == closer);
    place.map_or(text.len(), |place| start + place + closer.len())
}

/// The length up to the next `closer` or line end that no backslash escapes.
fn escaped_until(text: &[u8], closer: u8) -> usize {
    let mut at = 1;
    while at < text.len() && text[at] != closer && text[at] != b'\n' {
        at += match &text[at..] {
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', _, ..] => 2,
            _ => 1,
        };
    }
    at
}

#[test]
fn only_code_is_left() {
    for (text, code) in [
        ("a /* b\n*/ c // d \\\r\ne\nf", "a     \n   c        \n \nf"),
        (r#"'"' "\"//" 1'000 u8'a'"#, r#"""" """""" 1'000 u8""""#),
        ("R\"x(\n)\" )x\" b FOR\"(\" c", "R\"\"\"\n\"\"\"\"\"\" b FOR\"\"\" c"),
        ("#error don't\na", "#error don\"\"\na"),
    ] {
        assert_eq!(String::from_utf8(code_only(text.as_bytes())).unwrap(), code);
    }
}
