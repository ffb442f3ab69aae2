//! Looks at one token and its neighbours. Unlike a syntax tree, tokens reach inside macros.

use super::Span;
use anyhow::Result;
use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

/// The keywords that a path may follow.
pub const BEFORE_PATHS: [&str; 14] = [
    "use", "as", "in", "impl", "for", "dyn", "mut", "const", "return", "match", "if", "let", "while", "where",
];

/// One token, among those in the same brackets.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub tokens: &'a [TokenTree],
    pub at: usize,
    /// The brackets themselves.
    pub parent: Option<&'a Cursor<'a>>,
}

impl<'a> Cursor<'a> {
    /// The token so many further on, or back.
    pub fn get(&self, offset: isize) -> Option<&'a TokenTree> {
        self.tokens.get(self.at.checked_add_signed(offset)?)
    }

    pub fn shifted(&self, offset: isize) -> Option<Cursor<'a>> {
        self.get(offset).and(self.at.checked_add_signed(offset)).map(|at| Cursor { at, ..*self })
    }

    /// The brackets around it, the innermost first.
    pub fn around(&self) -> impl Iterator<Item = &'a Cursor<'a>> + use<'a> {
        std::iter::successors(self.parent, |brackets| brackets.parent)
    }

    /// Whether the tokens from `offset` on are these words and marks, with blanks between them.
    pub fn reads(&self, offset: isize, words: &str) -> bool {
        (offset..).zip(words.split(' ')).all(|(offset, word)| match self.get(offset) {
            Some(TokenTree::Ident(name)) => name == word,
            Some(TokenTree::Punct(mark)) => word.chars().eq([mark.as_char()]),
            _ => false,
        })
    }

    pub fn name(&self) -> Option<String> {
        if let Some(TokenTree::Ident(name)) = self.get(0) { Some(name.to_string()) } else { None }
    }

    pub fn group(&self, offset: isize) -> Option<&'a Group> {
        if let Some(TokenTree::Group(group)) = self.get(offset) { Some(group) } else { None }
    }

    pub fn is_braces(&self, offset: isize) -> bool {
        self.group(offset).is_some_and(|group| group.delimiter() == Delimiter::Brace)
    }

    pub fn follows_colons(&self) -> bool {
        self.has_colons(-2)
    }

    pub fn precedes_colons(&self) -> bool {
        self.has_colons(1)
    }

    fn has_colons(&self, offset: isize) -> bool {
        let is_joint =
            matches!(self.get(offset), Some(TokenTree::Punct(mark)) if mark.spacing() == Spacing::Joint);
        is_joint && self.reads(offset, ": :")
    }

    /// Whether it is a field or a method, after a dot.
    pub fn is_member(&self) -> bool {
        self.reads(-1, ".") && !self.reads(-2, ".")
    }

    /// Whether it opens a branch of a `use`, as `b` and `c` do in `a::{b, c::d}`.
    pub fn is_branch(&self) -> bool {
        self.parent.is_some_and(Cursor::follows_colons) && (self.at == 0 || self.reads(-1, ","))
    }

    /// Whether it is the name of a macro that is called.
    pub fn is_call(&self) -> bool {
        self.reads(1, "!") && self.group(2).is_some()
    }

    /// The name of the exported macro in whose rules it stands.
    pub fn exporter(&self) -> Option<String> {
        let is_exported = |rules: &&Cursor| {
            let offsets = (2..).map(|count| -2 * count);
            let mut attributes =
                offsets.take_while(|at| rules.reads(at - 1, "#")).map_while(|at| rules.group(at));
            rules.reads(-3, "macro_rules !")
                && attributes.any(|attribute| attribute.to_string().contains("macro_export"))
        };
        self.around().find(is_exported)?.shifted(-1)?.name()
    }

    /// What stands before the `::` that leads to it.
    pub fn previous_segment(&self) -> Option<Cursor<'a>> {
        let joined = if self.is_branch() { self.parent? } else { self };
        if joined.follows_colons() { joined.shifted(-3) } else { None }
    }

    /// The bytes from the token at `first` through the one at `last`.
    pub fn span(&self, first: isize, last: isize) -> Span {
        let of = |offset| self.get(offset).map_or(0..0, |token| token.span().byte_range());
        of(first).start..of(last).end
    }

    /// If this is the name in a call of one of the standard macros, the call's bytes and arguments.
    pub fn standard_call(&self, name: &str) -> Option<(Span, TokenStream)> {
        if !self.reads(0, name) || !self.reads(1, "!") {
            return None;
        }
        let arguments = self.group(2)?.stream();
        let has_path = self.reads(-3, "std : :") || self.reads(-3, "core : :");
        let first = if !has_path {
            0
        } else if self.reads(-5, ": :") {
            -5
        } else {
            -3
        };
        Some((self.span(first, 2), arguments))
    }
}

/// Shows `look` every token in order, those inside brackets after the brackets themselves.
pub fn each_token(source: &str, mut look: impl FnMut(Cursor)) -> Result<()> {
    each_token_in(super::lex(source)?, &mut look);
    Ok(())
}

pub fn each_token_in(tokens: TokenStream, look: &mut dyn FnMut(Cursor)) {
    fn walk(stream: TokenStream, parent: Option<&Cursor>, look: &mut dyn FnMut(Cursor)) {
        let tokens: Vec<_> = stream.into_iter().collect();
        for at in 0..tokens.len() {
            let cursor = Cursor { tokens: &tokens, at, parent };
            look(cursor);
            if let Some(group) = cursor.group(0) {
                walk(group.stream(), Some(&cursor), look);
            }
        }
    }
    walk(tokens, None, look);
}
