//! Makes a file smaller by its white space and its comments, for a judge's size limit.

use crate::crates::notice;
use crate::syntax::{self, edit::Edits, gaps};
use anyhow::Result;

/// What goes. Each step includes those before it.
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Indentation,
    Comments,
    Spaces,
}

pub const STEPS: [Step; 3] = [Step::Indentation, Step::Comments, Step::Spaces];

/// Only what stands between tokens changes. A comment that gives a licence stays.
pub fn apply(source: &str, step: Step) -> Result<String> {
    let mut edits = Edits::new(source);
    for gap in gaps::between_tokens(syntax::lex(source)?, source, gaps::Docs::AreComments) {
        let before = &source[..gap.start];
        let text = &source[gap.clone()];
        let after = &source[gap.end..];
        let shorter = if step == Step::Indentation || notice::is_in(text) {
            let lines = text.split_inclusive('\n').enumerate();
            lines
                .map(|(index, line)| if index == 0 { line } else { line.trim_start_matches([' ', '\t']) })
                .collect()
        } else if step == Step::Spaces && may_touch(before, after) {
            String::new()
        } else {
            String::from(if text.contains('\n') { "\n" } else { " " })
        };
        edits.replace(gap, shorter);
    }
    Ok(edits.finish())
}

/// Whether the tokens at the end of one text and the start of the other stay apart with no space.
fn may_touch(before: &str, after: &str) -> bool {
    let is_word = |mark: char| mark.is_alphanumeric() || mark == '_';
    let is_separator = |mark: char| "()[]{},;".contains(mark);
    let is_operator = |mark: char| "=+-*/%<>:&|!^?".contains(mark);
    before.ends_with(is_separator)
        || after.starts_with(is_separator)
        || before.ends_with(is_word) && after.starts_with(is_operator)
        || before.ends_with(is_operator) && after.starts_with(is_word)
}

#[test]
fn each_step_takes_more_and_leaves_literals_and_notices() {
    let source =
        "// Copyright A\nfn a() {\n    /// Why.\n    let b = \"c\n    // d\" < -1 .. r \"e\"; // f\n}";
    let minified = [
        "// Copyright A\nfn a() {\n/// Why.\nlet b = \"c\n    // d\" < -1 .. r \"e\"; // f\n}",
        "// Copyright A\nfn a() {\nlet b = \"c\n    // d\" < -1 .. r \"e\";\n}",
        "// Copyright A\nfn a(){let b= \"c\n    // d\" < -1 .. r \"e\";}",
    ];
    assert_eq!(STEPS.map(|step| apply(source, step).unwrap()), minified);
}
