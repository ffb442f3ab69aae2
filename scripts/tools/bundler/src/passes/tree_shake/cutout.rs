//! Finds the items that can be cut out of a macro's rules, as they stand there whole.

use crate::syntax::Span;
use crate::syntax::as_mark;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Whether `span` is a run of tokens in what the `rules` expand to, and they still work without it.
pub fn is_cuttable(rules: &TokenStream, span: &Span) -> bool {
    let tokens: Vec<_> = rules.clone().into_iter().collect();
    let follows_arrow = |at: usize| at > 0 && is_mark(&tokens[at - 1], '>');
    match holder(&tokens, span) {
        Some((at, TokenTree::Group(side))) => follows_arrow(at) && stands_in(side.stream(), span, false),
        _ => false,
    }
}

fn stands_in(stream: TokenStream, span: &Span, is_repeated: bool) -> bool {
    let tokens: Vec<_> = stream.into_iter().collect();
    let before = |at: usize| at.checked_sub(1).map(|at| &tokens[at]);
    if let Some(first) = tokens.iter().position(|token| token.span().byte_range().start == span.start) {
        // A variable just before it may hold its attributes, and a repetition must keep a variable.
        let opens_item = before(first).is_none_or(|token| is_mark(token, ';') || is_braces(token));
        return opens_item
            && !is_repeated
            && tokens.iter().any(|token| token.span().byte_range().end == span.end);
    }
    let Some((at, token @ TokenTree::Group(group))) = holder(&tokens, span) else { return false };
    let keeps_variable = !is_repeated || tokens.iter().any(|token| is_mark(token, '$'));
    let is_repetition = before(at).is_some_and(|token| is_mark(token, '$'));
    let is_block = is_braces(token) && !before(at).is_some_and(|token| is_mark(token, '!'));
    keeps_variable && (is_repetition || is_block) && stands_in(group.stream(), span, is_repetition)
}

/// The token in which the span starts, and its place.
fn holder<'a>(tokens: &'a [TokenTree], span: &Span) -> Option<(usize, &'a TokenTree)> {
    tokens.iter().enumerate().find(|(_, token)| token.span().byte_range().contains(&span.start))
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    as_mark(token) == Some(mark)
}

fn is_braces(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_item_can_go_only_if_the_rules_work_without_it() {
        for (rules, can_go) in [
            ("() => { a(); fn f() {} }", true),
            ("($($t:ty)*) => { $(impl A for $t { fn f() {} })* }", true),
            ("($($t:ty)*) => { $(fn f() {})* }", false),
            ("($($t:ty)*) => { $(impl A { fn f() {} })* }", false),
            ("($v:vis) => { $v fn f() {} }", false),
            ("() => { other! { fn f() {} } }", false),
            ("(fn f() {}) => {}", false),
        ] {
            let start = rules.find("fn f() {}").unwrap();
            assert_eq!(super::is_cuttable(&rules.parse().unwrap(), &(start..start + 9)), can_go, "{rules}");
        }
    }
}
