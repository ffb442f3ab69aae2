//! Builds the finished file, and finds what its judge may refuse. Judges change, so that only ever warns.

use crate::plan::BundlePlan;
use crate::rustc::{self, Compiled, Rustc};
use crate::syntax::{self, Cursor};
use crate::toolchain::JudgeToolchain;
use anyhow::Result;
use builder::judges::Version;
use proc_macro2::{Delimiter, Spacing, TokenTree};
use std::path::PathBuf;

/// Recent syntax: the minor version of the first Rust that has it, its name, and how to know it.
type Novelty = (u32, &'static str, fn(Cursor) -> bool);
const NOVELTIES: [Novelty; 3] = [
    (88, "a chain of `let`", is_let_chain),
    (89, "an array's length `_`", is_inferred_length),
    (95, "a guard with `if let`", is_let_guard),
];

pub struct Built {
    /// It holds the program `main`, and the list `main.d` of what that was built from.
    pub folder: PathBuf,
    pub warnings: Vec<String>,
    /// Whether one of those says that the judge would not build it.
    pub is_in_doubt: bool,
}

/// The file as its judge builds it, or failing that as `ours` does.
pub fn build(plan: &BundlePlan, toolchain: &JudgeToolchain, ours: &Rustc, text: &str) -> Result<Built> {
    let name = &plan.judge.name;
    std::thread::scope(|scope| {
        // The judge's own Rust knows best what it lacks.
        let guesses = match (&plan.judge.rust, &toolchain.folder) {
            (Some(Version(rust)), None) => Some(scope.spawn(move || too_new(name, rust, ours, text))),
            _ => None,
        };
        let mut built = build_somehow(plan, toolchain, ours, text)?;
        if let Some(guesses) = guesses {
            let novelties = guesses.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            built.is_in_doubt |= !novelties.is_empty();
            built.warnings.extend(novelties);
        }
        Ok(built)
    })
}

fn build_somehow(plan: &BundlePlan, toolchain: &JudgeToolchain, ours: &Rustc, text: &str) -> Result<Built> {
    let name = &plan.judge.name;
    let plain = |compiled: Compiled| {
        rustc::refuse_errors(&compiled.report, text)?;
        Ok(Built { folder: compiled.folder, warnings: Vec::new(), is_in_doubt: false })
    };
    let mut our_build = None;
    if toolchain.is_like_ours(plan) {
        let built = ours.build(text)?;
        // The user's settings for Cargo, such as `panic = "abort"`, may have made crates that suit no plain build.
        if built.first_error().is_none() || plan.outside.is_empty() {
            return plain(built);
        }
        our_build = Some(built);
    }
    let judges_build = toolchain.compiler(plan, ours).and_then(|judges| judges.build(text));
    let is_in_doubt = judges_build.is_ok();
    let warning = match judges_build {
        Ok(built) => match built.first_error() {
            None => return plain(built),
            Some(error) => {
                format!("the file does not build on the versions that {name} has: {}", error.describe(text))
            }
        },
        Err(fault) => format!("the file was not tried on the versions that {name} has: {fault}"),
    };
    let built = plain(our_build.map_or_else(|| ours.build(text), Ok)?)?;
    Ok(Built { warnings: vec![warning], is_in_doubt, ..built })
}

/// What the `rust` of the judge `name` lacks, as far as a newer one can tell.
fn too_new(name: &str, rust: &str, compiler: &Rustc, text: &str) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    for diagnostic in compiler.newer_than(text, rust) {
        let described = diagnostic.describe(text);
        faults.push(described.split_once(" but ").map_or(&*described, |(_, fault)| fault).to_string());
    }
    let minor = rust.split('.').nth(1).and_then(|minor| minor.parse().ok()).unwrap_or(u32::MAX);
    syntax::each_token(text, |cursor| {
        for (since, novelty, _) in
            NOVELTIES.iter().filter(|(since, _, is_at)| minor < *since && is_at(cursor))
        {
            let line = syntax::line_at(text, cursor.span(0, 0).start);
            faults.push(format!("{novelty} needs 1.{since}, at `{line}`"));
        }
    })?;
    Ok(faults.iter().map(|fault| format!("{name} has Rust {rust}, but {fault}")).collect())
}

fn is_inferred_length(cursor: Cursor) -> bool {
    let brackets = cursor.parent.and_then(|parent| parent.group(0));
    cursor.reads(-1, "; _") && brackets.is_some_and(|group| group.delimiter() == Delimiter::Bracket)
}

fn is_let_chain(cursor: Cursor) -> bool {
    cursor.reads(-2, "& & let") || after_pattern(cursor).skip(2).any(|next| next.reads(0, "& &"))
}

fn is_let_guard(cursor: Cursor) -> bool {
    after_pattern(cursor).any(|next| next.reads(0, "= >"))
}

/// If this is the `let` of a condition, the tokens from its `=` to the next block or arrow.
fn after_pattern(cursor: Cursor) -> impl Iterator<Item = Cursor> {
    let is_condition = ["if let", "while let", "& let"].iter().any(|words| cursor.reads(-1, words));
    let reach = if is_condition { isize::MAX } else { 0 };
    let rest = (1..reach).map_while(move |offset| cursor.shifted(offset));
    let is_equals = |next: &Cursor| matches!(next.get(0), Some(TokenTree::Punct(mark)) if mark.as_char() == '=' && mark.spacing() == Spacing::Alone);
    rest.skip_while(move |next| !is_equals(next))
        .take_while(|next| !next.is_braces(0) && !next.reads(-1, "= >"))
}
