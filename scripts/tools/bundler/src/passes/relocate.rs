//! Mends a crate's paths for the one file, in which each library is a module at the top.

use crate::syntax::{self, BEFORE_PATHS, Place, find_attribute, span};
use crate::syntax::{Span, edit::Edits};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use syn::{File, Item, ItemMacro};

/// What only a whole crate may say of itself, and the lint levels that would now reach other crates.
const CRATE_ATTRIBUTES: [&str; 9] = [
    "no_std",
    "crate_name",
    "crate_type",
    "recursion_limit",
    "type_length_limit",
    "warn",
    "deny",
    "forbid",
    "doc",
];

/// A library that has become a module.
pub struct Library {
    pub module: String,
    /// The names of its `#[macro_export]` macros.
    pub macros: Vec<String>,
}

/// Where one crate ends up.
pub struct Move<'a> {
    /// What it becomes, unless it is the program.
    pub own: Option<&'a Library>,
    /// The libraries that it uses, by its names for them.
    pub libraries: BTreeMap<String, &'a Library>,
}

/// The names of the macros that a library exports.
pub fn exported_macros(source: &str) -> Result<Vec<String>> {
    Ok(exports(&syntax::parse(source)?).map(|(name, _)| name.to_string()).collect())
}

/// The names of the modules and types that stand in `items` or are imported there. Each of them
/// hides a crate of the same name.
pub fn local_names(items: &[Item]) -> BTreeSet<String> {
    let names = |item: &Item| match item {
        Item::Mod(module) => vec![module.ident.to_string()],
        Item::Use(item) => {
            // `use name::name;` brings in a function, or it would be ambiguous.
            let imports = syntax::imports(item).into_iter();
            imports
                .filter(|import| import.path.first() != Some(&import.name))
                .map(|import| import.name)
                .collect()
        }
        _ => Vec::new(),
    };
    items.iter().flat_map(names).collect()
}

/// The macros that a library exports, each with its name.
pub fn exports(file: &File) -> impl Iterator<Item = (&syn::Ident, &ItemMacro)> {
    syntax::items(file).into_iter().filter_map(|item| match item {
        Item::Macro(item) if find_attribute(&item.attrs, "macro_export").is_some() => {
            Some((item.ident.as_ref()?, item))
        }
        _ => None,
    })
}

impl Move<'_> {
    pub fn apply(mut self, source: &str) -> Result<String> {
        let (file, mut edits) = (syntax::parse(source)?, Edits::new(source));
        // The macros that are called with no path, and the libraries that they come from.
        let mut macro_homes: Vec<_> = self.own.into_iter().collect();
        let has_alloc = self.take_extern_crates(&file, &mut macro_homes, &mut edits);
        let reexports = self.rename_exports(&file, &mut edits);
        for attribute in &file.attrs {
            let is = |name: &str| attribute.path().is_ident(name);
            let is_comment = is("doc") && attribute.meta.require_list().is_err();
            let has_no_place = self.own.is_some() && CRATE_ATTRIBUTES.into_iter().any(is) && !is_comment;
            if has_no_place || (is("deny") || is("forbid")) && !self.libraries.is_empty() {
                edits.remove(span(attribute));
            }
        }

        // Each module or macro, the innermost last, with the names that hide crates there.
        let mut scopes = vec![(0..source.len(), local_names(&file.items))];
        for item in syntax::items(&file) {
            match item {
                Item::Mod(module) => {
                    scopes.extend(module.content.iter().map(|(_, items)| (span(item), local_names(items))))
                }
                Item::Macro(_) => scopes.push((span(item), BTreeSet::new())),
                _ => {}
            }
        }
        let own_macros: Vec<_> = syntax::items(&file).into_iter().filter_map(private_macro).collect();

        syntax::each_token(source, |place| {
            let Some(name) = place.name() else { return };
            let here = place.span(0, 0);
            if name == "crate" {
                let Some(Library { module, .. }) = self.own else { return };
                if place.precedes_colons() || place.reads(1, "as") {
                    edits.insert(here.end, format!("::{module}"));
                } else if is_own_visibility(place) {
                    // What was private to the library stays so, or a call might find it before another method.
                    let start = place.span(-(place.at as isize), 0).start;
                    edits.replace(start..here.end, format!("in crate::{module}"));
                }
            } else if name == "alloc"
                && has_alloc
                && place.precedes_colons()
                && (opens_path(place) || is_rooted(place))
            {
                edits.replace(here, "std");
            } else if opens_path(place) && place.is_call() && !own_macros.contains(&name) {
                let home = macro_homes.iter().find(|home| home.macros.contains(&name));
                home.iter().for_each(|home| edits.insert(here.start, format!("crate::{}::", home.module)));
            } else if let Some((span, path)) = self.library_path(place, &name, &scopes) {
                edits.replace(span, path);
            }
        })?;
        Ok(edits.finish() + &reexports)
    }

    /// The new path for the name at `place`, if that is a library's and needs one.
    fn library_path(
        &self,
        place: Place,
        name: &str,
        scopes: &[(Span, BTreeSet<String>)],
    ) -> Option<(Span, String)> {
        let module = &self.libraries.get(name)?.module;
        let is_imported = place.reads(-1, "use") || is_rooted(place) && place.reads(-3, "use");
        if !place.precedes_colons() && !is_imported {
            return None;
        }
        let is_imported_whole = is_imported && place.reads(1, ";");
        let alias = if is_imported_whole && name != module { format!(" as {name}") } else { String::new() };
        let path = format!("crate::{module}{alias}");
        if is_rooted(place) {
            return Some((place.span(-2, 0), path));
        }
        let here = place.span(0, 0);
        let (depth, (_, hiding)) =
            scopes.iter().enumerate().rfind(|(_, (span, _))| span.contains(&here.start))?;
        let is_beside_module = self.own.is_none() && depth == 0 && name == module;
        (opens_path(place) && !hiding.contains(name) && !is_beside_module).then_some((here, path))
    }

    /// Removes each `extern crate` of a library, and learns its alias and whether it brings macros.
    /// Returns whether there was one of `alloc`, for which `std` will do.
    fn take_extern_crates<'b>(
        &mut self,
        file: &File,
        macro_homes: &mut Vec<&'b Library>,
        edits: &mut Edits,
    ) -> bool
    where
        Self: 'b,
    {
        let mut has_alloc = false;
        for item in &file.items {
            match item {
                Item::ExternCrate(item)
                    if item.ident == "alloc" || item.ident == "std" && self.own.is_some() =>
                {
                    has_alloc |= item.ident == "alloc";
                    let name = item.rename.as_ref().map_or(&item.ident, |(_, alias)| alias);
                    // The library's macros may say `$crate::alloc`.
                    match &item.vis {
                        syn::Visibility::Inherited if item.rename.is_none() => edits.remove_code(span(item)),
                        _ => edits.replace(span(item), format!("pub use ::std as {name};")),
                    }
                }
                Item::ExternCrate(item) => {
                    let named = self.libraries.get(&item.ident.to_string()).copied();
                    let Some(library) = named.or(self.own.filter(|_| item.ident == "self")) else { continue };
                    self.libraries.extend(item.rename.iter().map(|(_, alias)| (alias.to_string(), library)));
                    macro_homes.extend(find_attribute(&item.attrs, "macro_use").map(|_| library));
                    edits.remove_code(span(item));
                }
                // At the top of the file, `use library;` would clash with the module.
                Item::Use(item) if self.own.is_none() => syntax::remove_imports(edits, item, &|import| {
                    import.path == [&*import.name] && self.libraries.contains_key(&import.name)
                }),
                _ => {}
            }
        }
        has_alloc
    }

    /// An exported macro lands at the top of the file, where its name may be taken. So it gets the
    /// library's as a prefix, and the lines returned give it its own again in the library's module.
    fn rename_exports(&self, file: &File, edits: &mut Edits) -> String {
        let Some(Library { module, .. }) = self.own else { return String::new() };
        let mut reexports = BTreeSet::new();
        for (name, item) in exports(file) {
            find_attribute(&item.attrs, "macro_export")
                .into_iter()
                .for_each(|attribute| edits.replace(span(attribute), "#[macro_export]"));
            edits.insert(span(name).start, format!("{module}_"));
            reexports.insert(format!("pub use crate::{module}_{name} as {name};\n"));
        }
        if reexports.is_empty() {
            String::new()
        } else {
            reexports.into_iter().fold("\n".into(), |lines, line| lines + &line)
        }
    }
}

/// The name of a macro that is defined here and not exported.
fn private_macro(item: &Item) -> Option<String> {
    let Item::Macro(item) = item else { return None };
    item.ident
        .as_ref()
        .filter(|_| find_attribute(&item.attrs, "macro_export").is_none())
        .map(ToString::to_string)
}

/// Whether the name at `place` is the first of its path, and neither a member nor a macro's variable.
fn opens_path(place: Place) -> bool {
    let is_variable = place.reads(-1, "$");
    !(place.follows_colons() || place.is_branch() || place.is_member() || is_variable)
}

/// Whether the name at `place` follows a `::` that opens a path, as in `::std::mem`.
fn is_rooted(place: Place) -> bool {
    let Some(before) = place.shifted(-3) else { return place.follows_colons() };
    let is_arrow = before.reads(-1, "-") || before.reads(-1, "=");
    let closes_generics = before.reads(0, ">") && !is_arrow;
    let is_segment = before.name().is_some_and(|name| !BEFORE_PATHS.contains(&&*name));
    place.follows_colons() && !closes_generics && !is_segment
}

/// Whether the `crate` at `place` is that of a `pub(crate)`, and means the library. In an exported
/// macro, it means the caller's crate.
fn is_own_visibility(place: Place) -> bool {
    let is_exported = |rules: &Place| {
        let attributes = (2..)
            .map(|count| -2 * count)
            .map_while(|offset| rules.group(offset).filter(|_| rules.reads(offset - 1, "#")));
        rules.reads(-3, "macro_rules !")
            && attributes.into_iter().any(|attribute| attribute.to_string().contains("macro_export"))
    };
    place.parent.is_some_and(|brackets| brackets.reads(-1, "pub"))
        && !place.reads(-1, "$")
        && !place.around().any(is_exported)
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;

    /// The source as the program, or as the library `own`, when it uses `lib`, also known as `alias`.
    fn moved(source: &str, is_library: bool) -> String {
        let own = Library { module: "own".into(), macros: exported_macros(source).unwrap() };
        let lib = Library { module: "lib".into(), macros: vec!["m".into()] };
        let libraries = [("lib".into(), &lib), ("alias".into(), &lib)].into();
        let text = Move { own: is_library.then_some(&own), libraries }.apply(source).unwrap();
        text.split_whitespace().join(" ")
    }

    #[test]
    fn a_programs_paths_change_only_where_they_must() {
        for (source, expected) in [
            (
                "use lib::a; use lib; use lib::{self, b}; use crate::c;",
                "use lib::a; use lib::{ b}; use crate::c;",
            ),
            (
                "use alias::a; use ::lib::b; use lib as c;",
                "use crate::lib::a; use crate::lib::b; use lib as c;",
            ),
            (
                "mod a { use lib::b; use alias; use ::lib; }",
                "mod a { use crate::lib::b; use crate::lib as alias; use crate::lib; }",
            ),
            (
                "mod a { mod lib {} use lib::b; use ::lib::c; }",
                "mod a { mod lib {} use lib::b; use crate::lib::c; }",
            ),
            ("mod a { use b::lib; use lib::c; }", "mod a { use b::lib; use lib::c; }"),
            (
                "mod a { use b; fn f() { match c { _ => ::lib::d } } }",
                "mod a { use b; fn f() { match c { _ => crate::lib::d } } }",
            ),
            ("use other; use b::lib;", "use other; use b::lib;"),
            ("mod a { use lib::lib; }", "mod a { use crate::lib::lib; }"),
            (
                "mod a { use b::{lib::c, lib::d}; use {lib::e}; }",
                "mod a { use b::{lib::c, lib::d}; use {crate::lib::e}; }",
            ),
            (
                "fn f(alias: u8) -> ::lib::A { a.alias::<u8>(0..alias::B, <C>::alias::<u8>, d::alias::e, gen) }",
                "fn f(alias: u8) -> crate::lib::A { a.alias::<u8>(0..crate::lib::B, <C>::alias::<u8>, d::alias::e, gen) }",
            ),
            (
                "macro_rules! a { ($lib:ident) => { lib::b($lib::c) } }",
                "macro_rules! a { ($lib:ident) => { crate::lib::b($lib::c) } }",
            ),
            (
                "#[macro_use] extern crate lib as x; fn f() { m!(x::a, m != b, c::m!()) }",
                "fn f() { crate::lib::m!(crate::lib::a, m != b, c::m!()) }",
            ),
            ("#[macro_use] extern crate lib; macro_rules! m {} m!();", "macro_rules! m {} m!();"),
            (
                "extern crate lib; extern crate other; m!(); use alloc::a;",
                "extern crate other; m!(); use alloc::a;",
            ),
        ] {
            assert_eq!(moved(source, false), expected);
        }
    }

    #[test]
    fn a_librarys_paths_lead_into_its_module() {
        for (source, expected) in [
            (
                "pub(crate) use crate::a; use lib; use lib::b;",
                "pub(in crate::own) use crate::own::a; use crate::lib; use crate::lib::b;",
            ),
            (
                "macro_rules! private { () => {} } private!();",
                "macro_rules! private { () => {} } private!();",
            ),
            (
                "extern crate self as me; use me::a; use crate as b;",
                "use crate::own::a; use crate::own as b;",
            ),
            (
                "#![no_std] extern crate alloc; use alloc::{alloc::a}; fn f(alloc: ::alloc::A) {}",
                "use std::{alloc::a}; fn f(alloc: ::std::A) {}",
            ),
            (
                "#[macro_export(local_inner_macros)] macro_rules! a { ($gen:tt) => { a!($crate::b) } }",
                "#[macro_export] macro_rules! own_a { ($gen:tt) => { crate::own::a!($crate::own::b) } } pub use crate::own_a as a;",
            ),
        ] {
            assert_eq!(moved(source, true), expected);
        }
    }
}
