//! Joins a program and the libraries that it needs into one text that compiles.

use crate::cache;
use crate::crates::Crate;
use crate::passes::relocate::{Library, Move};
use crate::passes::{
    evaluate_cfg, expand_fastout, inline_modules, migrate_edition, strip_comments, tree_shake, unused_imports,
};
use crate::plan::{BundlePlan, JUDGE_IO, Texts};
use crate::rustc::{self, Rustc};
use crate::syntax::{self, scopes::Scopes};
use anyhow::{Context, Result};
use cargo_metadata::Edition;
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use support::shutdown;
use syn::{AttrStyle, ImplItem, Item, Type, Visibility};

pub const TOO_LARGE: &str = "the file may be larger than it need be";

pub struct Draft<'a> {
    /// It compiles.
    pub source: String,
    /// The same without its unused imports. That has not been compiled.
    pub trimmed: String,
    pub compiler: Rustc,
    /// The newest edition that any of it was written in, as far as the judge has that.
    pub written_in: Edition,
    /// Each library in it, and the name of its module.
    pub modules: Vec<(&'a Crate, String)>,
    pub warnings: Vec<String>,
}

impl<'a> BundlePlan<'a> {
    pub fn draft(&self) -> Result<Draft<'a>> {
        let mut texts = self.load_all()?;
        evaluate_cfg::evaluate_exported(&mut texts, &self.graph.crates)?;
        let compiler = self.compiler(&texts, harness(&texts[&0])?);
        let mut pending = Vec::new();
        for (&index, text) in &mut texts {
            match self.migrate_once(index, text, &compiler)? {
                Some(migrated) => *text = migrated,
                None => pending.push(index),
            }
        }
        let join = |texts| self.join(texts, &pending, compiler.clone());
        // Following names can miss what a macro does. The compiler then says so, and everything goes in.
        tree_shake::shorten(self.graph, &texts, &compiler.harness).and_then(join).or_else(|fault| {
            let mut draft = join(texts)?;
            draft.warnings.push(format!("{TOO_LARGE}; when shortened, {fault:#}"));
            Ok(draft)
        })
    }

    /// The judge's compiler for a program of one `text`, if that means the same in the judge's edition as it stands.
    pub fn compiler_if_unchanged(&self, text: String) -> Option<Rustc> {
        let texts = Texts::from([(0, text)]);
        let compiler = self.compiler(&texts, String::new());
        let mut migrated = texts.clone();
        migrate_edition::migrate(self, &mut migrated, &[0], &compiler).ok()?;
        if migrated == texts { Some(compiler) } else { None }
    }

    /// Does now the work that is needed only once for each of other authors' crates. Returns their compiler.
    pub fn warm(&self) -> Rustc {
        let compiler = self.compiler(&[(0, String::new())].into(), String::new());
        let crates = self.graph.crates.iter().enumerate().filter(|(index, _)| !self.outside.contains(index));
        for (index, krate) in crates.filter(|(_, krate)| !krate.is_own && self.is_used_at_run_time(krate)) {
            // A crate that cannot go into a file is named once a solution uses it.
            let _ = self.load(krate).and_then(|text| self.migrate_once(index, &text, &compiler));
        }
        compiler
    }

    /// Whether it is more than a part of a procedural macro.
    fn is_used_at_run_time(&self, krate: &Crate) -> bool {
        let crates = &self.graph.crates;
        let uses =
            |user: &&Crate| user.dependencies.iter().any(|&(_, index)| std::ptr::eq(&crates[index], krate));
        krate.is_own
            || !krate.is_procedural && crates.iter().filter(uses).any(|user| self.is_used_at_run_time(user))
    }

    /// The judge's, with no crates yet.
    fn compiler(&self, texts: &Texts, harness: String) -> Rustc {
        let cfgs = self.judge.cfg_options().into_iter();
        let folders = self.graph.search_paths.iter().map(|path| rustc::option("-Ldependency=", path));
        let edition = self.judge.edition.unwrap_or(self.newest_edition(texts));
        Rustc {
            program: None,
            root: self.graph.checkout.root.clone(),
            edition,
            options: cfgs.chain(folders).collect(),
            harness,
        }
    }

    fn newest_edition(&self, texts: &Texts) -> Edition {
        let crates = texts.keys().map(|&index| &self.graph.crates[index]);
        // A module's paths cannot be mended in the 2015 edition.
        crates
            .filter(|krate| !self.has_stand_in(krate))
            .map(|krate| krate.edition)
            .fold(Edition::E2018, Ord::max)
    }

    /// All of another author's crate, in the file's edition. One that does not compile whole, like the
    /// user's own, is migrated only once it is shortened.
    fn migrate_once(&self, index: usize, text: &str, compiler: &Rustc) -> Result<Option<String>> {
        let krate = &self.graph.crates[index];
        if krate.is_own || migrate_edition::lints(self, index, compiler.edition).is_empty() {
            return Ok(None);
        }
        let migrated = cache::get_or_make(
            &self.graph.checkout.cache(),
            (krate, text, compiler.edition, &self.judge.cfg),
            || {
                let mut texts = [(index, text.into())].into();
                let outcome = migrate_edition::migrate(self, &mut texts, &[index], compiler);
                // Ctrl-C makes rustc fail, and then this waits for the end.
                drop(shutdown::hold());
                Ok(outcome.map(|()| texts.into_values().collect()).unwrap_or_default())
            },
        )?;
        Ok(Some(migrated).filter(|text| !text.is_empty()))
    }

    /// A library that nothing names is not even read.
    fn load_all(&self) -> Result<Texts> {
        let mut texts = Texts::new();
        let mut unread = vec![0];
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
            texts.insert(index, text);
        }
        Ok(texts)
    }

    fn load(&self, krate: &Crate) -> Result<String> {
        if self.has_stand_in(krate) {
            return strip_comments::remove(include_str!("../stand-ins/proconio.rs"));
        }
        let load = || inline_modules::load(&krate.root, krate);
        let mut text = if krate.is_own {
            load()
        } else {
            cache::get_or_make(&self.graph.checkout.cache(), krate, load)
        }?;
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

    /// The crates that are `pending` are still in their own editions.
    fn join(&self, mut texts: Texts, pending: &[usize], mut compiler: Rustc) -> Result<Draft<'a>> {
        let crates = &self.graph.crates;
        let pending = pending.iter().copied().filter(|index| texts.contains_key(index)).collect_vec();
        migrate_edition::migrate(self, &mut texts, &pending, &compiler)?;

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
        let mut program = String::new();
        let mut modules = String::from_iter(renamings);
        for (index, text) in &texts {
            let used = crates[*index].dependencies.iter();
            let used = used.filter_map(|(name, index)| Some((name.clone(), libraries.get(index)?)));
            let own = libraries.get(index);
            let moved = Move { own, libraries: used.collect() }
                .apply(text)
                .context(crates[*index].package.clone())?;
            match own {
                Some(Library { module, .. }) => {
                    // `tree_shake` knows no types, so a few things stay that nothing uses.
                    modules += &format!(
                        "\n#[allow(dead_code)]\nmod {module} {{\n{}}}\n",
                        syntax::indent(moved.trim_start())?
                    )
                }
                None => program = moved,
            }
        }
        let source = arrange(program, &modules)?;
        let trimmed = unused_imports::remove(&source, &compiler)?;
        let written_in = self.newest_edition(&texts).min(compiler.edition);
        let modules =
            libraries.into_iter().map(|(index, library)| (&crates[index], library.module)).collect();
        Ok(Draft { source, trimmed, compiler, written_in, modules, warnings: Vec::new() })
    }

    /// A module for each library in the file, under its own name unless that is taken.
    fn name_libraries(&self, texts: &Texts) -> Result<BTreeMap<usize, Library>> {
        let crates = &self.graph.crates;
        let mut libraries = BTreeMap::new();
        for (&index, text) in texts.iter().skip(1) {
            libraries.insert(index, Library::new(crates[index].name.clone(), text)?);
        }
        let has_namesake = |name: &str| {
            let used = crates[0].dependencies.iter().filter(|(other, _)| other == name);
            used.filter_map(|(_, index)| libraries.get(index)).any(|library| library.has_module(name))
        };
        let mut taken = Scopes::of(&syntax::parse(&texts[&0])?, &has_namesake).top().names.clone();
        taken.extend(self.outside.iter().map(|&index| crates[index].name.clone()));
        for library in libraries.values_mut() {
            while !taken.insert(library.module.clone()) {
                library.module += "_crate";
            }
        }
        Ok(libraries)
    }
}

/// The program comes first, unless the libraries would then see one of its macros in place of their own.
fn arrange(mut program: String, libraries: &str) -> Result<String> {
    let file = syntax::parse(&program)?;
    let names = syntax::names(libraries)?;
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
    if has_function(&items, "main") {
        return Ok(String::new());
    }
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
    let calls: String = calls.collect();
    Ok(if calls.is_empty() { calls } else { format!("struct Solution; fn main() {{ {calls} }}") })
}
