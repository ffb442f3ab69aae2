//! Settles `cfg` as a release build without the feature `local` does, and so removes the tests.
//! What depends on the judge's machine or options, such as `target_os`, is left for the judge.

use crate::crates::Crate;
use crate::plan::Texts;
use crate::syntax::extents::Extents;
use crate::syntax::{self, Cursor};
use crate::syntax::{Span, edit::Edits};
use anyhow::Result;
use itertools::Itertools;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{HashMap, HashSet};

/// The names that are off wherever a submission is built to be judged.
const OFF: [&str; 7] = ["test", "doctest", "doc", "docsrs", "debug_assertions", "miri", "clippy"];

/// An exported macro takes its caller's features, so those stay open until `evaluate_exported`.
pub fn evaluate(source: &str, krate: &Crate) -> Result<String> {
    evaluate_by(source, &|exporter| if exporter.is_some() { Vec::new() } else { vec![krate] })
}

/// Settles what is in each exported macro, as far as the crates that call it agree.
pub fn evaluate_exported(texts: &mut Texts, crates: &[Crate]) -> Result<()> {
    let cfgs = crates.iter().filter(|krate| krate.is_own).flat_map(|krate| &krate.cfgs);
    let conditions = cfgs.filter_map(|cfg| cfg.split('=').next()).chain(["feature"]).collect_vec();
    let is_open =
        |text: &str| text.contains("macro_export") && conditions.iter().any(|name| text.contains(name));
    let open = texts.iter().filter(|(_, text)| is_open(text));
    let open = open.map(|(&index, _)| index).collect_vec();
    if open.is_empty() {
        return Ok(());
    }
    // What each crate calls by itself, and what each exported macro does.
    let mut direct = Vec::new();
    let mut inner = HashMap::<String, Vec<String>>::new();
    for (&index, text) in &*texts {
        syntax::each_token(text, |cursor| {
            let Some(name) = cursor.name() else { return };
            if !cursor.is_call() && !cursor.reads(1, "as") {
                return;
            }
            match cursor.exporter() {
                Some(exporter) => inner.entry(exporter).or_default().push(name),
                None => direct.push((index, name)),
            }
        })?;
    }
    let mut calls = HashSet::new();
    while let Some((index, name)) = direct.pop() {
        if calls.insert((index, name.clone())) {
            direct.extend(inner.get(&name).into_iter().flatten().map(|called| (index, called.clone())));
        }
    }
    let callers = |exporter: Option<String>| {
        let calls = calls.iter().filter(|(_, name)| Some(name) == exporter.as_ref());
        calls.map(|&(index, _)| &crates[index]).collect()
    };
    for index in open {
        texts.insert(index, evaluate_by(&texts[&index], &callers)?);
    }
    Ok(())
}

/// The places in the finished file that still ask for a feature. The judge would take it to be off.
pub fn open_features(source: &str) -> Result<Vec<usize>> {
    let mut places = Vec::new();
    syntax::each_token(source, |cursor| {
        let has_value = matches!(cursor.get(2), Some(TokenTree::Literal(_))) || cursor.reads(2, "$");
        let is_format_argument = matches!(cursor.tokens[0], TokenTree::Literal(_));
        if cursor.reads(0, "feature =")
            && has_value
            && !is_format_argument
            && (cursor.at == 0 || cursor.reads(-1, ","))
        {
            places.push(cursor.span(0, 0).start);
        }
    })?;
    Ok(places)
}

/// `builders` gives the crates that compile what is in the exported macro of some name, or in none.
fn evaluate_by<'a>(source: &str, builders: &dyn Fn(Option<String>) -> Vec<&'a Crate>) -> Result<String> {
    if !["cfg", "test]", "bench]", "doc ="].iter().any(|word| source.contains(word)) {
        return Ok(source.into());
    }
    let mut edits = Edits::new(source);
    let extents = Extents::of(&syntax::parse(source)?);
    syntax::each_token(source, |cursor| {
        if !["#", "cfg", "cfg_attr"].iter().any(|start| cursor.reads(0, start)) {
            return;
        }
        let crates = &builders(cursor.exporter());
        if let Some((call, arguments)) = cursor.standard_call("cfg") {
            if let Some(holds) = evaluate_first(arguments, crates, &mut edits) {
                edits.replace(call, holds.to_string());
            }
        } else if cursor.reads(0, "cfg") || cursor.reads(0, "cfg_attr") {
            // What a macro is given, or defines, may have any shape. So there only the condition changes.
            let is_condition = cursor.around().any(|brackets| is_attribute(brackets) || is_call(brackets))
                && !cursor.is_member();
            if let Some(arguments) = cursor.group(1)
                && is_condition
            {
                evaluate_first(arguments.stream(), crates, &mut edits);
            }
        } else if let Some(attribute) = Attribute::at(cursor) {
            attribute.evaluate(source, crates, &extents, &mut edits);
        }
    })?;
    // A `cfg_attr` may have brought in another.
    let settled = edits.finish();
    if settled != source && source.contains("cfg_attr") {
        evaluate_by(&settled, builders)
    } else {
        Ok(settled)
    }
}

fn evaluate_first(arguments: TokenStream, crates: &[&Crate], edits: &mut Edits) -> Option<bool> {
    evaluate_condition(split(arguments).first()?, crates, edits)
}

/// Returns whether the condition holds, unless that depends on the judge or on a macro's variable.
/// A judge knows nothing of features or build scripts, so each part that is known becomes `all()`,
/// which holds, or `any()`, which does not.
fn evaluate_condition(condition: &[TokenTree], crates: &[&Crate], edits: &mut Edits) -> Option<bool> {
    let agreed =
        |test: &dyn Fn(&Crate) -> bool| crates.iter().map(|krate| test(krate)).all_equal_value().ok();
    let is_set = |cfg: String| agreed(&|krate| krate.cfgs.contains(&cfg)).filter(|&is_set| is_set);
    let holds = match condition {
        [TokenTree::Ident(name)] if OFF.iter().any(|off| name == off) => false,
        [TokenTree::Ident(name)] => is_set(name.to_string())?,
        [TokenTree::Ident(name), TokenTree::Punct(_), TokenTree::Literal(value)] => {
            let value = syn::parse_str::<syn::LitStr>(&value.to_string()).ok()?.value();
            if name == "feature" {
                agreed(&|krate| krate.features.contains(&value))?
            } else {
                is_set(format!("{name}={value:?}"))?
            }
        }
        [TokenTree::Ident(name), TokenTree::Group(list)] => {
            let parts =
                split(list.stream()).iter().map(|part| evaluate_condition(part, crates, edits)).collect_vec();
            // One part can settle the whole; otherwise all must be known.
            let settled_by = |decisive: bool| {
                if parts.contains(&Some(decisive)) {
                    Some(decisive)
                } else if parts.contains(&None) {
                    None
                } else {
                    Some(!decisive)
                }
            };
            match &*name.to_string() {
                _ if list.to_string().contains('$') => None,
                "not" => parts.first()?.map(|holds| !holds),
                "any" => settled_by(true),
                "all" => settled_by(false),
                _ => None,
            }?
        }
        _ => return None,
    };
    edits.replace(span_of(condition), if holds { "all()" } else { "any()" });
    Some(holds)
}

/// The parts between the commas.
fn split(list: TokenStream) -> Vec<Vec<TokenTree>> {
    let tokens = list.into_iter().collect_vec();
    let parts = tokens.split(|token| syntax::as_mark(token) == Some(','));
    parts.filter(|part| !part.is_empty()).map(Vec::from).collect()
}

fn span_of(tokens: &[TokenTree]) -> Span {
    Cursor { tokens, at: 0, parent: None }.span(0, tokens.len() as isize - 1)
}

struct Attribute<'a> {
    cursor: Cursor<'a>,
    span: Span,
    /// What stands in its brackets.
    tokens: Vec<TokenTree>,
    is_inner: bool,
}

impl<'a> Attribute<'a> {
    /// The attribute that opens at `cursor`, if one does.
    fn at(cursor: Cursor<'a>) -> Option<Attribute<'a>> {
        let is_inner = cursor.reads(1, "!");
        let last = 1 + isize::from(is_inner);
        let brackets = cursor.group(last)?;
        if !cursor.reads(0, "#") || brackets.delimiter() != Delimiter::Bracket {
            return None;
        }
        Some(Attribute {
            cursor,
            span: cursor.span(0, last),
            tokens: brackets.stream().into_iter().collect(),
            is_inner,
        })
    }

    fn evaluate(self, source: &str, crates: &[&Crate], extents: &Extents, edits: &mut Edits) {
        let name = Cursor { tokens: &self.tokens, at: 0, parent: None };
        let arguments = name.group(1).map(|list| split(list.stream())).unwrap_or_default();
        let holds = || evaluate_condition(arguments.first()?, crates, &mut Edits::new(source));
        let is_test = self.tokens.len() == 1 && (name.reads(0, "test") || name.reads(0, "bench"));
        let is_off = is_test || name.reads(0, "cfg") && holds() == Some(false);
        if self.cursor.around().any(|brackets| is_call(brackets) || is_rules(brackets)) {
            if is_off && let Some(item) = self.item_in_rules() {
                edits.remove_code(item);
            }
        } else if is_off && self.is_inner {
            let rest = &self.cursor.tokens[self.cursor.at..];
            edits.remove(span_of(rest));
        } else if is_off {
            let start = self.first_of_its_kind();
            if let Some(&end) = extents.0.get(&start) {
                edits.remove_code(start..end);
            }
        } else if name.reads(0, "cfg") && holds() == Some(true) {
            edits.remove(self.span);
        } else if name.reads(0, "cfg_attr")
            && let Some(holds) = holds()
        {
            let opening = if self.is_inner { "#!" } else { "#" };
            let kept = if holds { &arguments[1..] } else { &[] };
            let attributes =
                kept.iter().map(|part| format!("{opening}[{}]", &source[span_of(part)])).join(" ");
            if attributes.is_empty() {
                edits.remove(self.span);
            } else {
                edits.replace(self.span, attributes);
            }
        } else if name.reads(0, "doc =") && self.tokens.len() > 3 {
            // Docs from another file are for readers of the crate, and hold its doctests.
            edits.remove(self.span);
        }
    }

    /// Where the first attribute of the same item starts.
    fn first_of_its_kind(&self) -> usize {
        let earlier = (1..).map(|count| -2 * count).take_while(|&offset| self.cursor.reads(offset, "#"));
        self.cursor.span(earlier.last().unwrap_or(0), 0).start
    }

    /// The bytes of the module or function that it applies to, if that stands whole in what a macro
    /// expands to. In a repetition, it might hold the last variable.
    fn item_in_rules(&self) -> Option<Span> {
        let cursor = self.cursor;
        let opens_item =
            cursor.at == 0 || cursor.reads(-1, ";") || cursor.is_braces(-1) || cursor.reads(-2, "#");
        if !opens_item || !is_plainly_in_expansion(cursor) {
            return None;
        }
        // Each attribute is two tokens: `#` and its brackets.
        let mut keyword = 0;
        while cursor.reads(keyword, "#") {
            keyword += 2;
        }
        if !cursor.reads(keyword, "mod") && !cursor.reads(keyword, "fn") {
            return None;
        }
        let mut end = keyword;
        while !cursor.is_braces(end) && !cursor.reads(end, ";") {
            cursor.get(end)?;
            // Only the name may be a variable. Any other might be the body.
            if cursor.reads(end, "$") && end > keyword + 1 {
                return None;
            }
            end += 1;
        }
        Some(self.first_of_its_kind()..cursor.span(0, end).end)
    }
}

/// Whether the token is in what a macro's rule expands to, with nothing but blocks around it there.
fn is_plainly_in_expansion(cursor: Cursor) -> bool {
    let is_expansion = |brackets: &Cursor| brackets.reads(-2, "= >") && brackets.parent.is_some_and(is_rules);
    let is_block = |brackets: &Cursor| brackets.is_braces(0) && !is_call(brackets);
    let mut inside_rules = cursor.around().take_while(|brackets| !is_rules(brackets));
    cursor.around().any(is_expansion)
        && inside_rules.all(|brackets| is_block(brackets) || is_expansion(brackets))
}

fn is_attribute(brackets: &Cursor) -> bool {
    brackets.reads(-1, "#") || brackets.reads(-2, "# !")
}

/// Whether these brackets hold the arguments of a macro.
fn is_call(brackets: &Cursor) -> bool {
    let is_negation = ["if", "while", "return", "match"].iter().any(|word| brackets.reads(-2, word));
    brackets.shifted(-2).is_some_and(|name| name.name().is_some() && name.is_call()) && !is_negation
}

/// Whether these brackets hold the rules of a macro.
fn is_rules(brackets: &Cursor) -> bool {
    brackets.reads(-3, "macro_rules !") || brackets.reads(-4, "macro_rules ! $")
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
        evaluate(source, &krate).unwrap().split_whitespace().join(" ")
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
            (
                "m! { if #[cfg(built)] { a } #[cfg(test)] $b c; }",
                "m! { if #[cfg(all())] { a } #[cfg(any())] $b c; }",
            ),
            (
                "m! { #[cfg(all(built, test, $a))] #[cfg(not($a))] b }",
                "m! { #[cfg(all(all(), any(), $a))] #[cfg(not($a))] b }",
            ),
            (
                "macro_rules! m { () => { #[cfg(test)] mod $a { $b } #[test] fn c() {} $(#[test] fn $d() {})* } }",
                "macro_rules! m { () => { $(#[test] fn $d() {})* } }",
            ),
            (
                "m! { #[cfg(test)] if a {} else {} #[test] fn b() {} }",
                "m! { #[cfg(any())] if a {} else {} #[test] fn b() {} }",
            ),
        ] {
            assert_eq!(settled(source), left);
        }
    }
}
