//! Rewrites a crate that crosses the 2024 edition, so that it drops its temporary values when it did.
//!
//! Only a value with a destructor that matters, such as `cell.borrow()`, needs that. rustc's lints overlook
//! most of those. So in a copy of the source, each temporary value gets a probe that the lint cannot miss.

use crate::rustc::{self, Diagnostic, Rustc};
use crate::syntax::temporaries::{self, DropSite, Shape};
use crate::syntax::{self, edit::Edits};
use anyhow::{Result, bail};
use itertools::Itertools;

const LINT: &str = "if_let_rescope";
/// A probe's variable is named so, with the number of its site.
const PROBE: &str = "probe_of_site_";
/// The codes of the borrow checker's errors.
const BORROW_ERRORS: [&str; 2] = ["E05", "E0499"];

/// `compiler` has the older of the two editions. If the source `is_newer`, that is the file's.
pub fn rewrite(source: &str, is_newer: bool, compiler: &Rustc) -> Result<String> {
    let mut sites = temporaries::sites(&syntax::parse(source)?);
    // What a macro is given cannot be seen from its rules.
    let is_open = |site: &DropSite| matches!(&site.shape, Shape::IfLet { value, .. } if source[value.clone()].contains('$'));
    sites.retain(|site| match site.shape {
        Shape::Tail { is_operand: false } if !is_newer => false,
        _ => !site.temporaries.is_empty() || is_open(site),
    });
    if sites.is_empty() {
        return Ok(source.into());
    }
    let probed = with_probes(source, &sites);
    let report = compiler.check(&probed, &[LINT])?.report;
    // No lint runs after an error, so then every site is taken to matter.
    let is_blind = report.iter().any(|diagnostic| diagnostic.is_error);
    if is_blind {
        // Newer code may not even compile until it is rewritten.
        let errors = compiler.check(source, &[])?.report;
        let borrows =
            errors.iter().filter(|error| BORROW_ERRORS.iter().any(|code| error.code.starts_with(code)));
        let at_fault = |error: &Diagnostic| {
            sites.iter().rposition(|site| error.spans.iter().any(|at| site.span.contains(&at.start)))
        };
        let faulty = borrows.filter_map(at_fault).sorted().dedup().map(|index| &sites[index]).collect_vec();
        let mended = rewritten(source, &faulty, is_newer);
        if is_newer && !faulty.is_empty() && compiler.check(&mended, &[])?.report.len() < errors.len() {
            return rewrite(&mended, is_newer, compiler);
        }
        rustc::refuse_errors(&errors, source)?;
    }

    let mut chosen = Vec::new();
    for (index, site) in sites.iter().enumerate() {
        let probe = format!("let Some(_) = Some(&{{ {PROBE}{index} }})");
        let is_probe = |lint: &&Diagnostic| {
            lint.spans.iter().any(|at| probed[at.start..].trim_start_matches("if ").starts_with(&probe))
        };
        let lints = report.iter().filter(is_probe).collect_vec();
        let may_be_loud = is_blind || lints.iter().any(|lint| lint.loud_destructors > 0);
        if !is_newer && matches!(site.shape, Shape::Tail { .. }) && may_be_loud {
            let line = syntax::line_at(source, site.span.start);
            bail!("the 2024 edition drops a value sooner, at `{line}`; give that value a name with `let`");
        }
        if is_blind || !lints.is_empty() || is_open(site) {
            chosen.push(site);
        }
    }
    Ok(rewritten(source, &chosen, is_newer))
}

/// Each probe gives its value on, and never runs.
fn with_probes(source: &str, sites: &[DropSite]) -> String {
    let values = sites
        .iter()
        .enumerate()
        .flat_map(|(index, site)| site.temporaries.iter().map(move |value| (value, index)));
    let values = values.sorted_by_key(|(value, _)| (value.start, usize::MAX - value.end)).collect_vec();
    let mut edits = Edits::new(source);
    values.iter().for_each(|(value, _)| edits.insert(value.start, "(match ("));
    for (value, index) in values.iter().rev() {
        let name = format!("{PROBE}{index}");
        let probe =
            format!("if false {{ if let Some(_) = Some(&{{ {name} }}) {{}} else {{ (); }} loop {{}} }}");
        edits.insert(value.end, format!(") {{ {name} => {{ {probe} {name} }} }})"));
    }
    edits.finish()
}

/// In every edition, a statement and a `match`'s arm drop their temporary values at once, and a `match` keeps those of
/// its subject through its arms. Each value stays where its type is expected, so it is coerced as before.
fn rewritten(source: &str, sites: &[&DropSite], is_newer: bool) -> String {
    let mut edits = Edits::new(source);
    let mut closers = Vec::new();
    for DropSite { span, shape, .. } in sites {
        match shape {
            Shape::Tail { .. } if is_newer => {
                edits.insert(span.start, "match () { () => ");
                closers.push((span.end, " }"));
            }
            Shape::Tail { .. } => {}
            Shape::IfLet { then, otherwise, .. } if is_newer && !may_leave_loop(&source[span.clone()]) => {
                edits.insert(span.start, "{ 'if_let: { ");
                edits.insert(then.start, "{ break 'if_let ");
                edits.replace(then.end..otherwise.start, "; }; ");
                closers.push((span.end, " } }"));
            }
            Shape::IfLet { then, otherwise, .. } if is_newer => {
                edits.insert(span.start, "{ let if_matched = ");
                edits.insert(then.start, "{ Some(");
                edits.replace(
                    then.end..otherwise.start,
                    ") } else { None }; match if_matched { Some(value) => value, None => ",
                );
                closers.push((span.end, " } }"));
            }
            Shape::IfLet { pattern, value, then, otherwise } => {
                edits.replace(span.start..value.start, "{ match ");
                edits.replace(value.end..then.start, format!(" {{ {} => ", &source[pattern.clone()]));
                edits.replace(then.end..otherwise.start, " _ => ");
                closers.push((span.end, " } }"));
            }
        }
    }
    closers.into_iter().rev().for_each(|(at, text)| edits.insert(at, text));
    edits.finish()
}

/// Whether the code may have a `break` or a `continue`, which a labelled block does not let through.
fn may_leave_loop(code: &str) -> bool {
    code.contains("break") || code.contains("continue") || code.contains('$')
}
