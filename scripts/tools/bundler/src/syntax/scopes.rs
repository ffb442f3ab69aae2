//! Where a name that a crate declares can be seen.

use super::{Span, find_attribute, imports, span};
use std::collections::BTreeSet;
use syn::visit::{self, Visit};
use syn::{Block, File, Item, ItemMacro, ItemMod, Stmt};

/// A module, a block or a macro.
#[derive(Clone)]
pub struct Scope {
    pub span: Span,
    /// Whether it is the crate's top, or a block there.
    pub is_top: bool,
    /// The modules that stand in it, and what it imports. Each hides a crate or a macro of that name.
    pub names: BTreeSet<String>,
}

/// A macro, and the bytes in which its bare name means it.
pub struct Definition<'a> {
    pub item: &'a ItemMacro,
    pub scope: Span,
}

pub struct Scopes<'a> {
    /// An inner one comes after those around it.
    scopes: Vec<Scope>,
    pub macros: Vec<Definition<'a>>,
    /// Where the scope of a macro that is defined now would end.
    macros_end: usize,
    /// Whether `use name::name` brings in a module, and so hides the crate.
    has_namesake: &'a dyn Fn(&str) -> bool,
}

impl<'a> Scopes<'a> {
    pub fn of(file: &'a File, has_namesake: &'a dyn Fn(&str) -> bool) -> Scopes<'a> {
        let mut all = Scopes { scopes: Vec::new(), macros: Vec::new(), macros_end: usize::MAX, has_namesake };
        all.open(Scope { span: 0..usize::MAX, is_top: true, names: BTreeSet::new() }, &file.items);
        all.visit_file(file);
        all
    }

    /// The innermost scope around that byte.
    pub fn at(&self, byte: usize) -> &Scope {
        self.scopes.iter().rfind(|scope| scope.span.contains(&byte)).unwrap_or(&self.scopes[0])
    }

    pub fn top(&self) -> &Scope {
        &self.scopes[0]
    }

    fn open(&mut self, mut scope: Scope, items: impl IntoIterator<Item = &'a Item>) {
        // An import does not see its own name.
        let mut blind = Vec::new();
        for item in items {
            match item {
                Item::Mod(module) => drop(scope.names.insert(module.ident.to_string())),
                Item::Use(item) => {
                    for import in imports(item) {
                        if import.path.first() != Some(&import.name) {
                            scope.names.insert(import.name);
                        } else if import.path.len() > 1 && (self.has_namesake)(&import.name) {
                            blind.push((span(item), import.name.clone()));
                            scope.names.insert(import.name);
                        }
                    }
                }
                _ => {}
            }
        }
        self.scopes.push(scope.clone());
        for (span, name) in blind {
            self.scopes.push(Scope { span, names: &scope.names - &[name].into(), ..scope });
        }
    }

    /// Visits what is in braces, whose macros reach no further than `end`.
    fn enclose(&mut self, end: usize, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.macros_end, end);
        visit(self);
        self.macros_end = outer;
    }
}

impl<'a> Visit<'a> for Scopes<'a> {
    fn visit_item_mod(&mut self, module: &'a ItemMod) {
        let Some((braces, items)) = &module.content else { return };
        let span = braces.span.join().byte_range();
        let end =
            if find_attribute(&module.attrs, "macro_use").is_some() { self.macros_end } else { span.end };
        self.open(Scope { span, is_top: false, names: BTreeSet::new() }, items);
        self.enclose(end, |all| visit::visit_item_mod(all, module));
    }

    fn visit_block(&mut self, block: &'a Block) {
        let span = block.brace_token.span.join().byte_range();
        let items =
            block.stmts.iter().filter_map(|line| if let Stmt::Item(item) = line { Some(item) } else { None });
        if items.clone().next().is_some() {
            self.open(Scope { span: span.clone(), ..self.at(span.start).clone() }, items);
        }
        self.enclose(span.end, |all| visit::visit_block(all, block));
    }

    fn visit_item_macro(&mut self, item: &'a ItemMacro) {
        // What is in its brackets may end up anywhere.
        self.scopes.push(Scope {
            span: item.mac.delimiter.span().join().byte_range(),
            is_top: false,
            names: BTreeSet::new(),
        });
        if item.ident.is_some() {
            self.macros.push(Definition { item, scope: span(item).start..self.macros_end });
        }
    }
}
