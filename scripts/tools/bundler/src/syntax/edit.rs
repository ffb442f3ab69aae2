//! Changes to source text, gathered by byte position and made all at once.

use super::{Span, gaps};
use std::cell::OnceCell;

pub struct Edits<'a> {
    source: &'a str,
    changes: Vec<(Span, String)>,
    line_comments: OnceCell<Vec<usize>>,
}

impl<'a> Edits<'a> {
    pub fn new(source: &'a str) -> Edits<'a> {
        Edits { source, changes: Vec::new(), line_comments: OnceCell::new() }
    }

    pub fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.changes.push((span, text.into()));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    /// Removes the span, and its line too if nothing else is on it.
    pub fn remove(&mut self, span: Span) {
        let (before, after) = self.rest_of_lines(&span);
        let is_alone = before.trim().is_empty() && after.trim().is_empty();
        self.replace(if is_alone { span.start - before.len()..span.end + after.len() } else { span }, "");
    }

    /// Removes a piece of code with its comma, and the comments just above it and after it.
    pub fn remove_code(&mut self, mut span: Span) {
        let rest = &self.source[span.end..];
        span.end += rest.trim_start().strip_prefix(',').map_or(0, |after| rest.len() - after.len());
        let (before, after) = self.rest_of_lines(&span);
        if before.trim().is_empty() {
            span.start -= before.len();
            while let Some(line) = self.comment_above(span.start) {
                span.start = line;
            }
            span.end += if after.trim_start().starts_with("//") { after.trim_end().len() } else { 0 };
        }
        self.remove(span);
    }

    /// Where the line before the one at `start` begins, if it holds only a plain comment.
    fn comment_above(&self, start: usize) -> Option<usize> {
        let line = self.source[..start].split_inclusive('\n').next_back()?;
        let text = Some(line.trim_start()).filter(|text| text.starts_with("//"))?;
        let comments = self.line_comments.get_or_init(|| gaps::line_comments(self.source));
        comments.binary_search(&(start - text.len())).ok().map(|_| start - line.len())
    }

    /// What stands before the span on its first line, and after it on its last, with the line end.
    fn rest_of_lines(&self, span: &Span) -> (&'a str, &'a str) {
        let before = &self.source[..span.start];
        let after = &self.source[span.end..];
        (
            before.rsplit('\n').next().unwrap_or_default(),
            after.split_inclusive('\n').next().unwrap_or_default(),
        )
    }

    /// The changed text. A change that lies inside another is dropped.
    pub fn finish(mut self) -> String {
        self.changes.sort_by_key(|(span, _)| (span.start, !span.is_empty(), usize::MAX - span.end));
        let mut text = String::new();
        let mut at = 0;
        for (span, new) in self.changes {
            if span.start >= at {
                text += &self.source[at..span.start];
                text += &new;
            }
            at = at.max(span.end);
        }
        text + &self.source[at..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The source after removing the code `x`.
    fn without_x(source: &str) -> String {
        let mut edits = Edits::new(source);
        let at = source.find('x').unwrap();
        edits.remove_code(at..at + 1);
        edits.finish()
    }

    #[test]
    fn code_goes_with_its_own_comments_and_no_others() {
        assert_eq!(without_x("a\n  // one\n  // two\n  x, // three\nb\n"), "a\nb\n");
        assert_eq!(without_x("//! top\nx\n// b's\nb"), "//! top\n// b's\nb");
        assert_eq!(without_x("// heading\n\nx\n"), "// heading\n\n");
        assert_eq!(without_x("// a's\na, x, b // b's\n"), "// a's\na,  b // b's\n");
        assert_eq!(without_x("a, x\nb"), "a, \nb");
        assert_eq!(without_x("/* a\n// b */\n// c\nx\n"), "/* a\n// b */\n");
        assert_eq!(without_x("\"a\n// b\";\nx\n"), "\"a\n// b\";\n");
    }

    #[test]
    fn an_outer_change_prevails_and_an_insertion_comes_first() {
        let mut edits = Edits::new("abcdef");
        edits.replace(1..2, "inner");
        edits.replace(1..4, "-");
        edits.replace(3..4, "inner");
        edits.insert(1, "+");
        edits.insert(4, "=");
        assert_eq!(edits.finish(), "a+-=ef");
    }
}
