//! Settles `cfg` as a release build without the feature `local` does, and so removes the tests.
//! What depends on the judge's machine or options, such as `target_os`, is left for the judge.

use crate::Result;
use crate::cargo::Crate;
use crate::edit::{Edits, Span};
use crate::syntax::{self, Place, span};
use itertools::Itertools;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{HashMap, HashSet};
use std::iter::successors;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, File, Meta, Token};

/// The names that are off wherever a submission is built to be judged.
const OFF: [&str; 6] = ["test", "doctest", "doc", "debug_assertions", "miri", "clippy"];

pub fn settle(source: &str, krate: &Crate) -> Result<String> {
    let extents = Extents::of(&syntax::parse(source)?);
    let mut edits = Edits::new(source);
    syntax::each_token(source, |place| {
        if let Some((call, condition)) = place.standard_call("cfg")
            && let Some(holds) = metas(condition).first().and_then(|condition| holds(condition, krate))
        {
            edits.replace(call, holds.to_string());
        }
        let Some(attribute) = Attribute::at(place) else { return };
        let arguments =
            attribute.meta.require_list().map(|list| metas(list.tokens.clone())).unwrap_or_default();
        let verdict = arguments.first().and_then(|condition| holds(condition, krate));
        let is = |name| attribute.meta.path().is_ident(name);
        match verdict {
            Some(true) if is("cfg") => edits.remove(attribute.span),
            Some(false) if is("cfg") => attribute.remove_with_code(&extents, &mut edits),
            Some(holds) if is("cfg_attr") => {
                let opening = if attribute.is_inner { "#!" } else { "#" };
                let mut kept = arguments[1..]
                    .iter()
                    .filter(|_| holds)
                    .map(|meta| format!("{opening}[{}]", &source[span(meta)]));
                edits.replace(attribute.span, kept.join(" "));
            }
            _ if is("test") || is("bench") => attribute.remove_with_code(&extents, &mut edits),
            // Docs from another file are for readers of the crate, and hold its doctests.
            _ if is("doc")
                && matches!(&attribute.meta, Meta::NameValue(pair) if matches!(pair.value, Expr::Macro(_))) =>
            {
                edits.remove(attribute.span)
            }
            _ => {}
        }
    })?;
    // A `cfg_attr` may have brought in another.
    let settled = edits.finish();
    if settled == source { settle_parts(source, krate) } else { settle(&settled, krate) }
}

/// A judge knows nothing of features or build scripts. So in a condition that is left for it, or is
/// handed to a macro, those parts become `all()`, which holds, or `any()`, which does not.
fn settle_parts(source: &str, krate: &Crate) -> Result<String> {
    let mut edits = Edits::new(source);
    syntax::each_token(source, |place| {
        let opens_condition =
            |at: &Place| at.reads(-1, "cfg") || at.reads(-1, "cfg_attr") || at.reads(-2, "cfg !");
        if place.name().is_none() || !successors(place.parent, |at| at.parent).any(opens_condition) {
            return;
        }
        let part = place.span(0, if place.reads(1, "=") { 2 } else { 0 });
        let Ok(meta) = syn::parse_str::<Meta>(&source[part.clone()]) else { return };
        match holds(&meta, krate) {
            Some(true) => edits.replace(part, "all()"),
            Some(false) if meta.path().is_ident("feature") => edits.replace(part, "any()"),
            _ => {}
        }
    })?;
    Ok(edits.finish())
}

/// The names in code that only some judges compile, and in the macros that it calls.
/// `file` is `source`, parsed.
pub fn conditional_names(source: &str, file: &File) -> Result<HashSet<String>> {
    let extents = Extents::of(file);
    let (mut unread, mut macros, mut names) = (Vec::new(), Vec::new(), Vec::new());
    syntax::each_token(source, |place| {
        if place.reads(0, "cfg") && place.group(1).is_some() {
            // What the `cfg` guards lies in the smallest piece of syntax around it.
            let at = place.span(0, 0).start;
            let around = extents.0.iter().filter(|&(&start, &end)| start <= at && at < end).max();
            unread.extend(around.map(|(&start, &end)| start..end));
        }
        let Some(name) = place.name() else { return };
        if place.reads(-2, "macro_rules !") {
            macros.push((name.clone(), place.span(1, 1)));
        }
        names.push((name, place.span(0, 0).start));
    })?;

    let mut found = HashSet::new();
    while let Some(code) = unread.pop() {
        for (name, _) in names.iter().filter(|(_, at)| code.contains(at)) {
            if found.insert(name.clone()) {
                unread.extend(macros.iter().filter(|(other, _)| other == name).map(|(_, body)| body.clone()));
            }
        }
    }
    Ok(found)
}

/// Whether the condition holds, unless that depends on the judge.
fn holds(condition: &Meta, krate: &Crate) -> Option<bool> {
    let name = condition.path().get_ident()?.to_string();
    match condition {
        Meta::Path(_) if OFF.contains(&&*name) => Some(false),
        Meta::Path(_) => krate.cfgs.contains(&name).then_some(true),
        Meta::NameValue(pair) => {
            let value = syntax::string(&pair.value)?;
            if name == "feature" {
                Some(krate.features.contains(&value))
            } else {
                krate.cfgs.contains(&format!("{name}={value:?}")).then_some(true)
            }
        }
        Meta::List(list) => {
            let parts = metas(list.tokens.clone()).iter().map(|part| holds(part, krate)).collect_vec();
            // One part can settle the whole; otherwise all must be known.
            let settled_by = |decisive| {
                if parts.contains(&Some(decisive)) {
                    Some(decisive)
                } else {
                    (!parts.contains(&None)).then_some(!decisive)
                }
            };
            match name.as_str() {
                "not" => Some(!(*parts.first()?)?),
                "any" => settled_by(true),
                "all" => settled_by(false),
                _ => None,
            }
        }
    }
}

fn metas(tokens: TokenStream) -> Vec<Meta> {
    Punctuated::<Meta, Token![,]>::parse_terminated.parse2(tokens).into_iter().flatten().collect()
}

struct Attribute<'a> {
    place: Place<'a>,
    span: Span,
    meta: Meta,
    is_inner: bool,
}

impl<'a> Attribute<'a> {
    /// The attribute that opens at `place`, if one does.
    fn at(place: Place<'a>) -> Option<Attribute<'a>> {
        let is_inner = place.reads(1, "!");
        let last = 1 + isize::from(is_inner);
        let brackets = place
            .group(last)
            .filter(|group| place.reads(0, "#") && group.delimiter() == Delimiter::Bracket)?;
        Some(Attribute {
            place,
            span: place.span(0, last),
            meta: syn::parse2(brackets.stream()).ok()?,
            is_inner,
        })
    }

    fn remove_with_code(self, extents: &Extents, edits: &mut Edits) {
        let Place { tokens, at, .. } = self.place;
        let through = |last: usize| self.place.span(0, last as isize - at as isize).end;
        if self.is_inner {
            return edits.remove(self.span.start..through(tokens.len() - 1));
        }
        let earlier =
            (1..).map(|count| -2 * count).take_while(|&offset| self.place.reads(offset, "#")).last();
        let start = self.place.span(earlier.unwrap_or(0), 0).start;
        match extents
            .0
            .get(&start)
            .copied()
            .or_else(|| simple_statement(&tokens[at + 2..]).map(|count| through(at + 1 + count)))
        {
            Some(end) => edits.remove_code(start..end),
            None if self.meta.path().is_ident("cfg") => edits.replace(self.span, "#[cfg(any())]"),
            None => {}
        }
    }
}

/// Inside a macro nothing is parsed. How many tokens the next statement has, if that is plain anyway.
fn simple_statement(tokens: &[TokenTree]) -> Option<usize> {
    let is_block =
        |token: &TokenTree| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
    let is_mark = |token: &TokenTree, marks: &str| matches!(token, TokenTree::Punct(mark) if marks.contains(mark.as_char()));
    match tokens.iter().find_position(|token| is_block(token) || is_mark(token, ",;")) {
        Some((0, _)) => Some(1),
        Some((at, token)) => is_mark(token, ";").then_some(at + 1),
        None => Some(tokens.len()),
    }
}

/// For each byte where something that can carry attributes starts, where the largest such thing ends.
#[derive(Default)]
struct Extents(HashMap<usize, usize>);

impl Extents {
    fn of(file: &File) -> Extents {
        let mut extents = Extents::default();
        extents.visit_file(file);
        extents
    }
}

macro_rules! record {
    ($($visit:ident: $node:ident),*) => {
        impl Visit<'_> for Extents {
            $(fn $visit(&mut self, node: &syn::$node) {
                self.0.entry(span(node).start).or_insert(span(node).end);
                visit::$visit(self, node);
            })*
        }
    };
}

record! {
    visit_item: Item, visit_impl_item: ImplItem, visit_trait_item: TraitItem, visit_foreign_item: ForeignItem,
    visit_stmt: Stmt, visit_expr: Expr, visit_arm: Arm, visit_field: Field, visit_variant: Variant,
    visit_field_value: FieldValue, visit_field_pat: FieldPat, visit_fn_arg: FnArg, visit_generic_param: GenericParam
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settled(source: &str) -> String {
        let krate = Crate {
            features: ["on".into()].into(),
            cfgs: ["built".into(), r#"kind="a""#.into()].into(),
            ..Crate::default()
        };
        settle(source, &krate).unwrap().split_whitespace().join(" ")
    }

    #[test]
    fn a_condition_is_settled_unless_it_depends_on_the_judge() {
        for (condition, outcome) in [
            (r#"feature = "on""#, "true"),
            (r#"feature = "off""#, "false"),
            ("built", "true"),
            (r#"kind = "a""#, "true"),
            ("not(debug_assertions)", "true"),
            ("all(unix, test)", "false"),
            ("any(unix, built)", "true"),
            ("all(built, not(test))", "true"),
            ("any(test, doctest)", "false"),
            ("all(unix, built)", "::std::cfg!(all(unix, all()))"),
            (r#"any(unix, feature = "off")"#, "::std::cfg!(any(unix, any()))"),
            (r#"not(target_os = "on")"#, r#"::std::cfg!(not(target_os = "on"))"#),
        ] {
            assert_eq!(
                settled(&format!("const A: bool = ::std::cfg!({condition});")),
                format!("const A: bool = {outcome};")
            );
        }
    }

    #[test]
    fn conditional_names_are_those_under_a_cfg_and_in_the_macros_called_there() {
        let source = "macro_rules! called { () => { inner } } macro_rules! other { () => { unrelated } }
            fn before() {} fn around() { first(); #[cfg(unix)] called!(argument); last(); } fn after() {}";
        let names_in = |source| conditional_names(source, &syntax::parse(source).unwrap()).unwrap();
        let names = names_in(source);
        assert_eq!(names.iter().sorted().join(" "), "argument called cfg inner unix");
        assert!(names_in("const A: bool = cfg!(unix);").is_empty());
    }

    #[test]
    fn what_is_off_goes_wherever_it_stands() {
        for (source, left) in [
            (
                "/// Doc.\n#[inline] #[cfg(test)] fn a() {} #[test] fn b() {} #[bench] fn c() {} fn d() {}",
                "fn d() {}",
            ),
            ("struct A { #[cfg(test)] a: (u8, u8), #[cfg(built)] b: u8 }", "struct A { b: u8 }"),
            ("fn a() { #[cfg(test)] if b { c } else { d } f(#[cfg(test)] 1, 2); }", "fn a() { f( 2); }"),
            ("fn a() { match b { #[cfg(test)] 1 => {} _ => {} } }", "fn a() { match b { _ => {} } }"),
            ("impl A { #[cfg(test)] fn a() {} }", "impl A { }"),
            ("mod a { #![cfg(test)] fn b() {} } fn c() {}", "mod a { } fn c() {}"),
            (
                "#[cfg_attr(test, derive(A))] #[cfg_attr(built, repr(C), cfg(built))] struct B;",
                "#[repr(C)] struct B;",
            ),
            (
                "#![cfg_attr(built, no_std)] #![doc = include_str!(\"a\")] #![doc = \"b\"]",
                "#![no_std] #![doc = \"b\"]",
            ),
            ("#[cfg(unix)] #[allow(test)] fn a() {}", "#[cfg(unix)] #[allow(test)] fn a() {}"),
            (
                r#"m!(cfg(feature = "on"), feature = "on", built);"#,
                r#"m!(cfg(all()), feature = "on", built);"#,
            ),
            (
                r#"#[cfg_attr(all(unix, feature = "on"), cold)] fn a() {}"#,
                "#[cfg_attr(all(unix, all()), cold)] fn a() {}",
            ),
            ("m! { #[cfg(test)] a!($b); #[cfg(test)] { c } d; #[cfg(test)] e() }", "m! { d; }"),
            (
                "m! { #[cfg(test)] if a {} else {} #[test] fn b() {} }",
                "m! { #[cfg(any())] if a {} else {} #[test] fn b() {} }",
            ),
        ] {
            assert_eq!(settled(source), left);
        }
    }
}
