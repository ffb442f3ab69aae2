//! Removes the imports that rustc finds unused. `tree_shake` keeps any that may be a trait, as it knows no types.

use super::tree_shake;
use crate::rustc::{self, Rustc};
use crate::syntax::{self, edit::Edits};
use anyhow::Result;
use syn::Item;

/// The source without them, and without what only they kept. Fails if it does not compile as it is.
pub fn remove(source: &str, compiler: &Rustc) -> Result<String> {
    let report = compiler.check(source, &["unused_imports"])?.report;
    rustc::refuse_errors(&report, source)?;
    // rustc has not seen what the judge's side of a `cfg` uses.
    let mut is_conditional = false;
    syntax::each_token(source, |cursor| {
        let is_open = cursor.name().is_some_and(|name| !["all", "any", "not"].contains(&&*name));
        is_conditional |= is_open && cursor.around().any(|brackets| brackets.reads(-1, "cfg"));
    })?;
    if is_conditional || report.is_empty() {
        return Ok(source.into());
    }

    let is_unused = |import: &syntax::Import| {
        // For a glob that brings traits, rustc points at the path before the star.
        let at = match source[..import.span.start].strip_suffix("::") {
            Some(path) if import.name == "*" => path.len() - 1,
            _ => import.span.start,
        };
        report.iter().flat_map(|diagnostic| &diagnostic.spans).any(|span| span.contains(&at))
    };
    let file = syntax::parse(source)?;
    let mut edits = Edits::new(source);
    for item in syntax::items(&file) {
        if let Item::Use(item) = item {
            syntax::remove_imports(&mut edits, item, &is_unused);
        }
    }
    tree_shake::shorten_file(edits.finish(), &compiler.harness)
}
