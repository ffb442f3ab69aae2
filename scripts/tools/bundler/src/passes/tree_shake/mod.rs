//! Keeps only what the program can reach from `main`, with no help from the compiler.
//!
//! `index` cuts the crates into nodes, and `resolve` says which of them a path stands for. A node
//! stays if the code of one that stays names it. Some things are used without being named:
//!
//! - An `impl` stays if all the types and traits in its head do. So `Drop` and operators stay with their type.
//! - Types are unknown here, so a method stays if its name occurs in any code that stays.
//! - What has an effect by itself stays with its crate, as does a function that holds an `impl Drop`.
//! - A trait stays, with its imports, if it is in scope and one of its methods is named.
//! - A call of a macro stays if anything that it expands to does, or if `expand` cannot tell what that is.
//!   What stays of no call is cut out of the macro's rules, where `cutout` finds that safe.

mod cutout;
mod expand;
mod index;
mod resolve;
#[cfg(test)]
mod tests;

use self::index::{Id, Index, ItemPath, Node, NodeKind, plain};
use self::resolve::Resolution;
use crate::crates::{Crate, Graph};
use crate::plan::Texts;
use crate::syntax::edit::Edits;
use crate::syntax::effects::{CALLED_BY_STD, Effects};
use crate::syntax::{self, Cursor};
use anyhow::Result;
use cargo_metadata::Edition;
use itertools::Itertools;
use proc_macro2::{TokenStream, TokenTree};
use std::collections::{HashMap, HashSet};

/// Aliases are followed this deep.
const DEEPEST: usize = 16;

/// The texts without what cannot be reached. `harness` is what the judge adds to the program.
pub fn shorten(graph: &Graph, texts: &Texts, harness: &str) -> Result<Texts> {
    let mut index = Index::new(graph);
    for (&krate, text) in texts {
        index.add_crate(krate, syntax::parse(text)?.items);
    }
    index.complete();

    let mut walk = Walk::new(&index);
    walk.unread.push(index.tops[&0]);
    walk.read(index.tops[&0], syntax::lex(&format!("main {harness}"))?);
    walk.finish();

    let kept = texts.iter().filter(|(krate, _)| walk.stays[index.tops[krate]]);
    Ok(kept.map(|(&krate, text)| (krate, without_the_rest(&index, &walk.stays, krate, text))).collect())
}

/// The same for a file that the crates have been joined in.
pub fn shorten_file(source: String, harness: &str) -> Result<String> {
    let graph =
        Graph { crates: vec![Crate { edition: Edition::E2018, ..Crate::default() }], ..Graph::default() };
    Ok(shorten(&graph, &[(0, source)].into(), harness)?.into_values().collect())
}

fn without_the_rest(index: &Index, stays: &[bool], krate: usize, text: &str) -> String {
    let mut edits = Edits::new(text);
    let mut imports = HashSet::new();
    for (node, _) in
        index.nodes.iter().zip(stays).filter(|&(node, &stays)| node.location.krate == krate && !stays)
    {
        match node.kind {
            _ if node.location.call.is_some() || !stays[node.location.parent] => {}
            NodeKind::Import { is_crate: false, .. } => drop(imports.insert(node.span.start)),
            _ => edits.remove_code(node.span.clone()),
        }
    }
    for (_, item) in index.uses.iter().filter(|(other, _)| *other == krate) {
        syntax::remove_imports(&mut edits, item, &|import| imports.contains(&import.span.start));
    }
    edits.finish()
}

/// A name, and the module in which it counts, if not in all.
type Word = (String, Option<Id>);

/// Something that stays once its conditions hold.
struct Rule {
    /// Of each of these lists, one node must stay.
    nodes: Vec<Vec<Id>>,
    /// One of these must occur in code that stays, unless there are none.
    words: Vec<Word>,
    then: Resolution,
}

impl Rule {
    fn keeping(id: Id, nodes: Vec<Vec<Id>>, words: Vec<Word>) -> Rule {
        Rule { nodes, words, then: Resolution { targets: vec![id], ..Resolution::default() } }
    }
}

struct Walk<'a> {
    index: &'a Index<'a>,
    stays: Vec<bool>,
    /// The nodes that are to stay, and have not been looked at.
    unread: Vec<Id>,
    rules: Vec<Rule>,
    /// Every name in code that stays.
    words: HashSet<Word>,
    /// The paths that have been followed, each with the module where it stands.
    followed: HashSet<(Id, ItemPath)>,
    /// The macros whose rules have been read, each with the module that calls it.
    called: HashSet<(Id, Id)>,
    /// The modules whose traits have their rules.
    entered: HashSet<(Id, Option<Id>)>,
    /// The modules from which any name may be taken.
    opened: HashSet<Id>,
}

impl<'a> Walk<'a> {
    fn new(index: &'a Index) -> Walk<'a> {
        let mut rules = (0..index.nodes.len()).filter_map(|id| rule_for(index, id)).collect_vec();
        let rules_of = |node: &Node| match &node.kind {
            NodeKind::Macro { rules, .. } => Some((node.name.clone(), rules.clone())),
            _ => None,
        };
        let effects = Effects::of(&index.nodes.iter().filter_map(rules_of).collect_vec());
        for (id, node) in index.nodes.iter().enumerate().filter(|(_, node)| effects.are_in(node.code.clone()))
        {
            rules.push(Rule::keeping(id, vec![vec![index.tops[&node.location.krate]]], Vec::new()));
        }
        // What stays in a macro's rules comes of every call.
        for (&id, &cutout) in &index.origins {
            let location = index.nodes[id].location;
            let nodes =
                [cutout, location.parent].into_iter().chain(location.call).map(|id| vec![id]).collect();
            rules.push(Rule::keeping(id, nodes, Vec::new()));
        }
        let (unread, words, followed, called, entered, opened) = Default::default();
        Walk {
            index,
            stays: vec![false; index.nodes.len()],
            unread,
            rules,
            words,
            followed,
            called,
            entered,
            opened,
        }
    }

    fn finish(&mut self) {
        loop {
            while let Some(id) = self.unread.pop() {
                if !std::mem::replace(&mut self.stays[id], true) {
                    let node = &self.index.nodes[id];
                    self.unread.extend(&node.needs);
                    self.read(node.location.module, node.code.clone());
                }
            }
            let is_named = |word: &Word| self.words.contains(word) || CALLED_BY_STD.contains(&&*word.0);
            let holds = |rule: &mut Rule| {
                rule.nodes.iter().all(|choices| choices.iter().any(|&id| self.stays[id]))
                    && (rule.words.is_empty() || rule.words.iter().any(is_named))
            };
            let due = self.rules.extract_if(.., holds).collect_vec();
            if due.is_empty() {
                return;
            }
            due.into_iter().for_each(|rule| self.keep(rule.then));
        }
    }

    /// Keeps what code names. If that is a whole module, as in a function's own `use`, it is opened.
    fn keep(&mut self, found: Resolution) {
        for &id in &found.targets {
            if matches!(self.index.nodes[id].kind, NodeKind::Module { .. }) && self.opened.insert(id) {
                self.enter(id, None);
                for (name, then) in names_in(self.index, id) {
                    self.rules.push(Rule { nodes: Vec::new(), words: vec![(name, None)], then });
                }
            }
        }
        self.unread.extend(found.targets.into_iter().chain(found.trail));
    }

    /// Code may call the methods of any trait that is in scope in the module. That code is
    /// the `caller` module's, or else anyone's.
    fn enter(&mut self, module: Id, caller: Option<Id>) {
        if !self.entered.insert((module, caller)) {
            return;
        }
        let nodes = &self.index.nodes;
        for (name, found) in names_in(self.index, module) {
            let is_module = |&id: &Id| matches!(nodes[id].kind, NodeKind::Module { .. });
            let may_be_foreign_trait = found.is_foreign && !name.starts_with(char::is_lowercase);
            let is_glob_of_variants = name == "*" && !found.targets.iter().any(is_module);
            if may_be_foreign_trait || is_glob_of_variants || name == "_" {
                self.unread.extend(found.trail);
                continue;
            }
            let traits =
                found.targets.iter().filter(|&&id| matches!(nodes[id].kind, NodeKind::Trait)).collect_vec();
            let members =
                traits.iter().flat_map(|&&id| nodes.iter().filter(move |node| node.location.parent == id));
            let words = members.map(|member| (member.name.clone(), caller)).collect_vec();
            if !words.is_empty() {
                self.rules.push(Rule { nodes: Vec::new(), words, then: found });
            }
        }
    }

    /// Follows every path in `code`, which stands in `module`.
    fn read(&mut self, module: Id, code: TokenStream) {
        if code.is_empty() {
            return;
        }
        self.enter(module, Some(module));
        syntax::each_token_in(code, &mut |cursor| match cursor.get(0) {
            Some(TokenTree::Ident(name)) => {
                self.words.insert((plain(name), None));
                if !cursor.reads(-1, "fn") {
                    self.words.insert((plain(name), Some(module)));
                }
                if let Some(path) = path_ending_at(cursor) {
                    self.follow(module, path, cursor.reads(1, "!"));
                }
            }
            // A format string may name a constant.
            Some(TokenTree::Literal(literal)) if !cursor.reads(-2, "doc =") => {
                let text = literal.to_string();
                let fields = text.split('{').skip(1).filter_map(|rest| rest.split('}').next());
                for word in fields.flat_map(|field| field.split(|c: char| !c.is_alphanumeric() && c != '_')) {
                    self.follow(module, vec![word.into()], false);
                }
            }
            _ => {}
        });
    }

    fn follow(&mut self, module: Id, path: ItemPath, is_call: bool) {
        let mut key = path.clone();
        if is_call {
            key.push("!".into());
        }
        if !self.followed.insert((module, key)) {
            return;
        }
        let mut found = self.index.resolve(module, &path);
        found.targets.extend(self.index.macros_in_scope(module, &path));
        let is_macro = |id: &Id| matches!(self.index.nodes[*id].kind, NodeKind::Macro { .. });
        if is_call && !found.targets.iter().any(is_macro) {
            found.targets.extend(self.index.exported_macros(&path));
        }
        // The names in a macro's rules mean what they do where it is called.
        for &id in &found.targets {
            if let NodeKind::Macro { rules, .. } = &self.index.nodes[id].kind
                && self.called.insert((id, module))
            {
                self.unread.extend(self.index.cutouts.get(&id).into_iter().flat_map(HashMap::values));
                self.read(module, rules.clone());
            }
        }
        self.keep(found);
    }
}

/// The path whose last name is at `cursor`. The names of methods and fields are no paths.
fn path_ending_at(cursor: Cursor) -> Option<ItemPath> {
    let goes_on = cursor.precedes_colons()
        && (cursor.shifted(3).is_some_and(|next| next.name().is_some()) || cursor.is_braces(3));
    let is_keyword = ["self", "super", "crate"].iter().any(|word| cursor.reads(0, word))
        && !cursor.precedes_colons()
        && !cursor.is_branch();
    if goes_on || is_keyword || cursor.is_member() || cursor.reads(-1, "fn") {
        return None;
    }
    let mut path = Vec::new();
    let mut at = Some(cursor);
    while let Some(TokenTree::Ident(name)) = at.and_then(|at| at.get(0)) {
        path.insert(0, plain(name));
        at = at.and_then(|at| at.previous_segment());
    }
    // In `impl ::a::B`, a keyword stands before the path.
    path.retain(|name| !syntax::BEFORE_PATHS.contains(&&**name));
    Some(path)
}

/// Each name that can be used in the module, with its meaning.
fn names_in(index: &Index, module: Id) -> Vec<(String, Resolution)> {
    let mut names = Vec::new();
    for (source, globs) in index.sources(module) {
        for (name, ids) in index.scopes.get(&source).into_iter().flatten() {
            for &id in ids.iter().filter(|&&id| index.is_visible(id, module, &globs)) {
                let mut found = Resolution { trail: globs.clone(), ..Resolution::default() };
                index.add_meaning(id, &mut found);
                names.push((name.clone(), found));
            }
        }
    }
    names
}

/// When a node stays although no path leads to it.
fn rule_for(index: &Index, id: Id) -> Option<Rule> {
    let node = &index.nodes[id];
    let parent = node.location.parent;
    let top = vec![index.tops[&node.location.krate]];
    let head_stays = |head: &[ItemPath]| {
        [vec![top.clone()], types_in(index, node.location.module, head, DEEPEST)].concat()
    };
    let is_at_hand = |path: &ItemPath| {
        !types_in(index, node.location.module, std::slice::from_ref(path), DEEPEST).is_empty()
    };
    let (nodes, needs_naming) = match (&node.kind, &index.nodes[parent].kind) {
        (NodeKind::Impl { of_trait: Some(_), head }, _) => (head_stays(head), false),
        (NodeKind::Import { is_crate: true, .. }, _) => (vec![vec![parent]], false),
        (NodeKind::Member | NodeKind::Fixture, NodeKind::Impl { of_trait: None, head }) => {
            // A call may leave the type's arguments to be inferred, as `Graph::weighted()` does.
            (head_stays(&head[..head.len().min(1)]), true)
        }
        // Another crate calls the methods of its own traits, as `for` calls `next`.
        (NodeKind::Member | NodeKind::Fixture, NodeKind::Impl { of_trait: Some(path), .. }) => {
            (vec![vec![parent]], is_at_hand(path))
        }
        (NodeKind::Member | NodeKind::Fixture, NodeKind::Trait) => (vec![vec![parent]], true),
        (NodeKind::Fixture, _) => (vec![top.clone()], false),
        _ => return None,
    };
    let words = if needs_naming && matches!(node.kind, NodeKind::Member) {
        vec![(node.name.clone(), None)]
    } else {
        Vec::new()
    };
    Some(Rule::keeping(id, nodes, words))
}

/// For each of the paths that surely leads to a type or a trait at hand, the nodes that it may mean.
fn types_in(index: &Index, module: Id, paths: &[ItemPath], depth: usize) -> Vec<Vec<Id>> {
    let mut lists = Vec::new();
    for found in paths.iter().map(|path| index.resolve(module, path)).filter(|found| !found.is_foreign) {
        let is_type =
            |&id: &Id| matches!(index.nodes[id].kind, NodeKind::Type | NodeKind::Trait | NodeKind::Alias(_));
        let types = found.targets.into_iter().filter(is_type).unique().collect_vec();
        let alias = types.iter().find_map(|&id| match &index.nodes[id].kind {
            NodeKind::Alias(paths) => Some((index.nodes[id].location.module, paths)),
            _ => None,
        });
        match alias {
            // What an alias stands for may be in use under another name.
            Some((module, paths)) if types.len() == 1 && depth > 0 => {
                lists.extend(types_in(index, module, paths, depth - 1))
            }
            None if !types.is_empty() => lists.push(types),
            _ => {}
        }
    }
    lists
}
