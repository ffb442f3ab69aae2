//! Finds the two places where the 2024 edition drops temporary values sooner, inside macros too.

use super::{Span, as_mark, refilled, span};
use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{BinOp, Block, Expr, ExprIf, File, Macro, Stmt, Token};

pub struct DropSite {
    pub span: Span,
    pub shape: Shape,
    /// The values in it that may be dropped at another time, the outermost first.
    pub temporaries: Vec<Span>,
}

pub enum Shape {
    /// `if let PATTERN = VALUE THEN else OTHERWISE`. From 2024 on, they are dropped before `else`.
    IfLet { pattern: Span, value: Span, then: Span, otherwise: Span },
    /// A block's last expression. From 2024 on, they are dropped before the block's variables.
    /// If the block is an operand, they used to outlive the other operands too.
    Tail { is_operand: bool },
}

/// The outermost come first.
pub fn sites(file: &File) -> Vec<DropSite> {
    let mut finder = Finder::default();
    finder.visit_file(file);
    finder.sites
}

#[derive(Default)]
struct Finder {
    sites: Vec<DropSite>,
    /// The blocks that are a part of a larger expression.
    operands: Vec<Span>,
}

impl Visit<'_> for Finder {
    fn visit_block(&mut self, block: &Block) {
        // A `let` outside the block may keep what a reference points to.
        if let Some(Stmt::Expr(tail, None)) = block.stmts.last()
            && !matches!(tail, Expr::Reference(_))
        {
            let shape = Shape::Tail { is_operand: self.operands.contains(&span(block)) };
            self.sites.push(DropSite { span: span(tail), shape, temporaries: temporaries(tail, false) });
        }
        visit::visit_block(self, block);
    }

    fn visit_expr(&mut self, expression: &Expr) {
        self.operands.extend(operands(expression).iter().filter_map(|(operand, _)| match operand {
            Expr::Block(inner) => Some(span(&inner.block)),
            Expr::Unsafe(inner) => Some(span(&inner.block)),
            _ => None,
        }));
        visit::visit_expr(self, expression);
    }

    fn visit_expr_if(&mut self, branch: &ExprIf) {
        if let (Expr::Let(condition), Some((_, otherwise))) = (&*branch.cond, &branch.else_branch) {
            let pattern = span(&condition.pat);
            let value = span(&condition.expr);
            let then = span(&branch.then_branch);
            self.sites.push(DropSite {
                span: span(&branch.if_token).start..span(otherwise).end,
                shape: Shape::IfLet { pattern, value, then, otherwise: span(otherwise) },
                temporaries: temporaries(&condition.expr, true),
            });
        }
        visit::visit_expr_if(self, branch);
    }

    fn visit_macro(&mut self, call: &Macro) {
        if call.path.segments.last().is_some_and(|last| last.ident != "stringify") {
            self.visit_tokens(with_plain_variables(call.tokens.clone()));
        }
    }
}

impl Finder {
    /// Visits whatever parses as code, or else what the brackets in it hold.
    fn visit_tokens(&mut self, tokens: TokenStream) {
        if let Some(arguments) = arguments(tokens.clone()) {
            arguments.iter().for_each(|argument| self.visit_expr(argument));
        } else if let Ok(statements) = Block::parse_within.parse2(tokens.clone()) {
            statements.iter().for_each(|statement| self.visit_stmt(statement));
        } else {
            for token in tokens {
                let TokenTree::Group(group) = token else { continue };
                self.visit_tokens(group.stream());
            }
        }
    }
}

/// The values that an expression makes and does not give away. Its own counts if it `is_borrowed`.
pub fn temporaries(expression: &Expr, is_borrowed: bool) -> Vec<Span> {
    let is_made = match expression {
        Expr::Call(_) | Expr::MethodCall(_) | Expr::Struct(_) | Expr::Macro(_) => true,
        Expr::Try(_) | Expr::Await(_) | Expr::If(_) | Expr::Match(_) | Expr::Block(_) | Expr::Unsafe(_) => {
            true
        }
        // A unit struct, by the usual style of its name.
        Expr::Path(path) => path
            .path
            .get_ident()
            .map(Ident::to_string)
            .is_some_and(|name| name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)),
        _ => false,
    };
    let is_wrapper = matches!(expression, Expr::Paren(_) | Expr::Tuple(_) | Expr::Array(_));
    // These standard macros keep their arguments' values. Another macro's may be no expressions.
    let arguments = match expression {
        Expr::Macro(call) if ["write", "writeln", "vec"].iter().any(|name| call.mac.path.is_ident(name)) => {
            arguments(call.mac.tokens.clone())
        }
        _ => None,
    };
    let inner =
        operands(expression).into_iter().chain(arguments.iter().flatten().map(|argument| (argument, true)));
    let inner =
        inner.flat_map(|(operand, borrows)| temporaries(operand, borrows || is_wrapper && is_borrowed));
    let own = if is_made && is_borrowed { vec![span(expression)] } else { Vec::new() };
    own.into_iter().chain(inner).collect()
}

/// The parts whose temporary values live as long as the expression's own, and whether it may only borrow each.
fn operands(expression: &Expr) -> Vec<(&Expr, bool)> {
    let (borrowed, taken): (Vec<&Expr>, Vec<&Expr>) = match expression {
        Expr::MethodCall(call) => (vec![&call.receiver], call.args.iter().collect()),
        Expr::Call(call) => (vec![], call.args.iter().collect()),
        Expr::Field(field) => (vec![&field.base], vec![]),
        Expr::Index(index) => (vec![&index.expr], vec![&index.index]),
        Expr::Reference(reference) => (vec![&reference.expr], vec![]),
        Expr::Unary(unary) => (vec![&unary.expr], vec![]),
        Expr::Binary(binary) if !matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
            (vec![&binary.left, &binary.right], vec![])
        }
        Expr::Assign(assignment) => (vec![&assignment.left], vec![&assignment.right]),
        Expr::Match(choice) => (vec![&choice.expr], vec![]),
        Expr::If(branch) if matches!(*branch.cond, Expr::Let(_)) => (vec![], vec![&branch.cond]),
        Expr::Let(condition) => (vec![&condition.expr], vec![]),
        Expr::Paren(inner) => (vec![], vec![&inner.expr]),
        Expr::Try(inner) => (vec![], vec![&inner.expr]),
        Expr::Cast(inner) => (vec![], vec![&inner.expr]),
        Expr::Tuple(tuple) => (vec![], tuple.elems.iter().collect()),
        Expr::Array(array) => (vec![], array.elems.iter().collect()),
        Expr::Range(range) => (vec![], range.start.iter().chain(&range.end).map(|end| &**end).collect()),
        Expr::Struct(value) => (vec![], value.fields.iter().map(|field| &field.expr).collect()),
        _ => (vec![], vec![]),
    };
    borrowed.into_iter().map(|part| (part, true)).chain(taken.into_iter().map(|part| (part, false))).collect()
}

fn arguments(tokens: TokenStream) -> Option<Vec<Expr>> {
    Punctuated::<Expr, Token![,]>::parse_terminated.parse2(tokens).ok().map(Vec::from_iter)
}

/// With a plain name for each `$name`, so that a macro's rules parse.
fn with_plain_variables(tokens: TokenStream) -> TokenStream {
    let mut plain: Vec<TokenTree> = Vec::new();
    for token in tokens {
        let dollar = plain.pop_if(|last| as_mark(last) == Some('$') && matches!(token, TokenTree::Ident(_)));
        plain.push(match (dollar, token) {
            (Some(dollar), name) => {
                Ident::new("variable", dollar.span().join(name.span()).unwrap_or(name.span())).into()
            }
            (None, TokenTree::Group(group)) => refilled(&group, with_plain_variables(group.stream())),
            (None, other) => other,
        });
    }
    plain.into_iter().collect()
}
