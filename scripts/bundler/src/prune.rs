//! Removes what nothing uses, as rustc reports it.

use crate::Result;
use crate::cfg;
use crate::edit::{Edits, Span};
use crate::syntax::{self, span};
use crate::tools::{Compiler, Diagnostic};
use itertools::Itertools;
use std::collections::BTreeSet;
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

/// `report` is the compiler's on `source`, and has no error. Neither has that on the result.
pub fn prune(mut source: String, mut report: Vec<Diagnostic>, compiler: &Compiler) -> Result<String> {
    // What rustc calls unused, and yet cannot do without, such as a struct that is named but never made.
    let mut needed = BTreeSet::new();
    loop {
        let (pruned, removed) = remove_unused(&source, &report, &needed)?;
        if removed.is_empty() {
            return Ok(source);
        }
        let (pruned, new_report) = remove_orphans(pruned, compiler)?;
        let errors = new_report.iter().filter(|diagnostic| diagnostic.is_error).collect_vec();
        if errors.is_empty() {
            (source, report) = (pruned, new_report);
            continue;
        }
        let words = errors
            .iter()
            .flat_map(|error| error.message.split(|c: char| !c.is_alphanumeric() && c != '_'))
            .collect_vec();
        let missed = removed.iter().filter(|name| words.contains(&name.as_str())).cloned().collect_vec();
        needed.extend(if missed.is_empty() { removed } else { missed });
    }
}

/// One round of removals, and the names that went.
fn remove_unused(
    source: &str,
    report: &[Diagnostic],
    needed: &BTreeSet<String>,
) -> Result<(String, Vec<String>)> {
    let (file, mut edits) = (syntax::parse(source)?, Edits::new(source));
    let mentions = syntax::names(source)?.into_iter().counts();
    let is_unmentioned = |name: &str| mentions.get(name) == Some(&1);
    // rustc has not seen what the judge's side of a `cfg` uses. That may use a trait without naming it.
    let unseen = cfg::conditional_names(source, &file)?;
    let may_go = |name: &str| !needed.contains(name) && !unseen.contains(name);
    let may_be_unseen_trait = |name: &str| !unseen.is_empty() && !name.starts_with(char::is_lowercase);
    let is_reported = |at: &Span| {
        report.iter().flat_map(|diagnostic| &diagnostic.spans).any(|span| span.contains(&at.start))
    };

    let mut removed = Vec::new();
    for item in syntax::items(&file) {
        if let Item::Use(item) = item {
            let is_doomed = |import: &syntax::Import| {
                is_reported(&import.span) && may_go(&import.name) && !may_be_unseen_trait(&import.name)
            };
            removed.extend(syntax::imports(item).into_iter().filter(is_doomed).map(|import| import.name));
            syntax::remove_imports(&mut edits, item, &is_doomed);
        }
        let pieces = pieces(item);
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
            if is_unused && may_go(&name) {
                edits.remove_code(span);
                removed.push(name);
            }
        }
    }
    Ok((edits.finish(), removed))
}

fn is_private_import(item: &Item) -> bool {
    matches!(item, Item::Use(item) if matches!(item.vis, Visibility::Inherited))
}

/// Removes the imports and the `impl`s of things that are gone. Also gives the report on the result.
fn remove_orphans(mut source: String, compiler: &Compiler) -> Result<(String, Vec<Diagnostic>)> {
    loop {
        let report = compiler.check(&source)?;
        let mended = without_orphans(&source, &syntax::parse(&source)?, &report);
        if mended == source {
            return Ok((source, report));
        }
        source = mended;
    }
}

fn without_orphans(source: &str, file: &File, report: &[Diagnostic]) -> String {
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
                if has_error(&head, &|code| ["E0405", "E0412", "E0425", "E0433"].contains(&code)) {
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
    edits.finish()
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
