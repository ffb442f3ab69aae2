//! Mends a crate's paths for the one file, in which each library is a module at the top.

use crate::syntax::scopes::Scopes;
use crate::syntax::{self, BEFORE_PATHS, Cursor, find_attribute, span};
use crate::syntax::{Span, edit::Edits};
use anyhow::{Result, bail};
use std::collections::{BTreeMap, BTreeSet};
use syn::{File, Item, ItemExternCrate, ItemMacro};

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

/// The macros of `std` that a library may well have its own of.
const STANDARD_MACROS: &str = "assert assert_eq assert_ne dbg debug_assert debug_assert_eq debug_assert_ne eprint \
    eprintln format matches panic print println todo unimplemented unreachable vec write writeln";

/// A library that has become a module.
pub struct Library {
    pub module: String,
    /// The names of its `#[macro_export]` macros.
    macros: Vec<String>,
    /// The names of its public modules, however deep.
    inner_modules: Vec<String>,
}

/// Where one crate ends up.
pub struct Move<'a> {
    /// What it becomes, unless it is the program.
    pub own: Option<&'a Library>,
    /// The libraries that it uses, by its names for them.
    pub libraries: BTreeMap<String, &'a Library>,
}

impl Library {
    /// The library with that `source`, whose `module` is yet to be made unique.
    pub fn new(module: String, source: &str) -> Result<Library> {
        let file = syntax::parse(source)?;
        let public_module = |item: &Item| match item {
            Item::Mod(item) if matches!(item.vis, syn::Visibility::Public(_)) => Some(item.ident.to_string()),
            _ => None,
        };
        let inner_modules = syntax::items(&file).into_iter().filter_map(public_module).collect();
        Ok(Library {
            module,
            macros: exports(&file).map(|(name, _)| name.to_string()).collect(),
            inner_modules,
        })
    }

    fn exports_macro(&self, name: &str) -> bool {
        self.macros.iter().any(|own| own == name)
    }

    pub fn has_module(&self, name: &str) -> bool {
        self.inner_modules.iter().any(|inner| inner == name)
    }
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

/// What a crate's `extern crate` items have told.
#[derive(Default)]
struct Externs<'a> {
    /// The libraries whose macros may be called with no path.
    with_macros: Vec<&'a Library>,
    /// Each other name for a crate that is not in the file, with its path from the top.
    aliases: BTreeMap<String, String>,
    /// `std` will do for that.
    has_alloc: bool,
}

impl<'a> Move<'a> {
    /// Fails if the meaning of a call is in doubt.
    pub fn apply(mut self, source: &str) -> Result<String> {
        let file = syntax::parse(source)?;
        let mut edits = Edits::new(source);
        let externs = self.take_extern_crates(&file, &mut edits);
        let reexports = self.rename_exports(&file, &mut edits);
        for attribute in &file.attrs {
            let is = |name: &str| attribute.path().is_ident(name);
            let is_comment = is("doc") && attribute.meta.require_list().is_err();
            let has_no_place = self.own.is_some() && CRATE_ATTRIBUTES.into_iter().any(is) && !is_comment;
            if has_no_place || (is("deny") || is("forbid")) && !self.libraries.is_empty() {
                edits.remove(span(attribute));
            }
        }

        let has_namesake =
            |name: &str| self.libraries.get(name).is_some_and(|library| library.has_module(name));
        let scopes = Scopes::of(&file, &has_namesake);
        let mut doubts = Vec::new();
        syntax::each_token(source, |cursor| {
            let Some(name) = cursor.name() else { return };
            let here = cursor.span(0, 0);
            if name == "crate" {
                let Some(Library { module, .. }) = self.own else { return };
                if cursor.precedes_colons() || cursor.reads(1, "as") {
                    edits.insert(here.end, format!("::{module}"));
                } else if is_own_visibility(cursor) {
                    // What was private to the library stays so, or a call might find it before another method.
                    let start = cursor.span(-(cursor.at as isize), 0).start;
                    edits.replace(start..here.end, format!("in crate::{module}"));
                }
            } else if name == "alloc"
                && externs.has_alloc
                && cursor.precedes_colons()
                && (opens_path(cursor) || is_rooted(cursor))
            {
                edits.replace(here, "std");
            } else if opens_path(cursor) && cursor.is_call() {
                match self.library_of_macro(&name, here.start, &scopes, &externs) {
                    Ok(Some(library)) => edits.insert(here.start, format!("crate::{}::", library.module)),
                    Ok(None) => {}
                    Err(doubt) => doubts.push(doubt),
                }
            } else if let Some((span, path)) = self.library_path(cursor, &name, &scopes, &externs) {
                edits.replace(span, path);
            }
        })?;
        if let Some(doubt) = doubts.first() {
            bail!("{doubt}");
        }
        Ok(edits.finish() + &reexports)
    }

    /// The library whose exported macro is meant by a call of that bare `name`, unless an import says so.
    /// Fails if that is in doubt.
    fn library_of_macro(
        &self,
        name: &str,
        at: usize,
        scopes: &Scopes,
        externs: &Externs<'a>,
    ) -> Result<Option<&'a Library>> {
        let own = self.own.filter(|own| own.exports_macro(name));
        let imported = externs.with_macros.iter().copied().find(|library| library.exports_macro(name));
        if own.is_none() && imported.is_none() {
            return Ok(None);
        }
        let is_exported = |item: &ItemMacro| find_attribute(&item.attrs, "macro_export").is_some();
        let mut namesakes =
            scopes.macros.iter().filter(|other| other.item.ident.as_ref().is_some_and(|own| own == name));

        // In a macro's rules, a name means what it does where that macro is called.
        if let Some(caller) =
            scopes.macros.iter().map(|other| other.item).find(|item| span(item).contains(&at))
        {
            let export = find_attribute(&caller.attrs, "macro_export");
            let has_local_inner_macros = export.is_some_and(|export| export.meta.require_list().is_ok());
            if has_local_inner_macros && own.is_some() {
                return Ok(own);
            }
            if !STANDARD_MACROS.split(' ').any(|standard| standard == name) {
                let may_be_private_one = namesakes.any(|other| !is_exported(other.item));
                return Ok(if may_be_private_one { None } else { own.or(imported) });
            }
            if own.is_some() {
                let Some(caller) = &caller.ident else { return Ok(None) };
                bail!("{caller}! calls {name}!; say whose, with $crate::{name}! or std::{name}!");
            }
        }
        // Elsewhere it means the latest definition that is in scope.
        Ok(match namesakes.rfind(|other| other.scope.contains(&at)) {
            Some(latest) if is_exported(latest.item) => own,
            None if !scopes.at(at).names.contains(name) => imported,
            _ => None,
        })
    }

    /// The new path for the name at `cursor`, if that is a crate's and needs one.
    fn library_path(
        &self,
        cursor: Cursor,
        name: &str,
        scopes: &Scopes,
        externs: &Externs,
    ) -> Option<(Span, String)> {
        let module = self.libraries.get(name).map(|library| &library.module).or(externs.aliases.get(name))?;
        let is_imported = cursor.reads(-1, "use") || is_rooted(cursor) && cursor.reads(-3, "use");
        if !cursor.precedes_colons() && !is_imported {
            return None;
        }
        let is_imported_whole = is_imported && cursor.reads(1, ";");
        let alias = if is_imported_whole && name != module { format!(" as {name}") } else { String::new() };
        let path = format!("crate::{module}{alias}");
        if is_rooted(cursor) {
            return Some((cursor.span(-2, 0), path));
        }
        let here = cursor.span(0, 0);
        let scope = scopes.at(here.start);
        let is_beside_module = self.own.is_none() && scope.is_top && name == module;
        if opens_path(cursor) && !scope.names.contains(name) && !is_beside_module {
            Some((here, path))
        } else {
            None
        }
    }

    /// Replaces each `extern crate` of a library, and learns what all of them bring.
    fn take_extern_crates(&mut self, file: &File, edits: &mut Edits) -> Externs<'a> {
        let mut externs = Externs::default();
        for item in &file.items {
            match item {
                Item::ExternCrate(item) => self.take_extern_crate(item, &mut externs, edits),
                // At the top of the file, `use library;` would clash with the module.
                Item::Use(item) if self.own.is_none() => syntax::remove_imports(edits, item, &|import| {
                    import.path == [&*import.name] && self.libraries.contains_key(&import.name)
                }),
                _ => {}
            }
        }
        externs
    }

    fn take_extern_crate(&mut self, item: &ItemExternCrate, externs: &mut Externs<'a>, edits: &mut Edits) {
        let alias = item.rename.as_ref().map(|(_, alias)| alias);
        let name = alias.unwrap_or(&item.ident);
        let is_private = matches!(item.vis, syn::Visibility::Inherited);
        let macro_use = find_attribute(&item.attrs, "macro_use");
        let library = if item.ident == "self" {
            self.own
        } else {
            self.libraries.get(&item.ident.to_string()).copied()
        };

        if item.ident == "alloc" || item.ident == "std" && self.own.is_some() {
            externs.has_alloc |= item.ident == "alloc";
            self.keep_alias(item, externs);
            if is_private && alias.is_none() {
                edits.remove_code(span(item));
            } else {
                // The library's macros may say `$crate::alloc`.
                edits.replace(span(item), format!("pub use ::std as {name};"));
            }
        } else if let Some(library) = library {
            self.libraries.insert(name.to_string(), library);
            if macro_use.is_some() {
                externs.with_macros.push(library);
            }
            if self.own.is_none() && *name == library.module {
                edits.remove_code(span(item));
            } else {
                // Its name is an item too, to which a path such as `crate::name` may lead.
                let visibility = if is_private { "" } else { "pub(crate) " };
                edits.replace(span(item), format!("{visibility}use crate::{} as {name};", library.module));
            }
        } else if self.own.is_some() {
            // Only at the very top does a name reach every module, or `#[macro_use]` work.
            self.keep_alias(item, externs);
            if let Some(attribute) = macro_use
                && item.ident == "core"
            {
                edits.remove(span(attribute));
            }
        }
    }

    /// Notes the other name, if the item gives one to a crate that is not in the file.
    fn keep_alias(&self, item: &ItemExternCrate, externs: &mut Externs) {
        if let Some((_, alias)) = &item.rename {
            let path = self.own.map_or(alias.to_string(), |own| format!("{}::{alias}", own.module));
            externs.aliases.insert(alias.to_string(), path);
        }
    }

    /// An exported macro lands at the top of the file, where its name may be taken. So it gets the
    /// library's as a prefix, and the lines returned give it its own again in the library's module.
    fn rename_exports(&self, file: &File, edits: &mut Edits) -> String {
        let Some(Library { module, .. }) = self.own else { return String::new() };
        let mut reexports = BTreeSet::new();
        for (name, item) in exports(file) {
            if let Some(attribute) = find_attribute(&item.attrs, "macro_export") {
                edits.replace(span(attribute), "#[macro_export]");
            }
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

/// Whether the name at `cursor` is the first of its path, and neither a member nor a macro's variable.
fn opens_path(cursor: Cursor) -> bool {
    let is_variable = cursor.reads(-1, "$");
    !(cursor.follows_colons() || cursor.is_branch() || cursor.is_member() || is_variable)
}

/// Whether the name at `cursor` follows a `::` that opens a path, as in `::std::mem`.
fn is_rooted(cursor: Cursor) -> bool {
    let Some(before) = cursor.shifted(-3) else { return cursor.follows_colons() };
    let is_arrow = before.reads(-1, "-") || before.reads(-1, "=");
    let closes_generics = before.reads(0, ">") && !is_arrow;
    let is_segment = before.name().is_some_and(|name| !BEFORE_PATHS.contains(&&*name));
    cursor.follows_colons() && !closes_generics && !is_segment
}

/// Whether the `crate` at `cursor` is that of a `pub(crate)`, and means the library. In an exported
/// macro, it means the caller's crate.
fn is_own_visibility(cursor: Cursor) -> bool {
    cursor.parent.is_some_and(|brackets| brackets.reads(-1, "pub"))
        && !cursor.reads(-1, "$")
        && cursor.exporter().is_none()
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;

    /// The source as the program, or as the library `own`, when it uses `lib`, also known as `alias`.
    fn moved(source: &str, is_library: bool) -> String {
        let own = Library::new("own".into(), source).unwrap();
        let lib = Library::new("lib".into(), "#[macro_export] macro_rules! m {}").unwrap();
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
                "use crate::lib as x; fn f() { crate::lib::m!(crate::lib::a, m != b, c::m!()) }",
            ),
            ("#[macro_use] extern crate lib; macro_rules! m {} m!();", "macro_rules! m {} m!();"),
            (
                "#[macro_use] extern crate lib; mod a { macro_rules! m {} m!(); } mod b { use c::m; m!(); } m!();",
                "mod a { macro_rules! m {} m!(); } mod b { use c::m; m!(); } crate::lib::m!();",
            ),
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
                "use crate::own as me; use crate::own::a; use crate::own as b;",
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
