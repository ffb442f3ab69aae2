//! Chooses what goes into the file, and finishes it: formatted, made to fit, and built as its judge builds it.

use crate::crates::{Crate, Graph, notice};
use crate::draft::{Draft, TOO_LARGE};
use crate::limits::{self, Built};
use crate::passes::{evaluate_cfg, minify};
use crate::plan::{BundlePlan, PROCONIO};
use crate::rustc::{self, Rustc};
use crate::syntax;
use crate::toolchain::JudgeToolchain;
use anyhow::{Result, bail, ensure};
use builder::freshness::prerequisites;
use builder::judges::{OnlineJudge, OnlineJudges, Version};
use cargo_metadata::Edition;
use itertools::Itertools;
use std::collections::BTreeSet;
use std::fs;
use support::console;

/// The judge with the most crates. One that cannot go into a file stays a `use` line for it.
const WELL_STOCKED: &str = "atcoder";

pub struct Bundle {
    pub text: String,
    /// What the judge would make of it.
    pub built: Built,
    pub compiler: Rustc,
}

/// The program's one file as it is, if that needs no other, fits, and builds and means the same on the judge.
pub fn unchanged(graph: &Graph, judge: &OnlineJudge) -> Option<Bundle> {
    let file = &graph.crates[0].root;
    let text = fs::read_to_string(file).ok().filter(|text| judge.fits(text))?;
    let plain = syntax::read(file).ok()?;
    let plan = BundlePlan::new(graph, judge);
    let compiler = plan.compiler_if_unchanged(plain.clone())?;
    let built = limits::build(&plan, &JudgeToolchain::of(judge, &graph.checkout), &compiler, &plain).ok()?;
    let sources = prerequisites(&fs::read_to_string(built.folder.join("main.d")).ok()?);
    if sources.len() == 1 { Some(Bundle { text, built, compiler }) } else { None }
}

pub fn make(graph: &Graph, judge: &OnlineJudge, judges: &OnlineJudges, problem: &str) -> Result<Bundle> {
    let plan = BundlePlan::new(graph, judge);
    let mut draft = plan.draft().or_else(|error| without_unbundlable(&plan, judges, problem, error))?;
    finish(&plan, &draft, &draft.trimmed, problem).or_else(|fault| {
        ensure!(draft.trimmed != draft.source, fault);
        draft.warnings.push(format!("{TOO_LARGE}; without its unused imports, {fault:#}"));
        finish(&plan, &draft, &draft.source, problem)
    })
}

/// Does now what the first submission of such a crate to that judge would have to wait for.
pub fn warm(graph: &Graph, judge: &OnlineJudge) {
    let plan = BundlePlan::new(graph, judge);
    let toolchain = JudgeToolchain::of(judge, &graph.checkout);
    let compiler = plan.warm();
    let own_build = || {
        if toolchain.is_like_ours(&plan) { Ok(()) } else { toolchain.compiler(&plan, &compiler).map(drop) }
    };
    if let Err(fault) = toolchain.fetch().and_then(|()| own_build()) {
        console::note(&format!("warning: cannot get the crates of {}: {fault}", judge.name));
    }
}

/// The plan has failed with `error`. Finds the crates that cannot go into the file, and either
/// leaves them to the judge or names them.
fn without_unbundlable<'a>(
    plan: &BundlePlan<'a>,
    judges: &OnlineJudges,
    problem: &str,
    error: anyhow::Error,
) -> Result<Draft<'a>> {
    let crates = &plan.graph.crates;
    let used = crates.iter().filter(|krate| krate.is_own).flat_map(|krate| &krate.dependencies);
    let lacking: BTreeSet<_> = used
        .map(|&(_, index)| index)
        .filter(|index| !crates[*index].is_own && !plan.outside.contains(index))
        .collect();
    let leaving =
        |left: &BTreeSet<usize>| BundlePlan { outside: &plan.outside | left, ..plan.clone() }.draft();
    if lacking.is_empty() || leaving(&lacking).is_err() {
        return Err(error);
    }
    let is_unbundlable =
        |&index: &usize| lacking.len() == 1 || leaving(&(&lacking - &[index].into())).is_err();
    let unbundlable: BTreeSet<_> = lacking.iter().copied().filter(is_unbundlable).collect();
    let names = unbundlable.iter().map(|&index| &crates[index].package).join(" and ");
    if let Some(proconio) =
        unbundlable.iter().map(|&index| &crates[index]).find(|krate| plan.has_stand_in(krate))
    {
        let stocked = judges.builder_of(WELL_STOCKED);
        match stocked.crates.get(PROCONIO) {
            _ if proconio.is_supplied_by(&stocked) => {
                bail!("{error:#}; the `{WELL_STOCKED}` form has all of proconio")
            }
            Some(Version(version)) => bail!(
                "{error:#}; proconio's stand-in lacks that, and {WELL_STOCKED} has proconio {version}, not {}; use that version",
                proconio.version
            ),
            None => {}
        }
    }
    if plan.judge.name == WELL_STOCKED {
        console::note(&format!(
            "warning: {names} cannot go into the file, and is left to {WELL_STOCKED}, which may lack it"
        ));
        return leaving(&unbundlable);
    }
    match &*names {
        "" => Err(error),
        _ => bail!(
            "{problem} uses {names}, which this judge lacks, and which cannot go into the file; {error:#}"
        ),
    }
}

/// `source` is one of the draft's two texts.
fn finish(plan: &BundlePlan, draft: &Draft, source: &str, problem: &str) -> Result<Bundle> {
    let Draft { compiler, written_in, modules, warnings, .. } = draft;
    if let Some(&at) = evaluate_cfg::open_features(source)?.first() {
        let cure = "name the feature in the `cfg` itself, outside any exported macro";
        bail!("a macro hides whose or which feature this is, at `{}`; {cure}", syntax::line_at(source, at));
    }
    let lines = |text: &str| text.lines().filter(|line| !line.trim().is_empty()).count();
    let is_joined = syntax::names(source)?.contains(&"mod".into());
    let formatted = rustc::format(source, compiler);
    if formatted.is_none() {
        console::note_once("rustfmt is missing or failed, so the file is not formatted");
    }
    // A file with no modules keeps its author's layout, if that is shorter.
    let body = formatted
        .as_deref()
        .filter(|formatted| is_joined || lines(formatted) <= lines(source))
        .unwrap_or(source);

    let mut heading = format!("// Problem: {problem}. Judge: {}.\n", plan.judge.name);
    if *written_in > Edition::E2018 {
        heading += &format!("// Written for Rust's {written_in} edition.\n");
    }
    let body = body.trim();
    let notices = notices(plan, body, modules)?;
    let whole = |body: &str| format!("{heading}\n{body}\n{notices}");
    let mut text = whole(body);
    if !plan.judge.fits(&text) {
        let minified: Vec<_> = minify::STEPS.iter().map(|&step| minify::apply(body, step)).try_collect()?;
        text = minified.iter().map(|body| whole(body)).find(|text| plan.judge.fits(text)).unwrap_or(text);
    }

    let mut built =
        limits::build(plan, &JudgeToolchain::of(plan.judge, &plan.graph.checkout), compiler, &text)?;
    built.warnings = warnings.iter().chain(&built.warnings).unique().cloned().collect();
    Ok(Bundle { text, built, compiler: compiler.clone() })
}

/// The notices that other authors' crates in the `body` need.
fn notices(plan: &BundlePlan, body: &str, modules: &[(&Crate, String)]) -> Result<String> {
    let mut notices = String::new();
    for item in syntax::parse(body)?.items {
        if let syn::Item::Mod(item) = &item
            && let Some((krate, module)) = modules.iter().find(|(_, module)| item.ident == module)
            && !krate.is_own
            && !plan.has_stand_in(krate)
        {
            notices += &format!("\n{}", notice::of(krate, module));
        }
    }
    Ok(notices)
}
