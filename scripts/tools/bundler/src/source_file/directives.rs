//! Finds the preprocessor's directives in a C or C++ text.

use builder::source::lexing::{self, LexemeKind};
use itertools::Itertools;
use std::ops::Range;

/// A directive, with any lines that continue it.
pub struct Directive {
    /// From its `#` to the end of its last line.
    pub bytes: Range<usize>,
    /// The word after the `#`.
    pub name: String,
    /// The rest, on one line and without comments.
    pub argument: String,
}

/// The name in an `#include` or a `__has_include`.
pub struct HeaderName {
    pub name: String,
    pub is_quoted: bool,
}

pub fn parse(text: &[u8]) -> Vec<Directive> {
    // A comment is a blank, and its line ends do not count. Nothing in a literal does.
    let mut uncommented = text.to_vec();
    let mut code = lexing::code_only(text);
    for (kind, span) in lexing::non_code(text) {
        if kind == LexemeKind::Comment {
            uncommented[span.clone()].fill(b' ');
            code[span].fill(b' ');
        } else {
            code[span].fill(b'"');
        }
    }
    let line_ends = code.iter().positions(|&byte| byte == b'\n').map(|at| at + 1);
    let ends = line_ends.filter(|&end| !is_continued(&code[..end])).chain([code.len()]);
    let mut directives = Vec::new();
    for (start, end) in [0].into_iter().chain(ends).tuple_windows() {
        let Some(rest) = code[start..end].trim_ascii_start().strip_prefix(b"#") else { continue };
        let lines = uncommented[end - rest.len()..end].split_inclusive(|&byte| byte == b'\n');
        let joined = lines.map(without_continuation).collect_vec().concat();
        let joined = String::from_utf8_lossy(joined.trim_ascii());
        let (name, argument) = joined.split_at(joined.find(|mark| !is_in_word(mark)).unwrap_or(joined.len()));
        directives.push(Directive {
            bytes: end - rest.len() - 1..end,
            name: name.into(),
            argument: argument.trim().into(),
        });
    }
    directives
}

impl Directive {
    /// The macro whose absence is its whole condition, as in `#ifndef NAME` and `#if !defined(NAME)`.
    pub fn absent_macro(&self) -> Option<&str> {
        if self.name.ends_with("ifndef") {
            return Some(&self.argument);
        }
        let operand = self.argument.strip_prefix('!')?.trim_start().strip_prefix("defined")?;
        let name = operand.trim_matches([' ', '\t', '(', ')']);
        if self.name.ends_with("if") && name != operand && name.chars().all(is_in_word) {
            Some(name)
        } else {
            None
        }
    }
}

/// Whether the text ends in a line end that a backslash escapes. Compilers allow blanks between the two.
pub fn is_continued(text: &[u8]) -> bool {
    let Some(line) = text.strip_suffix(b"\n") else { return false };
    line.iter().rfind(|byte| !b" \t\r".contains(byte)) == Some(&b'\\')
}

fn without_continuation(line: &[u8]) -> &[u8] {
    if is_continued(line) { &line[..line.trim_ascii_end().len() - 1] } else { line }
}

pub fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

/// Each name in the code, and where it starts.
pub fn names(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = code
        .split(|mark| !is_in_word(mark))
        .filter(|word| word.starts_with(|first: char| !first.is_ascii_digit()));
    words.map(move |word| (word.as_ptr() as usize - code.as_ptr() as usize, word))
}

impl HeaderName {
    /// From a text that opens with `<name>` or `"name"`.
    pub fn parse(text: &str) -> Option<HeaderName> {
        let is_quoted = text.starts_with('"');
        let (name, _) =
            if is_quoted { text[1..].split_once('"') } else { text.strip_prefix('<')?.split_once('>') }?;
        Some(HeaderName { name: name.into(), is_quoted })
    }
}
