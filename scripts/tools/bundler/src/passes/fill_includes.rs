//! Fills in what the compiler would take from beside the source: `include!` and its kin, and `env!`.

use crate::crates::Crate;
use crate::syntax;
use crate::syntax::edit::Edits;
use anyhow::{Context, Result};
use proc_macro2::{Literal, TokenStream};
use std::fs;
use std::path::Path;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Expr, Token};

/// Gives the text of a file of items, with its modules.
type Loader = fn(&Path, &Crate) -> Result<String>;

/// Paths are relative to `folder`.
pub fn fill(source: &str, folder: &Path, krate: &Crate, load: Loader) -> Result<String> {
    let mut calls = Vec::new();
    syntax::each_token(source, |cursor| {
        for name in ["include", "include_str", "include_bytes", "env"] {
            if let Some((span, arguments)) = cursor.standard_call(name) {
                let statements_end = if cursor.reads(3, ";") { cursor.span(0, 3).end } else { span.end };
                calls.push((name, span, statements_end, arguments));
            }
        }
    })?;

    let mut edits = Edits::new(source);
    for (name, span, statements_end, arguments) in calls {
        // Anything less plain is left to fail when the submission is compiled.
        let Some(argument) = strings(arguments, krate).and_then(|strings| strings.into_iter().next()) else {
            continue;
        };
        let path = folder.join(&argument);
        let unreadable = || format!("cannot read {}", path.display());
        match name {
            "env" => {
                if let Some(value) = krate.variables.get(&argument) {
                    edits.replace(span, Literal::string(value).to_string());
                }
            }
            "include_str" => edits.replace(
                span,
                Literal::string(&fs::read_to_string(&path).with_context(unreadable)?).to_string(),
            ),
            "include_bytes" => edits
                .replace(span, Literal::byte_string(&fs::read(&path).with_context(unreadable)?).to_string()),
            _ => match syntax::read(&path)? {
                code if syn::parse_str::<Expr>(&code).is_ok() => edits.replace(
                    span,
                    format!("({}\n)", fill(&code, path.parent().unwrap_or(folder), krate, load)?.trim_end()),
                ),
                _ => edits.replace(span.start..statements_end, load(&path, krate)?),
            },
        }
    }
    Ok(edits.finish())
}

/// The values of a macro's arguments, if each is a string, or `concat!` or `env!` of such.
fn strings(arguments: TokenStream, krate: &Crate) -> Option<Vec<String>> {
    let value = |argument: Expr| match argument {
        Expr::Macro(call) if call.mac.path.is_ident("concat") => {
            Some(strings(call.mac.tokens, krate)?.concat())
        }
        Expr::Macro(call) if call.mac.path.is_ident("env") => {
            krate.variables.get(strings(call.mac.tokens, krate)?.first()?).cloned()
        }
        other => syntax::string(&other),
    };
    Punctuated::<Expr, Token![,]>::parse_terminated.parse2(arguments).ok()?.into_iter().map(value).collect()
}
