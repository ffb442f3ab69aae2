//! Writes out what proconio's `#[fastout]` does, for a judge that lacks it.

use crate::syntax::edit::Edits;
use crate::syntax::{self, find_attribute, span};
use anyhow::Result;
use syn::{AttrStyle, Item};

const BUFFERING: &str = "
    // Output is buffered until this function returns.
    let fastout_stdout = std::io::stdout();
    let mut fastout_buffer = std::io::BufWriter::new(fastout_stdout.lock());
    macro_rules! print {
        ($($text:tt)*) => { std::io::Write::write_fmt(&mut fastout_buffer, format_args!($($text)*)).unwrap() };
    }
    macro_rules! println {
        () => { print!(\"\\n\") };
        ($($text:tt)*) => { print!(\"{}\\n\", format_args!($($text)*)) };
    }
";

pub fn expand(source: &str) -> Result<String> {
    let (tree, mut edits) = (syntax::parse(source)?, Edits::new(source));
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
        if let Some(attribute) = find_attribute(attributes, "fastout") {
            let last_inner =
                attributes.iter().rfind(|attribute| matches!(attribute.style, AttrStyle::Inner(_)));
            edits.remove(span(attribute));
            edits.insert(last_inner.map_or(span(body).start + 1, |inner| span(inner).end), BUFFERING);
        }
    }
    Ok(edits.finish())
}
