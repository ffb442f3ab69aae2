//! Rewrites each crate that is older than the file's edition, so that it means the same there.
//!
//! The crate is compiled by itself, in its own edition. rustc's migration lints say what must change.

use super::relocate;
use crate::plan::{Plan, Texts};
use crate::rustc::{self, Compiler, Diagnostic};
use crate::syntax;
use crate::syntax::{Span, edit::Edits};
use anyhow::Result;
use cargo_metadata::Edition;
use itertools::Itertools;
use std::collections::HashMap;
use std::path::PathBuf;

const LINTS: [(Edition, &str); 3] = [
    (Edition::E2018, "rust-2018-compatibility"),
    (Edition::E2021, "rust-2021-compatibility"),
    (Edition::E2024, "rust-2024-compatibility"),
];
/// The lints that tell of a change in when something is dropped. They do not always have a fix.
const DROP_ORDER: [&str; 3] =
    ["tail_expr_drop_order", "if_let_rescope", "rust_2021_incompatible_closure_captures"];
/// What the 2024 edition refuses, though it means the same.
const NOW_DENIED: &str = "static_mut_refs";
/// How often a crate is compiled at most. A fix that overlaps another waits for the next round.
const ROUNDS: usize = 4;

struct Migration<'a> {
    plan: &'a Plan<'a>,
    texts: &'a mut Texts,
    /// Has the file's edition, and no crates yet.
    compiler: &'a Compiler,
    compiled: HashMap<usize, PathBuf>,
    warnings: Vec<String>,
}

/// Returns a warning for each change of meaning in the user's own code that rustc has no fix for.
pub fn migrate(plan: &Plan, texts: &mut Texts, compiler: &Compiler) -> Result<Vec<String>> {
    let indexes = texts.keys().copied().collect_vec();
    let mut migration = Migration { plan, texts, compiler, compiled: HashMap::new(), warnings: Vec::new() };
    for index in indexes {
        if !migration.lints(index).is_empty() {
            migration.compile(index)?;
        }
    }
    Ok(migration.warnings)
}

impl Migration<'_> {
    fn lints(&self, index: usize) -> Vec<&'static str> {
        let krate = &self.plan.graph.crates[index];
        let is_crossed = |edition| krate.edition < edition && edition <= self.compiler.edition;
        let crossed =
            LINTS.iter().filter(|&&(edition, _)| is_crossed(edition) && !self.plan.has_stand_in(krate));
        crossed.map(|&(_, lint)| lint).collect()
    }

    /// Migrates the crate, after those that it uses. Returns the file that its users are compiled with.
    fn compile(&mut self, index: usize) -> Result<PathBuf> {
        if let Some(file) = self.compiled.get(&index) {
            return Ok(file.clone());
        }
        let (crates, lints) = (&self.plan.graph.crates, self.lints(index));
        let krate = &crates[index];
        let mut compiler = Compiler { edition: krate.edition, ..self.compiler.clone() };
        for (name, other) in &krate.dependencies {
            let file = match self.texts.contains_key(other) {
                true => self.compile(*other)?,
                false => crates[*other].compiled.clone(),
            };
            compiler.options.push(rustc::option(&format!("--extern={name}="), &file));
        }
        let folders =
            self.compiled.values().map(|file| rustc::option("-Ldependency=", &file.with_file_name("")));
        compiler.options.extend(folders);
        // Two crates may have one name.
        let (name, mark) = (format!("--crate-name={}", krate.name), format!("-Cmetadata=part{index}"));
        let mut options = vec![&*name, &*mark];
        if index != 0 {
            compiler.harness.clear();
            options.push("--crate-type=lib");
        }

        let text = self.texts.entry(index).or_default();
        let mut checked = compiler.check(text, &lints, &options)?;
        for round in 1.. {
            rustc::refuse_errors(&checked.report, text)?;
            let (fixed, is_complete) = apply_fixes(text, &checked.report);
            let source = std::mem::replace(text, fixed);
            if is_complete || round == ROUNDS {
                // Generic code sets these off for types that it may never get, and only its author can mend it.
                let is_unfixed =
                    |lint: &&Diagnostic| DROP_ORDER.contains(&&*lint.code) && lint.fixes.is_empty();
                let unfixed = checked.report.iter().filter(|lint| krate.is_own && is_unfixed(lint));
                self.warnings.extend(
                    unfixed.map(|lint| format!("{}: {}", krate.package, lint.describe(&source))).unique(),
                );
                break;
            }
            checked = compiler.check(text, &lints, &options)?;
        }
        if self.compiler.edition >= Edition::E2024
            && checked.report.iter().any(|lint| lint.code == NOW_DENIED)
        {
            text.insert_str(0, &format!("#![allow({NOW_DENIED})]\n"));
        }
        if krate.is_own && krate.edition < Edition::E2021 && self.compiler.edition >= Edition::E2021 {
            self.warnings.extend(exported_with_into_iter(text)?.iter().map(|name| {
                let package = &krate.package;
                format!(
                    "{package}: {name}! calls into_iter(), which on an array now gives values; iter() is safe"
                )
            }));
        }
        let file = checked.folder.join(format!("lib{}.rmeta", krate.name));
        self.compiled.insert(index, file.clone());
        Ok(file)
    }
}

/// The exported macros that still call `into_iter`. The lints miss a macro that only other crates call.
fn exported_with_into_iter(source: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for (name, item) in relocate::exports(&syntax::parse(source)?) {
        if syntax::names(&source[syntax::span(item)])?.contains(&"into_iter".into()) {
            names.push(name.to_string());
        }
    }
    Ok(names)
}

/// Makes each lint's fixes, all or none. Also returns whether none had to wait.
fn apply_fixes(source: &str, report: &[Diagnostic]) -> (String, bool) {
    let (mut made, mut is_complete) = (Vec::<(Span, String)>::new(), true);
    for fixes in report.iter().map(|lint| &lint.fixes).unique() {
        let touches = |(span, _): &(Span, String)| {
            made.iter().any(|(other, _)| span.start <= other.end && other.start <= span.end)
        };
        if fixes.iter().any(touches) {
            is_complete = false;
        } else {
            made.extend(fixes.iter().filter(|(span, _)| span.end <= source.len()).cloned());
        }
    }
    let mut edits = Edits::new(source);
    made.into_iter().for_each(|(span, text)| edits.replace(span, text));
    (edits.finish(), is_complete)
}
