//! What stands between tokens: blanks and comments.

use super::Span;
use proc_macro2::{TokenStream, TokenTree};

#[derive(Clone, Copy, PartialEq)]
pub enum Docs {
    AreComments,
    AreTokens,
}

/// The stretches of `source` that lie outside its `tokens`, in order.
pub fn between_tokens(tokens: TokenStream, source: &str, docs: Docs) -> Vec<Span> {
    fn gather(tokens: TokenStream, source: &str, docs: Docs, spans: &mut Vec<Span>) {
        for token in tokens {
            let span = token.span().byte_range();
            // Every token of a doc comment has the whole comment's span.
            let is_doc = span.len() > 1 && source[span.clone()].starts_with('/');
            match token {
                _ if is_doc && docs == Docs::AreTokens => spans.push(span),
                _ if is_doc => {}
                TokenTree::Group(group) => {
                    spans.push(span.start..span.start + 1);
                    gather(group.stream(), source, docs, spans);
                    spans.push(span.end - 1..span.end);
                }
                _ => spans.push(span),
            }
        }
    }
    let mut spans = Vec::new();
    gather(tokens, source, docs, &mut spans);
    let ends = spans.iter().map(|span| span.end);
    let starts = spans.iter().map(|span| span.start);
    let gaps = [0].into_iter().chain(ends).zip(starts.chain([source.len()]));
    gaps.filter(|(start, end)| start < end).map(|(start, end)| start..end).collect()
}

/// Where each plain `//` comment starts, in order. A `//` in a string or a block comment starts none.
pub fn line_comments(source: &str) -> Vec<usize> {
    let mut starts = Vec::new();
    let Ok(tokens) = super::lex(source) else { return starts };
    for gap in between_tokens(tokens, source, Docs::AreTokens) {
        let mut at = gap.start;
        let mut depth = 0;
        while at < gap.end {
            let rest = &source.as_bytes()[at..gap.end];
            let (length, deeper) = match rest {
                [b'/', b'*', ..] => (2, 1),
                [b'*', b'/', ..] => (2, -1),
                [b'/', b'/', ..] if depth == 0 => {
                    starts.push(at);
                    (rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len()), 0)
                }
                _ => (1, 0),
            };
            at += length;
            depth += deeper;
        }
    }
    starts
}
