//! Makes a C or C++ file smaller by its comments and its indentation.

use super::directives::is_continued;
use crate::crates::notice;
use builder::source::lexing::{self, LexemeKind};

/// No literal changes, and a comment that gives a licence stays.
pub fn c_family(text: &[u8]) -> Vec<u8> {
    let mut minified = Vec::new();
    let mut done = 0;
    let pieces = lexing::non_code(text);
    // Comments with only blanks between them may be one licence.
    let groups = pieces.chunk_by(|(kind, span), (next_kind, next)| {
        [*kind, *next_kind] == [LexemeKind::Comment; 2] && text[span.end..next.start].trim_ascii().is_empty()
    });
    for group in groups {
        let is_kept = group.iter().any(|(kind, span)| {
            *kind == LexemeKind::Literal || notice::is_in(&String::from_utf8_lossy(&text[span.clone()]))
        });
        for (_, span) in group {
            push_code(&mut minified, &text[done..span.start]);
            done = span.end;
            if is_kept {
                minified.extend(&text[span.clone()]);
            } else {
                push_code(&mut minified, b" ");
            }
        }
    }
    push_code(&mut minified, &text[done..]);
    minified
}

/// Of each run of blanks and line ends, one is enough.
fn push_code(minified: &mut Vec<u8>, code: &[u8]) {
    for &byte in code.iter().filter(|&&byte| byte != b'\r') {
        let starts_line = minified.is_empty() || minified.ends_with(b"\n") && !is_continued(minified);
        match byte {
            b' ' | b'\t' | b'\n' if starts_line => {}
            b' ' | b'\t' if minified.ends_with(b" ") => {}
            b' ' | b'\t' => minified.push(b' '),
            _ => minified.push(byte),
        }
    }
}

#[test]
fn only_comments_and_indentation_go() {
    let text = "// Copyright A\n\n  #define A\\\r\n   b \\\n\n\ta/* x\n */b  R\"(\n  // c )\"; // d\n";
    let minified = "// Copyright A\n#define A\\\n b \\\n\na b R\"(\n  // c )\"; \n";
    assert_eq!(String::from_utf8(c_family(text.as_bytes())).unwrap(), minified);
}
