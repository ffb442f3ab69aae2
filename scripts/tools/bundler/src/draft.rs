//! Joins a program and the libraries that it needs into one text that compiles.

use crate::crates::Crate;
use crate::passes::relocate::{self, Library, Move};
use crate::passes::{expand_fastout, inline_modules, migrate_edition, reach, settle_cfg};
use crate::plan::{JUDGE_IO, PROCONIO, Plan, Texts};
use crate::rustc::{self, Compiler};
use crate::syntax;
use anyhow::Result;
use cargo_metadata::Edition;
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use syn::{AttrStyle, ImplItem, Item, Type, Visibility};

pub struct Draft<'a> {
    pub source: String,
    pub compiler: Compiler,
    /// The newest edition that any of it was written in, as far as the judge has that.
    pub written_in: Edition,
    /// Each library in it, and the name of its module.
    pub modules: Vec<(&'a Crate, String)>,
    pub warnings: Vec<String>,
}

impl<'a> Plan<'a> {
    pub fn draft(&self) -> Result<Draft<'a>> {
        let texts = self.load_all()?;
        let harness = harness(&texts[&0])?;
        let reached = reach::shorten(self.graph, &texts, &harness);
        // Following names can miss what a macro does. The compiler then says so, and everything goes in.
        reached.and_then(|reached| self.join(reached, &harness)).or_else(|_| self.join(texts, &harness))
    }

    /// A library that nothing names is not even read.
    fn load_all(&self) -> Result<Texts> {
        let (mut texts, mut all_names, mut unread) = (Texts::new(), BTreeSet::new(), vec![0]);
        while let Some(index) = unread.pop() {
            let krate = &self.graph.crates[index];
            if texts.contains_key(&index) || self.outside.contains(&index) || krate.is_procedural {
                continue;
            }
            let text = self.load(krate)?;
            let names = BTreeSet::from_iter(syntax::names(&text)?);
            unread.extend(
                krate.dependencies.iter().filter(|(name, _)| names.contains(name)).map(|&(_, index)| index),
            );
            if !self.has_stand_in(krate) {
                all_names.extend(names);
            }
            texts.insert(index, text);
        }

        // judge-io's stand-in has a part for streams, and one for the real proconio.
        let parts = [("stream", all_names.contains("stream")), (PROCONIO, self.has_real_proconio())];
        let features = parts.into_iter().filter(|&(_, is_on)| is_on).map(|(name, _)| name.into()).collect();
        let settings = Crate { features, ..Crate::default() };
        for (_, text) in texts.iter_mut().filter(|(index, _)| self.has_stand_in(&self.graph.crates[**index]))
        {
            *text = settle_cfg::settle(text, &settings)?;
        }
        Ok(texts)
    }

    fn load(&self, krate: &Crate) -> Result<String> {
        if self.has_stand_in(krate) {
            return Ok(String::from(match (&*krate.name, self.is_short) {
                (JUDGE_IO, _) => include_str!("../stand-ins/judge-io.rs"),
                (_, true) => include_str!("../stand-ins/named-fields.rs"),
                (_, false) => include_str!("../stand-ins/proconio.rs"),
            }));
        }
        let mut text = inline_modules::load(&krate.root, krate)?;
        if !self.has_real_proconio() && text.contains("fastout") {
            text = expand_fastout::expand(&text)?;
        }
        // The file of one judge's format gets a `main` of ours.
        let is_a_format = std::ptr::eq(krate, &self.graph.crates[0]) && lacks_main_for_answer(&text)?;
        if is_a_format {
            text += &format!("\nfn main() {{\n    {JUDGE_IO}::run({:?}, answer);\n}}\n", krate.package);
        }
        Ok(text)
    }

    fn join(&self, mut texts: Texts, harness: &str) -> Result<Draft<'a>> {
        let crates = &self.graph.crates;
        let editions = texts.keys().map(|&index| &crates[index]).filter(|krate| !self.has_stand_in(krate));
        // A module's paths cannot be mended in the 2015 edition.
        let newest = editions.map(|krate| krate.edition).fold(Edition::E2018, Ord::max);
        let edition = self.judge.edition.unwrap_or(newest);

        let cfgs = self.judge.cfg.iter().map(|name| format!("--cfg={name}").into());
        let folders = self.graph.search_paths.iter().map(|path| rustc::option("-Ldependency=", path));
        let mut compiler =
            Compiler { edition, options: cfgs.chain(folders).collect(), harness: harness.into() };
        let warnings = migrate_edition::migrate(self, &mut texts, &compiler)?;

        // The judge knows its crates by their own names.
        let mut renamings = BTreeSet::new();
        let used = texts.keys().flat_map(|&index| &crates[index].dependencies);
        for (name, krate) in used
            .filter(|(_, index)| self.outside.contains(index))
            .unique()
            .map(|(name, index)| (name, &crates[*index]))
        {
            compiler.options.push(rustc::option(&format!("--extern={}=", krate.name), &krate.compiled));
            if *name != krate.name {
                renamings.insert(format!("extern crate {} as {name};\n", krate.name));
            }
        }

        let libraries = self.name_libraries(&texts)?;
        let (mut program, mut modules) = (String::new(), String::from_iter(renamings));
        for (index, text) in &texts {
            let used = crates[*index].dependencies.iter();
            let used = used.filter_map(|(name, index)| Some((name.clone(), libraries.get(index)?)));
            let own = libraries.get(index);
            let moved = Move { own, libraries: used.collect() }.apply(text)?;
            match own {
                Some(Library { module, .. }) => {
                    modules += &format!("\nmod {module} {{\n{}}}\n", syntax::indent(moved.trim_start())?)
                }
                None => program = moved,
            }
        }
        let source = arrange(program, &modules)?;
        rustc::refuse_errors(&compiler.check(&source, &[], &[])?.report, &source)?;
        let modules =
            libraries.into_iter().map(|(index, library)| (&crates[index], library.module)).collect();
        Ok(Draft { source, compiler, written_in: newest.min(edition), modules, warnings })
    }

    /// A module for each library in the file, under its own name unless that is taken.
    fn name_libraries(&self, texts: &Texts) -> Result<BTreeMap<usize, Library>> {
        let mut taken = relocate::local_names(&syntax::parse(&texts[&0])?.items);
        taken.extend(self.outside.iter().map(|&index| self.graph.crates[index].name.clone()));
        let mut libraries = BTreeMap::new();
        for (&index, text) in texts.iter().skip(1) {
            let mut module = self.graph.crates[index].name.clone();
            while !taken.insert(module.clone()) {
                module += "_crate";
            }
            libraries.insert(index, Library { module, macros: relocate::exported_macros(text)? });
        }
        Ok(libraries)
    }
}

/// The program comes first, unless the libraries would then see one of its macros in place of their own.
fn arrange(mut program: String, libraries: &str) -> Result<String> {
    let (file, names) = (syntax::parse(&program)?, syntax::names(libraries)?);
    let would_leak = |item: &Item| matches!(item, Item::Macro(syn::ItemMacro { ident: Some(name), .. }) if names.contains(&name.to_string()));
    if !syntax::items(&file).into_iter().any(would_leak) {
        return Ok(program + libraries);
    }
    let last_inner = file.attrs.iter().rfind(|attribute| matches!(attribute.style, AttrStyle::Inner(_)));
    program.insert_str(
        last_inner.map_or(0, |attribute| syntax::span(attribute).end),
        &format!("\n{libraries}\n"),
    );
    Ok(program)
}

fn has_function(items: &[Item], name: &str) -> bool {
    items.iter().any(|item| matches!(item, Item::Fn(function) if function.sig.ident == name))
}

/// Whether this is one judge's format for judge-io.
fn lacks_main_for_answer(source: &str) -> Result<bool> {
    let items = syntax::parse(source)?.items;
    Ok(has_function(&items, "answer") && !has_function(&items, "main"))
}

/// What LeetCode adds to an `impl Solution` that has no `main`, or else nothing.
fn harness(source: &str) -> Result<String> {
    let items = syntax::parse(source)?.items;
    let is_solution = |name: &Type| matches!(name, Type::Path(name) if name.path.is_ident("Solution"));
    let blocks = items.iter().filter_map(|item| match item {
        Item::Impl(block) if is_solution(&block.self_ty) => Some(&block.items),
        _ => None,
    });
    let calls = blocks.flatten().filter_map(|member| match member {
        ImplItem::Fn(method) if matches!(method.vis, Visibility::Public(_)) => {
            Some(format!("let _ = Solution::{};", method.sig.ident))
        }
        _ => None,
    });
    let calls: String = calls.filter(|_| !has_function(&items, "main")).collect();
    Ok(if calls.is_empty() { calls } else { format!("struct Solution; fn main() {{ {calls} }}") })
}
