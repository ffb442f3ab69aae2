//! Rewrites each crate so that it means the same in the file's edition, or refuses it.
//!
//! The crate is compiled by itself, in the older of the two editions. rustc's migration lints say where
//! the two differ, and have fixes for an older crate.

use super::{relocate, rescope};
use crate::plan::{BundlePlan, Texts};
use crate::rustc::{self, Compiled, Diagnostic, Rustc};
use crate::syntax;
use crate::syntax::{Span, edit::Edits};
use anyhow::{Context, Result, bail};
use cargo_metadata::Edition;
use itertools::Itertools;
use std::collections::HashMap;
use std::path::PathBuf;

const LINTS: [(Edition, &str); 3] = [
    (Edition::E2018, "rust-2018-compatibility"),
    (Edition::E2021, "rust-2021-compatibility"),
    (Edition::E2024, "rust-2024-compatibility"),
];
/// The lint for a temporary value and a variable whose destructors change places.
const DROP_ORDER: &str = "tail_expr_drop_order";
/// The other lints that tell of code that builds in two editions, with two meanings.
const OTHER_MEANING: [&str; 6] = [
    "rust_2021_incompatible_closure_captures",
    "array_into_iter",
    "boxed_slice_into_iter",
    "rust_2021_incompatible_or_patterns",
    "rust_2021_prelude_collisions",
    "rust_2024_prelude_collisions",
];
/// What the 2024 edition refuses, though it means the same.
const NOW_DENIED: &str = "static_mut_refs";
/// How often a crate is compiled at most. A fix that overlaps another waits for the next round.
const ROUNDS: usize = 4;

struct Migration<'a> {
    plan: &'a BundlePlan<'a>,
    texts: &'a mut Texts,
    /// Has the file's edition, and no crates yet.
    compiler: &'a Rustc,
    compiled: HashMap<usize, PathBuf>,
}

/// Migrates the crates that are `pending`. Fails if the user's own code would change its meaning.
pub fn migrate(plan: &BundlePlan, texts: &mut Texts, pending: &[usize], compiler: &Rustc) -> Result<()> {
    let mut migration = Migration { plan, texts, compiler, compiled: HashMap::new() };
    for &index in pending {
        if !lints(plan, index, compiler.edition).is_empty() {
            migration.compile(index)?;
        }
    }
    Ok(())
}

/// The lints for the editions between a crate's and the file's.
pub fn lints(plan: &BundlePlan, index: usize, file: Edition) -> Vec<&'static str> {
    let krate = &plan.graph.crates[index];
    // Nothing can be done about another author's newer crate.
    let older = if krate.is_own { krate.edition.min(file) } else { krate.edition };
    let is_crossed = |edition| older < edition && edition <= krate.edition.max(file);
    let crossed = LINTS.iter().filter(|&&(edition, _)| is_crossed(edition) && !plan.has_stand_in(krate));
    crossed.map(|&(_, lint)| lint).collect()
}

impl Migration<'_> {
    /// Migrates the crate, after those that it uses. Returns the file that its users are compiled with.
    fn compile(&mut self, index: usize) -> Result<PathBuf> {
        if let Some(file) = self.compiled.get(&index) {
            return Ok(file.clone());
        }
        let krate = &self.plan.graph.crates[index];
        let file = self.compiler.edition;
        let compiler = self.compiler_of(index)?;
        let lints = lints(self.plan, index, file);
        let text = self.texts.entry(index).or_default();
        let preface = || format!("the {} edition of {} is built as {file}", krate.edition, krate.package);
        if krate.edition < Edition::E2021 && file >= Edition::E2021 && !lints.is_empty() {
            *text = with_narrow_patterns(text)?;
            if krate.is_own
                && let Some(name) = exported_with_into_iter(text)?.first()
            {
                let cure = "write iter(), or IntoIterator::into_iter(…)";
                bail!(
                    "{}: {name}! calls into_iter(), whose meaning for arrays has changed; {cure}",
                    preface()
                );
            }
        }
        let may_fix = krate.edition < file;
        // Generic code sets these off for types that it may never get, and only its author can mend it.
        if krate.is_own && lints.contains(&LINTS[2].1) {
            *text = rescope::rewrite(text, !may_fix, &compiler).with_context(preface)?;
        }
        let (source, checked) =
            fix(text, may_fix, |text| compiler.check(text, &lints)).with_context(preface)?;
        let differs = |lint: &&Diagnostic| match &*lint.code {
            DROP_ORDER => lint.loud_destructors > 1,
            code => OTHER_MEANING.contains(&code) && (!may_fix || lint.fixes.is_empty()),
        };
        if krate.is_own
            && let Some(lint) = checked.report.iter().find(differs)
        {
            let cure = if lint.code == DROP_ORDER { "give that value a name with `let`, or " } else { "" };
            let setting = if krate.folder == PathBuf::new() {
                format!("--edition {file} in {}", builder::languages::FILE)
            } else {
                format!("edition = \"{file}\" in its Cargo.toml")
            };
            bail!("{}: {}; {cure}put {setting}", preface(), lint.describe(&source));
        }
        if file >= Edition::E2024 && checked.report.iter().any(|lint| lint.code == NOW_DENIED) {
            text.insert_str(0, &format!("#![allow({NOW_DENIED})]\n"));
        }
        let file = checked.folder.join(format!("lib{}.rmeta", krate.name));
        self.compiled.insert(index, file.clone());
        Ok(file)
    }

    /// What compiles the crate by itself, in the older of the two editions.
    fn compiler_of(&mut self, index: usize) -> Result<Rustc> {
        let crates = &self.plan.graph.crates;
        let krate = &crates[index];
        let mut compiler =
            Rustc { edition: krate.edition.min(self.compiler.edition), ..self.compiler.clone() };
        for (name, other) in &krate.dependencies {
            // Cargo has built another author's crate as it is meant, and the user's own perhaps with `local`.
            let differs = crates[*other].is_own || self.plan.has_stand_in(&crates[*other]);
            let file = if differs && self.texts.contains_key(other) {
                self.compile(*other)?
            } else {
                crates[*other].compiled.clone()
            };
            compiler.options.push(rustc::option(&format!("--extern={name}="), &file));
        }
        let folders =
            self.compiled.values().map(|file| rustc::option("-Ldependency=", &file.with_file_name("")));
        compiler.options.extend(folders);
        // Two crates may have one name.
        compiler.options.extend(
            [format!("--crate-name={}", krate.name), format!("-Cmetadata=part{index}")].map(Into::into),
        );
        if index != 0 {
            compiler.harness.clear();
            compiler.options.push("--crate-type=lib".into());
        }
        Ok(compiler)
    }
}

/// Makes the fixes that `check` advises, if it may. Returns the text that was checked last, and what came of that.
fn fix(
    text: &mut String,
    may_fix: bool,
    check: impl Fn(&str) -> Result<Compiled>,
) -> Result<(String, Compiled)> {
    let mut round = 1;
    loop {
        let checked = check(text)?;
        rustc::refuse_errors(&checked.report, text)?;
        let (fixed, is_complete) = apply_fixes(text, if may_fix { &checked.report } else { &[] });
        let source = std::mem::replace(text, fixed);
        if is_complete || round == ROUNDS {
            return Ok((source, checked));
        }
        round += 1;
    }
}

/// From 2021 on, a macro's `pat` takes `a | b` whole. The lint misses the calls in other crates.
fn with_narrow_patterns(source: &str) -> Result<String> {
    let mut edits = Edits::new(source);
    syntax::each_token(source, |cursor| {
        if cursor.reads(-3, "$") && cursor.reads(-1, ": pat") {
            edits.replace(cursor.span(0, 0), "pat_param");
        }
    })?;
    Ok(edits.finish())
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
    let mut made = Vec::<(Span, String)>::new();
    let mut is_complete = true;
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
