//! What a path stands for. Where rustc would choose one meaning of several, this gives them all.

use super::cutout::is_cuttable;
use super::expand::expand;
use super::index::{DEFINING_CRATE, Id, Index, Location, Node, NodeKind, Visible};
use cargo_metadata::Edition;
use itertools::Itertools;
use proc_macro2::TokenStream;
use std::iter::successors;
use syn::parse::{Parse, ParseStream, Parser};

/// Macros are expanded until there are this many nodes, in case one never ends.
const MOST_NODES: usize = 1_000_000;

#[derive(Clone, Default)]
pub struct Resolution {
    pub targets: Vec<Id>,
    /// The imports and the modules on the way.
    pub trail: Vec<Id>,
    /// Whether it may also lead to a crate that is not at hand, such as `std`.
    pub is_foreign: bool,
}

impl Index<'_> {
    /// Expands the calls of macros, and follows every import. Each may need the other done first.
    pub fn complete(&mut self) {
        let mut waiting = Vec::new();
        let mut next = 0;
        loop {
            while self.follow_imports() {}
            let before = self.nodes.len();
            waiting.retain(|&call| !self.expand_call(call));
            while next < self.nodes.len() {
                if matches!(self.nodes[next].kind, NodeKind::Call { .. }) && !self.expand_call(next) {
                    waiting.push(next);
                }
                next += 1;
            }
            if self.nodes.len() == before {
                break;
            }
        }
        for call in waiting {
            self.nodes[call].kind = NodeKind::Fixture;
        }
    }

    /// Returns whether any import has gained a target.
    fn follow_imports(&mut self) -> bool {
        let mut has_gained = false;
        for id in 0..self.nodes.len() {
            let location = self.nodes[id].location;
            let found = match &self.nodes[id].kind {
                NodeKind::Import { path, is_crate: true, .. } => Resolution {
                    targets: self.crate_named(location.krate, &path[0]),
                    ..Resolution::default()
                },
                NodeKind::Import { path, .. } => self.resolve(location.module, path),
                _ => continue,
            };
            let node = &mut self.nodes[id];
            node.needs =
                node.needs.iter().chain(&found.trail).chain(&found.targets).copied().unique().collect();
            if let NodeKind::Import { targets, .. } = &mut node.kind {
                let known = targets.len();
                *targets = targets.iter().copied().chain(found.targets).unique().collect();
                has_gained |= targets.len() > known;
            }
        }
        has_gained
    }

    /// Adds what the call defines. Returns whether that could be learnt.
    fn expand_call(&mut self, call: Id) -> bool {
        let NodeKind::Call { path, arguments } = &self.nodes[call].kind else { return false };
        let location = Location { call: Some(call), ..self.nodes[call].location };
        let found = self.called_macros(call, path);
        let expansions = found.targets.iter().map(|&id| match &self.nodes[id].kind {
            NodeKind::Macro { rules, .. } if self.nodes.len() < MOST_NODES => expand(rules, arguments),
            _ => None,
        });
        let Some(tokens) = expansions.collect::<Option<TokenStream>>() else { return false };
        if found.targets.is_empty() {
            return false;
        }
        let first = self.nodes.len();
        let added = match self.nodes[location.parent].kind {
            NodeKind::Trait => parse_all(tokens)
                .map(|all| all.into_iter().for_each(|one| self.add_trait_member(location, one))),
            NodeKind::Impl { .. } => parse_all(tokens)
                .map(|all| all.into_iter().for_each(|one| self.add_impl_member(location, one))),
            _ => parse_all(tokens).map(|all| all.into_iter().for_each(|one| self.add_item(location, one))),
        };
        if added.is_some() {
            (first..self.nodes.len()).for_each(|id| self.tie(id, call, &found.targets));
            self.nodes[call].needs.extend(found.targets.into_iter().chain(found.trail));
            self.nodes[call].code = TokenStream::new();
        }
        added.is_some()
    }

    /// Ties a node to the call of `macros` that it comes from. Unless it can be cut out of the
    /// rules, it stays whenever that call, or what is around it there, does.
    fn tie(&mut self, id: Id, call: Id, macros: &[Id]) {
        let Node { kind, location, span, code, .. } = &self.nodes[id];
        if let [definition] = *macros
            && let NodeKind::Macro { rules, .. } = &self.nodes[definition].kind
            && !matches!(kind, NodeKind::Import { .. } | NodeKind::Macro { .. })
            && self.nodes[definition].location.call.is_none()
            && is_from_same_text(code, rules)
            && is_cuttable(rules, span)
        {
            let span = span.clone();
            let location = Location { parent: definition, ..self.nodes[definition].location };
            let known = self.cutouts.get(&definition).and_then(|cutouts| cutouts.get(&span)).copied();
            let cutout = known
                .unwrap_or_else(|| self.add(location, NodeKind::Cutout, span.clone(), TokenStream::new()));
            self.cutouts.entry(definition).or_default().insert(span, cutout);
            self.origins.insert(id, cutout);
            self.nodes[id].needs.push(cutout);
        } else {
            let holder =
                if self.nodes[location.parent].location.call == Some(call) { location.parent } else { call };
            self.nodes[holder].needs.push(id);
        }
    }

    /// The macro that a call means: the latest that is in scope, or else the one that its path leads to.
    fn called_macros(&self, call: Id, path: &[String]) -> Resolution {
        let written = |id| successors(Some(id), |&id: &Id| self.nodes[id].location.call).last();
        let module = self.nodes[call].location.module;
        let earlier =
            self.macros_in_scope(module, path).into_iter().filter(|&id| written(id) <= written(call));
        let is_conditional =
            |&id: &Id| matches!(self.nodes[id].kind, NodeKind::Macro { is_conditional: true, .. });
        let latest =
            earlier.sorted_by_key(|&id| written(id)).rev().take_while_inclusive(is_conditional).collect_vec();

        let mut found = self.resolve(module, path);
        found.targets.retain(|&id| matches!(self.nodes[id].kind, NodeKind::Macro { .. }));
        if !latest.is_empty() {
            found.targets = latest;
        } else if found.targets.is_empty() && !found.is_foreign {
            found.targets = self.exported_macros(path);
        }
        found
    }

    /// The macros of that one name that are defined in the module, or around it.
    pub fn macros_in_scope(&self, module: Id, path: &[String]) -> Vec<Id> {
        let [name] = path else { return Vec::new() };
        let is_in_scope = |&id: &Id| {
            let leaks =
                |module: &Id| matches!(self.nodes[*module].kind, NodeKind::Module { leaks_macros: true });
            let scope = self.ancestors(self.nodes[id].location.module).find(|module| !leaks(module));
            self.ancestors(module).any(|around| Some(around) == scope)
        };
        self.macros.get(name).into_iter().flatten().copied().filter(is_in_scope).collect()
    }

    /// The macros of that one name that `#[macro_use] extern crate` may have brought in.
    pub fn exported_macros(&self, path: &[String]) -> Vec<Id> {
        let [name] = path else { return Vec::new() };
        let all = self.macros.get(name).into_iter().flatten().copied();
        all.filter(|&id| self.nodes[id].visible == Visible::Everywhere).collect()
    }

    pub fn resolve(&self, module: Id, path: &[String]) -> Resolution {
        let krate = self.nodes[module].location.krate;
        let Some((first, rest)) = path.split_first() else { return Resolution::default() };
        let mut found = Resolution::default();
        if let Some(defining) = first.strip_prefix(DEFINING_CRATE).and_then(|index| index.parse().ok()) {
            found.targets.extend(self.tops.get(&defining));
        } else {
            self.look_up(module, first, &mut found);
            // What `extern crate` declares at the top is known everywhere. In 2015, paths start there.
            let top = self.tops[&krate];
            let is_crate = |id: &Id| matches!(self.nodes[*id].kind, NodeKind::Import { is_crate: true, .. });
            if self.graph.crates[krate].edition == Edition::E2015 && first != "self"
                || self.declared(top, first).iter().any(is_crate)
            {
                self.look_up(top, first, &mut found);
            }
            if first != "self" {
                found.targets.extend(self.crate_named(krate, first));
            }
        }
        for segment in rest {
            for id in std::mem::take(&mut found.targets).into_iter().unique() {
                match self.nodes[id].kind {
                    NodeKind::Module { .. } => {
                        found.trail.push(id);
                        self.look_up(id, segment, &mut found);
                    }
                    // The rest is a variant or a member.
                    NodeKind::Type | NodeKind::Alias(_) | NodeKind::Trait => found.targets.push(id),
                    _ => {}
                }
            }
        }
        found
    }

    /// Adds what `name` stands for in the module.
    pub fn look_up(&self, module: Id, name: &str, found: &mut Resolution) {
        let location = self.nodes[module].location;
        match name {
            "self" => return found.targets.push(module),
            "super" => return found.targets.push(location.module),
            "crate" => return found.targets.push(self.tops[&location.krate]),
            _ => {}
        }
        for (source, globs) in self.sources(module) {
            for &id in self.declared(source, name).iter().filter(|&&id| self.is_visible(id, module, &globs)) {
                found.trail.extend(&globs);
                self.add_meaning(id, found);
            }
        }
    }

    /// Adds the node, or what it leads to if it is an import.
    pub fn add_meaning(&self, id: Id, found: &mut Resolution) {
        match &self.nodes[id].kind {
            NodeKind::Import { targets, .. } => {
                found.trail.push(id);
                found.targets.extend(targets);
                found.is_foreign |= targets.is_empty();
            }
            _ => found.targets.push(id),
        }
    }

    /// The module and all whose names it gets by globs, each with the globs that lead there.
    pub fn sources(&self, module: Id) -> Vec<(Id, Vec<Id>)> {
        let mut sources = vec![(module, Vec::new())];
        let mut next = 0;
        let mut seen = std::collections::HashSet::from([module]);
        while let Some((source, way)) = sources.get(next).cloned() {
            for &glob in
                self.declared(source, "*").iter().filter(|&&glob| self.is_visible(glob, module, &way))
            {
                let NodeKind::Import { targets, .. } = &self.nodes[glob].kind else { continue };
                let modules =
                    targets.iter().filter(|&&id| matches!(self.nodes[id].kind, NodeKind::Module { .. }));
                sources.extend(
                    modules.filter(|&&id| seen.insert(id)).map(|&id| (id, [&way[..], &[glob]].concat())),
                );
            }
            next += 1;
        }
        sources
    }

    /// Whether the node gets into `module` by way of those globs.
    pub fn is_visible(&self, id: Id, module: Id, globs: &[Id]) -> bool {
        let node = &self.nodes[id];
        globs.is_empty()
            || match node.visible {
                Visible::Everywhere => true,
                Visible::Crate => node.location.krate == self.nodes[module].location.krate,
                Visible::Module => self.ancestors(module).contains(&node.location.module),
            }
    }

    fn declared(&self, module: Id, name: &str) -> &[Id] {
        self.scopes.get(&module).and_then(|scope| scope.get(name)).map_or(&[], Vec::as_slice)
    }

    /// The top of the crate that `krate` knows by that name, if it is at hand.
    fn crate_named(&self, krate: usize, name: &str) -> Vec<Id> {
        if name == "self" {
            return Vec::from_iter(self.tops.get(&krate).copied());
        }
        let named = self.graph.crates[krate].dependencies.iter().filter(|(other, _)| other == name);
        named.map(|&(_, index)| index).filter_map(|index| self.tops.get(&index).copied()).collect()
    }

    /// The module, and those around it.
    fn ancestors(&self, module: Id) -> impl Iterator<Item = Id> {
        successors(Some(module), |&id| Some(self.nodes[id].location.module).filter(|&around| around != id))
    }
}

fn is_from_same_text(one: &TokenStream, other: &TokenStream) -> bool {
    let start = |tokens: &TokenStream| tokens.clone().into_iter().next().map(|token| token.span());
    start(one).zip(start(other)).is_some_and(|(one, other)| one.join(other).is_some())
}

fn parse_all<T: Parse>(tokens: TokenStream) -> Option<Vec<T>> {
    let all = |input: ParseStream| {
        let mut parsed = Vec::new();
        while !input.is_empty() {
            parsed.push(input.parse()?);
        }
        Ok(parsed)
    };
    all.parse2(tokens).ok()
}
