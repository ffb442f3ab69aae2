//! Writes out what proconio's `#[fastout]` does, for a judge that lacks it.

use crate::syntax::edit::Edits;
use crate::syntax::temporaries::temporaries;
use crate::syntax::{self, span};
use anyhow::Result;
use syn::punctuated::Punctuated;
use syn::{AttrStyle, Attribute, Item, Meta, Stmt, Token};

const REMARK: &str = "\n    // Output is buffered until this function returns.\n";
const BUFFERING: [&str; 4] = [
    "let fastout_stdout = std::io::stdout();",
    "let mut fastout_buffer = std::io::BufWriter::new(fastout_stdout.lock());",
    "macro_rules! print {
        ($($text:tt)*) => {{ std::io::Write::write_fmt(&mut fastout_buffer, format_args!($($text)*)).unwrap(); }};
    }",
    r#"macro_rules! println {
        () => { print!("\n") };
        ($($text:tt)*) => { print!("{}\n", format_args!($($text)*)) };
    }"#,
];

pub fn expand(source: &str) -> Result<String> {
    let tree = syntax::parse(source)?;
    let mut edits = Edits::new(source);
    let mut functions = Vec::new();
    for item in syntax::items(&tree) {
        match item {
            Item::Use(item) => {
                syntax::remove_imports(&mut edits, item, &|import| import.path == ["proconio", "fastout"])
            }
            Item::Fn(function) => functions.push((&function.attrs, &*function.block)),
            Item::Impl(block) => functions.extend(block.items.iter().filter_map(|item| match item {
                syn::ImplItem::Fn(method) => Some((&method.attrs, &method.block)),
                _ => None,
            })),
            _ => {}
        }
    }
    for (attributes, body) in functions {
        if let Some(guard) = attributes.iter().find_map(|attribute| take(attribute, source, &mut edits)) {
            let last_inner =
                attributes.iter().rfind(|attribute| matches!(attribute.style, AttrStyle::Inner(_)));
            let lines = BUFFERING.map(|statement| format!("    {guard}{statement}\n")).concat();
            let start = last_inner.map_or(span(body).start + 1, |inner| span(inner).end);
            edits.insert(start, format!("{REMARK}{lines}"));
            // The values in a last expression are dropped before the output is flushed.
            if let Some(Stmt::Expr(tail, None)) = body.stmts.last()
                && guard.is_empty()
                && !temporaries(tail, false).is_empty()
            {
                edits.insert(start, "let fastout_result = {");
                edits.insert(span(body).end - 1, "}; fastout_result");
            }
        }
    }
    Ok(edits.finish())
}

/// Removes `fastout` from the attribute, if it is there. Returns the `#[cfg]` that it stood under, or nothing.
fn take(attribute: &Attribute, source: &str, edits: &mut Edits) -> Option<String> {
    let is_fastout = |meta: &Meta| meta.path().segments.last().is_some_and(|last| last.ident == "fastout");
    if is_fastout(&attribute.meta) {
        edits.remove(span(attribute));
        return Some(String::new());
    }
    let parts = attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok()?;
    let fastout =
        parts.iter().skip(1).find(|part| attribute.path().is_ident("cfg_attr") && is_fastout(part))?;
    edits.remove_code(if parts.len() == 2 { span(attribute) } else { span(fastout) });
    Some(format!("#[cfg({})] ", &source[span(&parts[0])]))
}
