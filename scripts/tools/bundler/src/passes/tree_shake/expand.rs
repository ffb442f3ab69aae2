//! Expands a call of a `macro_rules!` macro, to learn which items it defines. The result is only read.

use crate::syntax::as_mark;
use crate::syntax::refilled;
use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use std::collections::HashMap;
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};

/// A part of a rule, on either side of its arrow.
enum Piece {
    Token(TokenTree),
    Group(Group, Vec<Piece>),
    /// With its kind of fragment, on the left.
    Variable(String, String),
    Repeat {
        pieces: Vec<Piece>,
        separator: Vec<TokenTree>,
        operator: char,
    },
}

#[derive(Clone)]
enum Binding {
    One(TokenStream),
    Many(Vec<Binding>),
}

type Bindings = HashMap<String, Binding>;

/// What the first of the `rules` that matches makes of the `arguments`.
pub fn expand(rules: &TokenStream, arguments: &TokenStream) -> Option<TokenStream> {
    let sides: Vec<_> =
        rules.clone().into_iter().filter_map(|token| as_group(&token).map(Group::stream)).collect();
    sides.chunks_exact(2).find_map(|rule| {
        let bindings = match_all(&pieces(rule[0].clone(), true), arguments.clone()).ok()?;
        Some(transcribe(&pieces(rule[1].clone(), false), &bindings))
    })?
}

fn as_group(token: &TokenTree) -> Option<&Group> {
    if let TokenTree::Group(group) = token { Some(group) } else { None }
}

fn pieces(side: TokenStream, is_left: bool) -> Vec<Piece> {
    let mut tokens = side.into_iter().peekable();
    let mut found = Vec::new();
    while let Some(token) = tokens.next() {
        let after_dollar = tokens.next_if(|next| as_mark(&token) == Some('$') && as_mark(next).is_none());
        found.push(match (after_dollar, token) {
            (Some(TokenTree::Group(group)), _) => {
                let is_operator = |token: &TokenTree| as_mark(token).is_some_and(|mark| "*+?".contains(mark));
                let separator: Vec<_> =
                    std::iter::from_fn(|| tokens.next_if(|token| !is_operator(token))).collect();
                let operator = tokens.next().as_ref().and_then(as_mark).unwrap_or('*');
                Piece::Repeat { pieces: pieces(group.stream(), is_left), separator, operator }
            }
            (Some(name), _) => {
                let kind = if is_left { tokens.nth(1) } else { None };
                Piece::Variable(name.to_string(), kind.map(|kind| kind.to_string()).unwrap_or_default())
            }
            (None, TokenTree::Group(group)) if group.delimiter() != Delimiter::None => {
                Piece::Group(group.clone(), pieces(group.stream(), is_left))
            }
            (None, token) => Piece::Token(token),
        });
    }
    found
}

fn variables(pieces: &[Piece]) -> Vec<&String> {
    pieces
        .iter()
        .flat_map(|piece| match piece {
            Piece::Token(_) => Vec::new(),
            Piece::Variable(name, _) => vec![name],
            Piece::Group(_, pieces) | Piece::Repeat { pieces, .. } => variables(pieces),
        })
        .collect()
}

fn match_all(pieces: &[Piece], tokens: TokenStream) -> syn::Result<Bindings> {
    (|input: ParseStream| match_pieces(pieces, input)).parse2(tokens)
}

fn match_pieces(pieces: &[Piece], input: ParseStream) -> syn::Result<Bindings> {
    let mut bindings = Bindings::new();
    for piece in pieces {
        match piece {
            Piece::Token(wanted) => match_token(wanted, input)?,
            Piece::Group(wanted, pieces) => match input.parse()? {
                TokenTree::Group(group) if group.delimiter() == wanted.delimiter() => {
                    bindings.extend(match_all(pieces, group.stream())?)
                }
                _ => return Err(input.error("other brackets")),
            },
            Piece::Variable(name, kind) => {
                drop(bindings.insert(name.clone(), Binding::One(fragment(kind, input)?)))
            }
            Piece::Repeat { pieces, separator, operator } => {
                let mut rounds = Vec::new();
                while !input.is_empty() && (*operator != '?' || rounds.is_empty()) {
                    let ahead = input.fork();
                    let separator = if rounds.is_empty() { &[][..] } else { separator };
                    let separated = separator.iter().try_for_each(|token| match_token(token, &ahead));
                    match separated.and_then(|()| match_pieces(pieces, &ahead)) {
                        Ok(round) if ahead.cursor() != input.cursor() => rounds.push(round),
                        _ => break,
                    }
                    input.advance_to(&ahead);
                }
                if *operator == '+' && rounds.is_empty() {
                    return Err(input.error("too few"));
                }
                for name in variables(pieces) {
                    let values = rounds.iter_mut().filter_map(|round| round.remove(name));
                    bindings.insert(name.clone(), Binding::Many(values.collect()));
                }
            }
        }
    }
    Ok(bindings)
}

fn match_token(wanted: &TokenTree, input: ParseStream) -> syn::Result<()> {
    let found: TokenTree = input.parse()?;
    if as_group(&found).is_none() && found.to_string() == wanted.to_string() {
        Ok(())
    } else {
        Err(input.error("another token"))
    }
}

/// Takes one fragment. As in rustc, most kinds can never be taken apart again.
fn fragment(kind: &str, input: ParseStream) -> syn::Result<TokenStream> {
    let mut cursor = input.cursor();
    match kind {
        "tt" => token_tree(input)?,
        "ident" => drop(syn::Ident::parse_any(input)?),
        "lifetime" => drop(input.parse::<syn::Lifetime>()?),
        "literal" => drop(input.parse::<syn::Lit>()?),
        "ty" => drop(input.parse::<syn::Type>()?),
        "path" => drop(input.parse::<syn::Path>()?),
        "vis" => drop(input.parse::<syn::Visibility>()?),
        "meta" => drop(input.parse::<syn::Meta>()?),
        "item" => drop(input.parse::<syn::Item>()?),
        "block" => drop(input.parse::<syn::Block>()?),
        "pat" | "pat_param" => drop(syn::Pat::parse_single(input)?),
        _ => drop(input.parse::<syn::Expr>()?),
    }
    let mut tokens = TokenStream::new();
    while cursor < input.cursor()
        && let Some((token, next)) = cursor.token_tree()
    {
        tokens.extend([token]);
        cursor = next;
    }
    let stays_open = ["tt", "ident", "lifetime"].contains(&kind);
    Ok(if stays_open { tokens } else { TokenTree::from(Group::new(Delimiter::None, tokens)).into() })
}

/// To rustc, a lifetime or an operator of two marks is one token.
fn token_tree(input: ParseStream) -> syn::Result<()> {
    const PAIRS: [&str; 12] = ["::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", ".."];
    let TokenTree::Punct(first) = input.parse()? else { return Ok(()) };
    let second = input.cursor().punct().map(|(second, _)| second);
    let is_pair = first.spacing() == Spacing::Joint
        && second
            .is_some_and(|second| second.as_char() == '=' || PAIRS.contains(&&*format!("{first}{second}")));
    if is_pair || first.as_char() == '\'' {
        input.parse::<TokenTree>()?;
    }
    Ok(())
}

fn transcribe(pieces: &[Piece], bindings: &Bindings) -> Option<TokenStream> {
    let mut tokens = TokenStream::new();
    for piece in pieces {
        match piece {
            Piece::Token(token) => tokens.extend([token.clone()]),
            Piece::Group(group, pieces) => tokens.extend([refilled(group, transcribe(pieces, bindings)?)]),
            Piece::Variable(name, _) => match bindings.get(name)? {
                Binding::One(value) => tokens.extend(value.clone()),
                Binding::Many(_) => return None,
            },
            Piece::Repeat { pieces, separator, .. } => {
                let lists = variables(pieces).into_iter().filter_map(|name| match bindings.get(name)? {
                    Binding::Many(values) => Some((name, values)),
                    Binding::One(_) => None,
                });
                let lists: Vec<_> = lists.collect();
                let mut round = bindings.clone();
                for at in 0..lists.iter().map(|(_, values)| values.len()).min()? {
                    round.extend(lists.iter().map(|&(name, values)| (name.clone(), values[at].clone())));
                    if at > 0 {
                        tokens.extend(separator.iter().cloned());
                    }
                    tokens.extend(transcribe(pieces, &round)?);
                }
            }
        }
    }
    Some(tokens)
}

#[cfg(test)]
mod tests {
    #[test]
    fn calls_expand_as_the_reference_says() {
        let plain = |text: String| text.replace(' ', "");
        for (rules, arguments, expansion) in [
            ("(a) => { 1 }; ($x:ident) => { $x: u8 }", "b", Some("b: u8")),
            (
                "($($t:ty),* $(,)?) => { $(impl A for $t {})* }",
                "u8, B<u8, u8>,",
                Some("impl A for u8 {} impl A for B<u8, u8> {}"),
            ),
            (
                "($v:vis $n:ident $([$($x:expr);+])*) => { $v $($($n($x))-+ + 0;)* }",
                "f [1 + 1; 2] [3]",
                Some("f(1 + 1) - f(2) + 0; f(3) + 0;"),
            ),
            ("($a:tt $b:tt $c:tt) => { $c $b $a }", "'a :: (b c)", Some("(b c) :: 'a")),
            ("($($a:ident)+) => {}", "", None),
        ] {
            let found = super::expand(&rules.parse().unwrap(), &arguments.parse().unwrap());
            assert_eq!(
                found.map(|tokens| plain(tokens.to_string())),
                expansion.map(|text| plain(text.into()))
            );
        }
    }
}
