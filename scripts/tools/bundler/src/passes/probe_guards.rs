//! Finds each `if let` that holds a guard, such as `cell.borrow()`, through its `else` in one edition only.
//!
//! rustc's lint overlooks a guard whose method is called through `Deref`, which is the usual way. So in a copy
//! of the source, each temporary value there gets a plain `if let` of its own, which never runs.

use crate::rustc::Diagnostic;
use crate::syntax::{self, edit::Edits, span};
use anyhow::Result;
use itertools::Itertools;
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Expr, ExprIf};

pub const LINT: &str = "if_let_rescope";

/// Returns the line of each. `check` compiles a text in an edition before 2024, with that lint.
pub fn find(source: &str, check: impl Fn(&str) -> Result<Vec<Diagnostic>>) -> Result<Vec<&str>> {
    let mut probes = Probes(Edits::new(source));
    probes.visit_file(&syntax::parse(source)?);
    let probed = probes.0.finish();
    if probed == source {
        return Ok(Vec::new());
    }
    let report = check(&probed)?;
    let places = report.iter().filter(|lint| lint.code == LINT).filter_map(|lint| lint.spans.first());
    let is_probe = |before: &&str| before.ends_with("(if false { if ");
    let befores = places.filter_map(|place| probed.get(..place.start)).filter(is_probe);
    Ok(befores
        .filter_map(|before| source.lines().nth(before.matches('\n').count()))
        .map(str::trim)
        .dedup()
        .collect())
}

struct Probes<'a>(Edits<'a>);

impl Visit<'_> for Probes<'_> {
    fn visit_expr_if(&mut self, branch: &ExprIf) {
        if let (Expr::Let(condition), Some(_)) = (&*branch.cond, &branch.else_branch) {
            for value in std::iter::successors(receiver(&condition.expr), |value| receiver(value)) {
                if matches!(value, Expr::Call(_) | Expr::MethodCall(_)) {
                    let copy = value.to_token_stream().to_string().replace('\n', " ");
                    let probe = format!(
                        "(if false {{ if let Some(_) = Some(&({copy})) {{}} else {{ (); }} loop {{}} }}, "
                    );
                    self.0.insert(span(value).start, probe);
                    self.0.insert(span(value).end, ").1");
                }
            }
        }
        visit::visit_expr_if(self, branch);
    }
}

/// What stands before the expression's last dot or index.
fn receiver(expression: &Expr) -> Option<&Expr> {
    match expression {
        Expr::MethodCall(call) => Some(&call.receiver),
        Expr::Field(field) => Some(&field.base),
        Expr::Index(index) => Some(&index.expr),
        Expr::Reference(reference) => receiver(&reference.expr),
        _ => None,
    }
}
