//! Removes what nothing uses, as rustc reports it. It knows the types, so it finds what `reach` cannot.

use super::reach;
use crate::rustc::{self, Compiler, Diagnostic, UNUSED};
use crate::syntax::effects::{CALLED_BY_STD, Effects};
use crate::syntax::extents::Extents;
use crate::syntax::{self, span};
use crate::syntax::{Span, edit::Edits};
use anyhow::Result;
use itertools::Itertools;
use std::collections::{BTreeSet, HashSet};
use syn::{File, ImplItem, Item, TraitItem, Visibility};

/// rustc's codes for an import of nothing, and for a method that its trait lacks.
const UNRESOLVED_IMPORT: &str = "E0432";
const NOT_IN_TRAIT: [&str; 2] = ["E0407", "E0438"];

/// Something that can be removed whole.
struct Piece {
    name: String,
    /// Where rustc points when it is unused.
    name_span: Span,
    span: Span,
}

/// A source that compiles, and what the compiler says is never used in it.
pub struct Inspection {
    source: String,
    report: Vec<Diagnostic>,
    /// rustc takes whatever is `pub` at the top of a file for used, so that is hidden from it.
    hides_pub: bool,
}

impl Inspection {
    /// Fails with the source's first error.
    pub fn of(source: String, compiler: &Compiler) -> Result<Inspection> {
        let mut first = Inspection::new(source, true, compiler)?;
        if first.errors().next().is_some() && syntax::without_top_pub(&first.source)? != first.source {
            // A `pub use` in a module may need what it names to be `pub`.
            first = Inspection::new(first.source, false, compiler)?;
        }
        rustc::refuse_errors(&first.report, &first.source).map(|()| first)
    }

    fn new(source: String, hides_pub: bool, compiler: &Compiler) -> Result<Inspection> {
        let shown = if hides_pub { &syntax::without_top_pub(&source)? } else { &source };
        Ok(Inspection { report: compiler.check(shown, &UNUSED)?.report, source, hides_pub })
    }

    fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.report.iter().filter(|diagnostic| diagnostic.is_error)
    }

    pub fn lines(&self) -> usize {
        self.source.lines().count()
    }
}

/// The result compiles too.
pub fn prune(mut best: Inspection, compiler: &Compiler) -> Result<String> {
    // What rustc calls unused, and yet cannot do without, such as a struct that is named but never made.
    let mut needed = methods_in_macros(&best.source)?;
    loop {
        let (pruned, removed) = remove_unused(&best, &needed, false)?;
        if removed.is_empty() {
            return Ok(best.source);
        }
        let next = remove_orphans(pruned, best.hides_pub, compiler)?;
        if next.errors().next().is_none() {
            best = next;
            continue;
        }
        // A macro may implement a trait that has gone. Once its imports are gone, `reach` takes both away.
        let (bare, imports) = remove_unused(&best, &needed, true)?;
        if !imports.is_empty() {
            let reached = reach::shorten_file(bare, &compiler.harness)?;
            let other = Inspection::new(reached, best.hides_pub, compiler)?;
            if other.errors().next().is_none() {
                best = other;
                continue;
            }
        }
        let is_apart = |mark: char| !mark.is_alphanumeric() && mark != '_';
        let words = next.errors().flat_map(|error| error.message.split(is_apart)).collect_vec();
        let missed = removed.iter().filter(|name| words.contains(&name.as_str())).cloned().collect_vec();
        needed.extend(if missed.is_empty() { removed } else { missed });
    }
}

/// One round of removals, and the names that went.
fn remove_unused(
    Inspection { source, report, .. }: &Inspection,
    needed: &BTreeSet<String>,
    imports_only: bool,
) -> Result<(String, Vec<String>)> {
    let (file, mut edits) = (syntax::parse(source)?, Edits::new(source));
    let effects = Effects::in_source(source)?;
    let mentions = syntax::names(source)?.into_iter().counts();
    let is_unmentioned = |name: &str| mentions.get(name) == Some(&1);
    // rustc has not seen what the judge's side of a `cfg` uses. That may use a trait without naming it.
    let unseen = conditional_names(source, &file)?;
    let is_unseen = |name: &str| unseen.contains(name) || !unseen.is_empty() && CALLED_BY_STD.contains(&name);
    let may_go = |name: &str| !needed.contains(name) && !is_unseen(name);
    let may_be_unseen_trait = |name: &str| !unseen.is_empty() && !name.starts_with(char::is_lowercase);
    let is_reported = |at: &Span| {
        report.iter().flat_map(|diagnostic| &diagnostic.spans).any(|span| span.contains(&at.start))
    };

    let mut removed = Vec::new();
    for item in syntax::items(&file) {
        if let Item::Use(item) = item {
            let is_doomed = |import: &syntax::Import| {
                // For a glob that brings traits, rustc points at the path before the star.
                let path = source[..import.span.start].strip_suffix("::").filter(|_| import.name == "*");
                let at = path.map_or(import.span.clone(), |path| path.len() - 1..path.len());
                is_reported(&at) && may_go(&import.name) && !may_be_unseen_trait(&import.name)
            };
            removed.extend(syntax::imports(item).into_iter().filter(is_doomed).map(|import| import.name));
            syntax::remove_imports(&mut edits, item, &is_doomed);
        }
        let pieces = if imports_only { Vec::new() } else { pieces(item) };
        let has_unseen_member = pieces.iter().any(|piece| unseen.contains(&piece.name));
        for Piece { name, name_span, span } in pieces {
            // rustc never reports an exported macro, an empty module or an empty `impl`.
            let is_unused = match item {
                Item::Macro(_) => is_unmentioned(&name) || is_reported(&name_span),
                Item::Mod(module) => {
                    module.content.as_ref().is_some_and(|(_, items)| items.iter().all(is_private_import))
                }
                Item::Trait(_) if has_unseen_member => false,
                Item::Impl(block) if block.items.is_empty() => block.trait_.is_none(),
                _ => is_reported(&name_span),
            };
            if is_unused && may_go(&name) && !has_effect(&effects, item, &source[span.clone()]) {
                edits.remove_code(span);
                removed.push(name);
            }
        }
    }
    Ok((edits.finish(), removed))
}

/// Whether a `piece` of the item counts although it is never used. A macro's rules count only where it is called.
fn has_effect(effects: &Effects, item: &Item, piece: &str) -> bool {
    !matches!(item, Item::Macro(_)) && syntax::lex(piece).is_ok_and(|code| effects.are_in(code))
}

/// The names in code that only some judges compile, and in the macros that it calls.
/// `file` is `source`, parsed.
fn conditional_names(source: &str, file: &File) -> Result<HashSet<String>> {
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

/// The functions that macros define. A trait cannot lose one of those, as the macro would still implement it.
fn methods_in_macros(source: &str) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    syntax::each_token(source, |place| {
        if place.reads(-1, "fn") && place.around().any(|brackets| brackets.reads(-3, "macro_rules !")) {
            names.extend(place.name());
        }
    })?;
    Ok(names)
}

fn is_private_import(item: &Item) -> bool {
    matches!(item, Item::Use(item) if matches!(item.vis, Visibility::Inherited))
}

/// Removes the imports and the `impl`s of things that are gone.
fn remove_orphans(source: String, hides_pub: bool, compiler: &Compiler) -> Result<Inspection> {
    let mut source = without_orphans(&source, &compiler.resolve(&source)?)?;
    loop {
        let inspection = Inspection::new(source, hides_pub, compiler)?;
        source = without_orphans(&inspection.source, &inspection.report)?;
        if source == inspection.source {
            return Ok(inspection);
        }
    }
}

fn without_orphans(source: &str, report: &[Diagnostic]) -> Result<String> {
    if !report.iter().any(|diagnostic| diagnostic.is_error) {
        return Ok(source.into());
    }
    let (file, effects) = (&syntax::parse(source)?, Effects::in_source(source)?);
    let has_error = |within: &Span, is_kind: &dyn Fn(&str) -> bool| {
        let errors = report.iter().filter(|diagnostic| diagnostic.is_error && is_kind(&diagnostic.code));
        errors.flat_map(|error| &error.spans).any(|span| span.start < within.end && within.start < span.end)
    };
    let mut edits = Edits::new(source);
    for item in syntax::items(file) {
        match item {
            Item::Use(item) => syntax::remove_imports(&mut edits, item, &|import| {
                has_error(&import.span, &|code| code == UNRESOLVED_IMPORT)
            }),
            Item::Impl(block) => {
                let head = block.trait_.as_ref().map_or(span(&block.self_ty), |(_, path, _)| span(path)).start
                    ..span(&block.self_ty).end;
                // These are the codes for a name that cannot be found.
                if has_error(&head, &|code| ["E0405", "E0412", "E0425", "E0433"].contains(&code))
                    && !block.items.iter().any(|member| has_effect(&effects, item, &source[span(member)]))
                {
                    edits.remove_code(span(block));
                }
                for member in block
                    .items
                    .iter()
                    .map(span)
                    .filter(|member| has_error(member, &|code| NOT_IN_TRAIT.contains(&code)))
                {
                    edits.remove_code(member);
                }
            }
            _ => {}
        }
    }
    Ok(edits.finish())
}

/// The item itself and its members, as far as they can be removed.
fn pieces(item: &Item) -> Vec<Piece> {
    let piece =
        |name: &syn::Ident, span: Span| Piece { name: name.to_string(), name_span: syntax::span(name), span };
    let name = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Macro(syn::ItemMacro { ident: Some(name), .. }) => name,
        Item::Mod(item) => &item.ident,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Type(item) => &item.ident,
        Item::Union(item) => &item.ident,
        Item::Trait(definition) => {
            let members = definition.items.iter().filter_map(|member| match member {
                TraitItem::Fn(method) => Some(piece(&method.sig.ident, span(member))),
                TraitItem::Const(constant) => Some(piece(&constant.ident, span(member))),
                _ => None,
            });
            return members.chain([piece(&definition.ident, span(item))]).collect();
        }
        Item::Impl(block) if block.items.is_empty() => {
            return vec![Piece { name: "impl".into(), name_span: span(item), span: span(item) }];
        }
        Item::Impl(block) => {
            let members = block.items.iter().filter_map(|member| match member {
                ImplItem::Fn(method) => Some(piece(&method.sig.ident, span(member))),
                ImplItem::Const(constant) => Some(piece(&constant.ident, span(member))),
                _ => None,
            });
            return members.collect();
        }
        _ => return Vec::new(),
    };
    vec![piece(name, span(item))]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conditional_names_are_those_under_a_cfg_and_in_the_macros_called_there() {
        let source = "macro_rules! called { () => { inner } } macro_rules! other { () => { unrelated } }
            fn before() {} fn around() { first(); #[cfg(unix)] called!(argument); last(); } fn after() {}";
        let names_in = |source| conditional_names(source, &syntax::parse(source).unwrap()).unwrap();
        let names = names_in(source);
        assert_eq!(names.iter().sorted().join(" "), "argument called cfg inner unix");
        assert!(names_in("const A: bool = cfg!(unix);").is_empty());
    }
}
