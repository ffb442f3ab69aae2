//! Removes the examples from doc comments.

use crate::syntax;
use crate::syntax::{Span, edit::Edits};
use anyhow::Result;

/// The words after a fence that leave its block Rust.
const RUST: [&str; 6] = ["rust", "no_run", "ignore", "should_panic", "compile_fail", "edition"];

pub fn remove(source: &str) -> Result<String> {
    let mut edits = Edits::new(source);
    // The empty lines and the heading that lead up to a block, and whether an open block is Rust.
    let mut lead = Vec::new();
    let mut open_block = None;
    for (line, text) in doc_lines(source)? {
        let fence =
            text.strip_prefix("```").or(text.strip_prefix("~~~")).map(|rest| rest.trim_start_matches('`'));
        let is_rust = |info: &str| info.is_empty() || RUST.iter().any(|word| info.starts_with(word));
        let in_rust = open_block.or(fence.map(is_rust)) == Some(true);
        if fence.is_some() {
            open_block = if open_block.is_none() { Some(in_rust) } else { None };
        }
        if in_rust {
            lead.drain(..).chain([line]).for_each(|line| edits.remove(line));
        } else if text.is_empty() || text.starts_with("# Example") {
            lead.push(line);
        } else {
            lead.clear();
        }
    }
    Ok(edits.finish())
}

/// Each line of each doc comment, and its text without the marks. The lines that open and close a
/// block comment are left out.
fn doc_lines(source: &str) -> Result<Vec<(Span, &str)>> {
    let mut lines = Vec::new();
    syntax::each_token(source, |cursor| {
        let span = cursor.span(0, 0);
        let comment = &source[span.clone()];
        if cursor.reads(0, "#") && comment.starts_with("//") {
            lines.push((span, comment[3..].trim()));
        } else if cursor.reads(0, "#") && comment.starts_with("/*") {
            let starts = comment.match_indices('\n').map(|(at, _)| span.start + at + 1).collect::<Vec<_>>();
            let inner = starts.windows(2).map(|pair| pair[0]..pair[1] - 1);
            lines
                .extend(inner.map(|line| (line.clone(), source[line].trim().trim_start_matches('*').trim())));
        }
    })?;
    Ok(lines)
}

#[cfg(test)]
mod tests {
    #[test]
    fn rust_examples_go_and_other_text_stays() {
        let kept = "/// Why.\n///\n/// ```text\n/// a + b\n/// ```\n";
        let example =
            "///\n/// # Examples\n///\n/// ```\n/// a();\n///\n/// ```\n/// ```no_run\n/// b();\n/// ```\n";
        let code = "/// More.\nconst A: &str = \"\n/// ```\n\";\n";
        assert_eq!(super::remove(&format!("{kept}{example}{code}")).unwrap(), format!("{kept}{code}"));
        assert_eq!(
            super::remove("/**\n * Why.\n * ```\n * a();\n * ```\n */\nfn a() {}").unwrap(),
            "/**\n * Why.\n */\nfn a() {}"
        );
    }
}
