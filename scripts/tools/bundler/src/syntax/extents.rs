//! Where each piece of syntax that an attribute can apply to ends.

use super::span;
use std::collections::HashMap;
use syn::File;
use syn::visit::{self, Visit};

/// For each byte where something that can carry attributes starts, where the largest such thing ends.
#[derive(Default)]
pub struct Extents(pub HashMap<usize, usize>);

impl Extents {
    pub fn of(file: &File) -> Extents {
        let mut extents = Extents::default();
        extents.visit_file(file);
        extents
    }
}

macro_rules! record {
    ($($visit:ident: $node:ident),*) => {
        impl Visit<'_> for Extents {
            $(fn $visit(&mut self, node: &syn::$node) {
                let bytes = span(node);
                self.0.entry(bytes.start).or_insert(bytes.end);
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
