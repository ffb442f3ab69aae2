//! What a path stands for. Where rustc would choose one meaning of several, this gives them all.

use super::cutout::is_cuttable;
use super::expand::expand;
use super::index::{Audience, DEFINING_CRATE, Id, Index, Kind, Node, Site};
use cargo_metadata::Edition;
use itertools::Itertools;
use proc_macro2::TokenStream;
use std::iter::successors;
use syn::parse::{Parse, ParseStream, Parser};

/// Macros are expanded until there are this many nodes, in case one never ends.
const MOST_NODES: usize = 1_000_000;

#[derive(Clone, Default)]
pub struct Found {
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
                if matches!(self.nodes[next].kind, Kind::Call { .. }) && !self.expand_call(next) {
                    waiting.push(next);
                }
                next += 1;
            }
            if self.nodes.len() == before {
                break;
            }
        }
        for call in waiting {
            self.nodes[call].kind = Kind::Fixture;
        }
    }

    /// Returns whether any import has gained a target.
    fn follow_imports(&mut self) -> bool {
        let mut has_gained = false;
        for id in 0..self.nodes.len() {
            let site = self.nodes[id].site;
            let found = match &self.nodes[id].kind {
                Kind::Import { path, is_crate: true, .. } => {
                    Found { targets: self.crate_named(site.krate, &path[0]), ..Found::default() }
                }
                Kind::Import { path, .. } => self.resolve(site.module, path),
                _ => continue,
            };
            let node = &mut self.nodes[id];
            node.needs =
                node.needs.iter().chain(&found.trail).chain(&found.targets).copied().unique().collect();
            if let Kind::Import { targets, .. } = &mut node.kind {
                let known = targets.len();
                *targets = targets.iter().copied().chain(found.targets).unique().collect();
                has_gained |= targets.len() > known;
            }
        }
        has_gained
    }

    /// Adds what the call defines. Returns whether that could be learnt.
    fn expand_call(&mut self, call: Id) -> bool {
        let Kind::Call { path, arguments } = &self.nodes[call].kind else { return false };
        let site = Site { call: Some(call), ..self.nodes[call].site };
        let found = self.called_macros(call, path);
        let expansions = found.targets.iter().map(|&id| match &self.nodes[id].kind {
            Kind::Macro { rules, .. } if self.nodes.len() < MOST_NODES => expand(rules, arguments),
            _ => None,
        });
        let Some(tokens) = expansions.collect::<Option<TokenStream>>().filter(|_| !found.targets.is_empty())
        else {
            return false;
        };
        let first = self.nodes.len();
        let added =
            match self.nodes[site.parent].kind {
                Kind::Trait => parse_all(tokens)
                    .map(|all| all.into_iter().for_each(|one| self.add_trait_member(site, one))),
                Kind::Impl { .. } => parse_all(tokens)
                    .map(|all| all.into_iter().for_each(|one| self.add_impl_member(site, one))),
                _ => parse_all(tokens).map(|all| all.into_iter().for_each(|one| self.add_item(site, one))),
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
        let Node { kind, site, span, code, .. } = &self.nodes[id];
        if let [definition] = *macros
            && let Kind::Macro { rules, .. } = &self.nodes[definition].kind
            && !matches!(kind, Kind::Import { .. } | Kind::Macro { .. })
            && self.nodes[definition].site.call.is_none()
            && is_from_same_text(code, rules)
            && is_cuttable(rules, span)
        {
            let (span, site) = (span.clone(), Site { parent: definition, ..self.nodes[definition].site });
            let known = self.cutouts.get(&definition).and_then(|cutouts| cutouts.get(&span)).copied();
            let cutout =
                known.unwrap_or_else(|| self.add(site, Kind::Cutout, span.clone(), TokenStream::new()));
            self.cutouts.entry(definition).or_default().insert(span, cutout);
            self.origins.insert(id, cutout);
            self.nodes[id].needs.push(cutout);
        } else {
            let holder = if self.nodes[site.parent].site.call == Some(call) { site.parent } else { call };
            self.nodes[holder].needs.push(id);
        }
    }

    /// The macro that a call means: the latest that is in scope, or else the one that its path leads to.
    fn called_macros(&self, call: Id, path: &[String]) -> Found {
        let written = |id| successors(Some(id), |&id: &Id| self.nodes[id].site.call).last();
        let module = self.nodes[call].site.module;
        let earlier =
            self.macros_in_scope(module, path).into_iter().filter(|&id| written(id) <= written(call));
        let is_conditional =
            |&id: &Id| matches!(self.nodes[id].kind, Kind::Macro { is_conditional: true, .. });
        let latest =
            earlier.sorted_by_key(|&id| written(id)).rev().take_while_inclusive(is_conditional).collect_vec();

        let mut found = self.resolve(module, path);
        found.targets.retain(|&id| matches!(self.nodes[id].kind, Kind::Macro { .. }));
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
            let leaks = |module: &Id| matches!(self.nodes[*module].kind, Kind::Module { leaks_macros: true });
            let scope = self.ancestors(self.nodes[id].site.module).find(|module| !leaks(module));
            self.ancestors(module).any(|around| Some(around) == scope)
        };
        self.macros.get(name).into_iter().flatten().copied().filter(is_in_scope).collect()
    }

    /// The macros of that one name that `#[macro_use] extern crate` may have brought in.
    pub fn exported_macros(&self, path: &[String]) -> Vec<Id> {
        let [name] = path else { return Vec::new() };
        let all = self.macros.get(name).into_iter().flatten().copied();
        all.filter(|&id| self.nodes[id].visible == Audience::Everywhere).collect()
    }

    pub fn resolve(&self, module: Id, path: &[String]) -> Found {
        let krate = self.nodes[module].site.krate;
        let Some((first, rest)) = path.split_first() else { return Found::default() };
        let mut found = Found::default();
        if let Some(defining) = first.strip_prefix(DEFINING_CRATE).and_then(|index| index.parse().ok()) {
            found.targets.extend(self.tops.get(&defining));
        } else {
            self.look_up(module, first, &mut found);
            // What `extern crate` declares at the top is known everywhere. In 2015, paths start there.
            let top = self.tops[&krate];
            let is_crate = |id: &Id| matches!(self.nodes[*id].kind, Kind::Import { is_crate: true, .. });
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
                    Kind::Module { .. } => {
                        found.trail.push(id);
                        self.look_up(id, segment, &mut found);
                    }
                    // The rest is a variant or a member.
                    Kind::Type | Kind::Alias(_) | Kind::Trait => found.targets.push(id),
                    _ => {}
                }
            }
        }
        found
    }

    /// Adds what `name` stands for in the module.
    pub fn look_up(&self, module: Id, name: &str, found: &mut Found) {
        let site = self.nodes[module].site;
        match name {
            "self" => return found.targets.push(module),
            "super" => return found.targets.push(site.module),
            "crate" => return found.targets.push(self.tops[&site.krate]),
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
    pub fn add_meaning(&self, id: Id, found: &mut Found) {
        match &self.nodes[id].kind {
            Kind::Import { targets, .. } => {
                found.trail.push(id);
                found.targets.extend(targets);
                found.is_foreign |= targets.is_empty();
            }
            _ => found.targets.push(id),
        }
    }

    /// The module and all whose names it gets by globs, each with the globs that lead there.
    pub fn sources(&self, module: Id) -> Vec<(Id, Vec<Id>)> {
        let (mut sources, mut next) = (vec![(module, Vec::new())], 0);
        let mut seen = std::collections::HashSet::from([module]);
        while let Some((source, way)) = sources.get(next).cloned() {
            for &glob in
                self.declared(source, "*").iter().filter(|&&glob| self.is_visible(glob, module, &way))
            {
                let Kind::Import { targets, .. } = &self.nodes[glob].kind else { continue };
                let modules =
                    targets.iter().filter(|&&id| matches!(self.nodes[id].kind, Kind::Module { .. }));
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
                Audience::Everywhere => true,
                Audience::Crate => node.site.krate == self.nodes[module].site.krate,
                Audience::Module => self.ancestors(module).contains(&node.site.module),
            }
    }

    fn declared(&self, module: Id, name: &str) -> &[Id] {
        self.scopes.get(&module).and_then(|scope| scope.get(name)).map_or(&[], Vec::as_slice)
    }

    /// The top of the crate that `krate` knows by that name, if it is at hand.
    fn crate_named(&self, krate: usize, name: &str) -> Vec<Id> {
        let named = self.graph.crates[krate].dependencies.iter().filter(|(other, _)| other == name);
        let crates = named.map(|&(_, index)| index).chain((name == "self").then_some(krate));
        crates.filter_map(|index| self.tops.get(&index).copied()).collect()
    }

    /// The module, and those around it.
    fn ancestors(&self, module: Id) -> impl Iterator<Item = Id> {
        successors(Some(module), |&id| Some(self.nodes[id].site.module).filter(|&around| around != id))
    }
}

fn is_from_same_text(one: &TokenStream, other: &TokenStream) -> bool {
    let start = |tokens: &TokenStream| tokens.clone().into_iter().next().map(|token| token.span());
    start(one).zip(start(other)).is_some_and(|(one, other)| one.join(other).is_some())
}

fn parse_all<T: Parse>(tokens: TokenStream) -> Option<Vec<T>> {
    let all =
        |input: ParseStream| std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect();
    all.parse2(tokens).ok()
}
