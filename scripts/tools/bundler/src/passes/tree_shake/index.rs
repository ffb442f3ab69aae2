//! Every piece of the crates that can stay or go by itself, and the names that each module has.

use crate::crates::Graph;
use crate::syntax::Span;
use crate::syntax::{self, find_attribute, refilled, span};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::{BTreeMap, HashMap};
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{Generics, ImplItem, Item, ItemUse, TraitItem, Visibility};

/// A node's place in the index.
pub type Id = usize;
pub type ItemPath = Vec<String>;

/// With a crate's index after it, this takes the place of `$crate`.
pub const DEFINING_CRATE: &str = "__crate_";

pub enum NodeKind {
    /// With `#[macro_use]`, its macros outlive it.
    Module {
        leaks_macros: bool,
    },
    /// A struct, an enum or a union.
    Type,
    /// With the paths in its definition.
    Alias(Vec<ItemPath>),
    Trait,
    /// A function, a constant or a static.
    Value,
    /// With the paths in its trait and its type.
    Impl {
        of_trait: Option<ItemPath>,
        head: Vec<ItemPath>,
    },
    /// A function or a constant in a trait or an `impl`.
    Member,
    /// One name, or a glob, whose name is `*`. With what it leads to among the crates at hand.
    Import {
        path: ItemPath,
        is_crate: bool,
        targets: Vec<Id>,
    },
    Macro {
        rules: TokenStream,
        is_conditional: bool,
    },
    /// A call of a macro, in the place of items or members.
    Call {
        path: ItemPath,
        arguments: TokenStream,
    },
    /// The place in a macro's rules where some nodes come from. Its parent is the macro.
    Cutout,
    /// Anything else. It stays whenever its trait, its `impl` or its crate does.
    Fixture,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Visible {
    Module,
    Crate,
    Everywhere,
}

/// Where a node stands.
#[derive(Clone, Copy)]
pub struct Location {
    pub krate: usize,
    /// The module around it. A crate's top is around itself.
    pub module: Id,
    /// The module, trait or `impl` around it.
    pub parent: Id,
    /// The call that it comes from, if it is not written out.
    pub call: Option<Id>,
}

pub struct Node {
    pub kind: NodeKind,
    pub name: String,
    pub location: Location,
    pub visible: Visible,
    pub span: Span,
    /// Its own tokens, without those of its members.
    pub code: TokenStream,
    /// What must stay with it, besides what its code names.
    pub needs: Vec<Id>,
}

pub struct Index<'a> {
    pub graph: &'a Graph,
    /// What is written out comes first, in the order of the text.
    pub nodes: Vec<Node>,
    /// Each crate's top module.
    pub tops: BTreeMap<usize, Id>,
    /// For each module, what each name stands for there.
    pub scopes: HashMap<Id, BTreeMap<String, Vec<Id>>>,
    /// Every macro, by its name.
    pub macros: HashMap<String, Vec<Id>>,
    /// For each macro, its cutouts by their bytes.
    pub cutouts: HashMap<Id, HashMap<Span, Id>>,
    /// For each node that comes from a cutout, that one.
    pub origins: HashMap<Id, Id>,
    /// The `use` items that are written out, each with its crate.
    pub uses: Vec<(usize, ItemUse)>,
}

impl<'a> Index<'a> {
    pub fn new(graph: &'a Graph) -> Index<'a> {
        Index {
            graph,
            nodes: Vec::new(),
            tops: BTreeMap::new(),
            scopes: HashMap::new(),
            macros: HashMap::new(),
            cutouts: HashMap::new(),
            origins: HashMap::new(),
            uses: Vec::new(),
        }
    }

    pub fn add_crate(&mut self, krate: usize, items: Vec<Item>) {
        let top = self.nodes.len();
        let location = Location { krate, module: top, parent: top, call: None };
        self.add(location, NodeKind::Module { leaks_macros: false }, 0..0, TokenStream::new());
        self.tops.insert(krate, top);
        items.into_iter().for_each(|item| self.add_item(location, item));
    }

    pub fn add_item(&mut self, location: Location, item: Item) {
        let code = item.to_token_stream();
        let span = span(&code);
        let (kind, name, visibility) = match item {
            Item::Struct(item) => (NodeKind::Type, item.ident, item.vis),
            Item::Enum(item) => (NodeKind::Type, item.ident, item.vis),
            Item::Union(item) => (NodeKind::Type, item.ident, item.vis),
            Item::Type(item) => {
                (NodeKind::Alias(paths_in(&item.generics, &item.ty, None)), item.ident, item.vis)
            }
            Item::Fn(item) => (NodeKind::Value, item.sig.ident, item.vis),
            Item::Const(item) => (NodeKind::Value, item.ident, item.vis),
            Item::Static(item) => (NodeKind::Value, item.ident, item.vis),
            Item::Mod(item) => {
                let kind =
                    NodeKind::Module { leaks_macros: find_attribute(&item.attrs, "macro_use").is_some() };
                let module = self.add(location, kind, span, TokenStream::new());
                self.declare(location.module, module, plain(&item.ident), &item.vis);
                let items = item.content.into_iter().flat_map(|(_, items)| items);
                return items
                    .for_each(|item| self.add_item(Location { module, parent: module, ..location }, item));
            }
            Item::Trait(mut item) => {
                let members = std::mem::take(&mut item.items);
                let parent = self.add(location, NodeKind::Trait, span, item.to_token_stream());
                self.declare(location.module, parent, plain(&item.ident), &item.vis);
                return members
                    .into_iter()
                    .for_each(|member| self.add_trait_member(Location { parent, ..location }, member));
            }
            Item::Impl(mut item) => {
                let members = std::mem::take(&mut item.items);
                let of_trait = item.trait_.as_ref().map(|(_, path, _)| path);
                let kind = NodeKind::Impl {
                    of_trait: of_trait.map(segments),
                    head: paths_in(&item.generics, &item.self_ty, of_trait),
                };
                let parent = self.add(location, kind, span, item.to_token_stream());
                return members
                    .into_iter()
                    .for_each(|member| self.add_impl_member(Location { parent, ..location }, member));
            }
            Item::Use(item) => return self.add_use(location, item),
            Item::ExternCrate(item) => {
                let kind =
                    NodeKind::Import { path: vec![plain(&item.ident)], is_crate: true, targets: Vec::new() };
                (kind, item.rename.map_or(item.ident, |(_, name)| name), item.vis)
            }
            Item::Macro(item) => return self.add_macro(location, item, span, code),
            _ => {
                self.add(location, NodeKind::Fixture, span, code);
                return;
            }
        };
        let code = if matches!(kind, NodeKind::Import { .. }) { TokenStream::new() } else { code };
        let id = self.add(location, kind, span, code);
        self.declare(location.module, id, plain(&name), &visibility);
    }

    pub fn add_trait_member(&mut self, location: Location, member: TraitItem) {
        match &member {
            TraitItem::Fn(method) => self.add_member(location, Some(&method.sig.ident), &member),
            TraitItem::Const(constant) => self.add_member(location, Some(&constant.ident), &member),
            TraitItem::Macro(call) => self.add_call(location, &call.mac, span(call), call.to_token_stream()),
            _ => self.add_member(location, None, &member),
        }
    }

    pub fn add_impl_member(&mut self, location: Location, member: ImplItem) {
        match &member {
            ImplItem::Fn(method) => self.add_member(location, Some(&method.sig.ident), &member),
            ImplItem::Const(constant) => self.add_member(location, Some(&constant.ident), &member),
            ImplItem::Macro(call) => self.add_call(location, &call.mac, span(call), call.to_token_stream()),
            _ => self.add_member(location, None, &member),
        }
    }

    fn add_member(&mut self, location: Location, name: Option<&Ident>, member: &dyn ToTokens) {
        let code = member.to_token_stream();
        let id = self.add(location, name.map_or(NodeKind::Fixture, |_| NodeKind::Member), span(&code), code);
        self.nodes[id].name = name.map(plain).unwrap_or_default();
    }

    fn add_use(&mut self, location: Location, item: ItemUse) {
        for import in syntax::imports(&item) {
            let unraw = |name: &String| name.trim_start_matches("r#").to_string();
            let path = import.path.iter().filter(|&segment| segment != "*").map(unraw).collect();
            let id = self.add(
                location,
                NodeKind::Import { path, is_crate: false, targets: Vec::new() },
                import.span,
                TokenStream::new(),
            );
            self.declare(location.module, id, unraw(&import.name), &item.vis);
        }
        if location.call.is_none() {
            self.uses.push((location.krate, item));
        }
    }

    fn add_macro(&mut self, location: Location, item: syn::ItemMacro, span: Span, code: TokenStream) {
        let Some(name) = item.ident.as_ref().map(plain) else {
            return self.add_call(location, &item.mac, span, code);
        };
        let rules = with_crate_named(item.mac.tokens, location.krate);
        let is_conditional = find_attribute(&item.attrs, "cfg").is_some();
        let id = self.add(location, NodeKind::Macro { rules, is_conditional }, span, TokenStream::new());
        self.macros.entry(name.clone()).or_default().push(id);
        match find_attribute(&item.attrs, "macro_export") {
            Some(_) => {
                self.declare(self.tops[&location.krate], id, name, &Visibility::Public(Default::default()))
            }
            None => self.declare(location.module, id, name, &Visibility::Inherited),
        }
    }

    fn add_call(&mut self, location: Location, call: &syn::Macro, span: Span, code: TokenStream) {
        let path = segments(&call.path);
        if path.last().is_none_or(|name| name != "thread_local") {
            self.add(location, NodeKind::Call { path, arguments: call.tokens.clone() }, span, code);
            return;
        }
        let id = self.add(location, NodeKind::Value, span, code);
        let words: Vec<_> = call.tokens.clone().into_iter().map(|token| token.to_string()).collect();
        for pair in words.windows(2).filter(|pair| pair[0] == "static") {
            self.declare(location.module, id, pair[1].clone(), &Visibility::Public(Default::default()));
        }
    }

    pub fn add(&mut self, location: Location, kind: NodeKind, span: Span, code: TokenStream) -> Id {
        let id = self.nodes.len();
        let needs = [location.parent].into_iter().chain(location.call).collect();
        self.nodes.push(Node {
            kind,
            name: String::new(),
            location,
            visible: Visible::Module,
            span,
            code,
            needs,
        });
        id
    }

    fn declare(&mut self, module: Id, id: Id, name: String, visibility: &Visibility) {
        self.scopes.entry(module).or_default().entry(name.clone()).or_default().push(id);
        self.nodes[id].name = name;
        self.nodes[id].visible = match visibility {
            Visibility::Inherited => Visible::Module,
            Visibility::Restricted(_) => Visible::Crate,
            Visibility::Public(_) => Visible::Everywhere,
        };
    }
}

pub fn plain(name: &Ident) -> String {
    name.unraw().to_string()
}

fn segments(path: &syn::Path) -> ItemPath {
    path.segments.iter().map(|segment| plain(&segment.ident)).collect()
}

/// The paths that a type and a trait are written with, but for generic parameters and projections.
fn paths_in(generics: &Generics, of_type: &syn::Type, of_trait: Option<&syn::Path>) -> Vec<ItemPath> {
    struct Paths(Vec<ItemPath>);
    impl Visit<'_> for Paths {
        fn visit_type_path(&mut self, node: &syn::TypePath) {
            if node.qself.is_none() {
                self.visit_path(&node.path);
            }
        }

        fn visit_path(&mut self, path: &syn::Path) {
            self.0.push(segments(path));
            visit::visit_path(self, path);
        }
    }
    let mut paths = Paths(Vec::new());
    paths.visit_type(of_type);
    if let Some(path) = of_trait {
        paths.visit_path(path);
    }
    paths.0.retain(|path| !generics.type_params().any(|parameter| plain(&parameter.ident) == path[0]));
    paths.0
}

fn with_crate_named(tokens: TokenStream, krate: usize) -> TokenStream {
    let mut named: Vec<TokenTree> = Vec::new();
    for token in tokens {
        let follows_dollar = named.last().and_then(syntax::as_mark) == Some('$');
        let token = match token {
            TokenTree::Ident(name) if follows_dollar && name == "crate" => {
                named.pop();
                Ident::new(&format!("{DEFINING_CRATE}{krate}"), name.span()).into()
            }
            TokenTree::Group(group) => refilled(&group, with_crate_named(group.stream(), krate)),
            other => other,
        };
        named.push(token);
    }
    named.into_iter().collect()
}
