//! Ways to find things in Rust source: as tokens, which reach inside macros, and as items.

mod cursor;
pub mod edit;
pub mod effects;
pub mod extents;
pub mod gaps;
pub mod scopes;
pub mod temporaries;

pub use self::cursor::{BEFORE_PATHS, Cursor, each_token, each_token_in};

use self::edit::Edits;
use anyhow::{Context, Result, anyhow};
use proc_macro2::{Group, TokenStream, TokenTree};
use std::{fs, path::Path};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Attribute, Expr, ExprLit, File, Item, ItemUse, Lit, UseTree};

/// Some bytes of a source.
pub type Span = std::ops::Range<usize>;

/// A file as the compiler sees it, ending in a line end.
pub fn read(file: &Path) -> Result<String> {
    let unreadable = || format!("cannot read {}", file.display());
    let bytes = fs::read(file).with_context(unreadable)?;
    let text = str::from_utf8(&support::text::decode(&bytes)).with_context(unreadable)?.replace("\r\n", "\n");
    let has_shebang = text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('['));
    let code = if has_shebang { text.split_once('\n').unwrap_or_default().1 } else { &text };
    Ok(format!("{}\n", code.trim_end()))
}

pub fn parse(source: &str) -> Result<File> {
    syn::parse_str(source).map_err(|error| anyhow!("line {}: {error}", error.span().start().line))
}

pub fn lex(source: &str) -> Result<TokenStream> {
    source
        .parse()
        .map_err(|error: proc_macro2::LexError| anyhow!("line {}: {error}", error.span().start().line))
}

pub fn span(node: &impl Spanned) -> Span {
    node.span().byte_range()
}

/// The line that holds that byte, without its indentation.
pub fn line_at(source: &str, byte: usize) -> &str {
    let start = source[..byte].rfind('\n').map_or(0, |end| end + 1);
    source[start..].lines().next().unwrap_or_default().trim()
}

pub fn find_attribute<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes
        .iter()
        .find(|attribute| attribute.path().segments.last().is_some_and(|last| last.ident == name))
}

/// The character of a token that is a punctuation mark.
pub fn as_mark(token: &TokenTree) -> Option<char> {
    if let TokenTree::Punct(mark) = token { Some(mark.as_char()) } else { None }
}

/// The same brackets, at the same place in the text, around other tokens.
pub fn refilled(group: &Group, tokens: TokenStream) -> TokenTree {
    let mut refilled = Group::new(group.delimiter(), tokens);
    refilled.set_span(group.span());
    refilled.into()
}

/// The value of an expression that is a string literal.
pub fn string(expression: &Expr) -> Option<String> {
    if let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) = expression { Some(text.value()) } else { None }
}

/// Every identifier, as often as it occurs.
pub fn names(source: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    each_token(source, |cursor| names.extend(cursor.name()))?;
    Ok(names)
}

/// The source moved in by one level. rustfmt cannot be left to it, as it skips most macros.
pub fn indent(source: &str) -> Result<String> {
    let mut edits = Edits::new(source);
    lines_of_code(source)?.into_iter().for_each(|start| edits.insert(start, "    "));
    Ok(edits.finish())
}

/// Where each line starts that is neither empty nor a part of a string.
fn lines_of_code(source: &str) -> Result<Vec<usize>> {
    let mut strings = Vec::new();
    each_token(source, |cursor| {
        if let Some(TokenTree::Literal(literal)) = cursor.get(0) {
            let bytes = literal.span().byte_range();
            let is_doc = source[bytes.clone()].starts_with('/');
            let has_lines = source[bytes.clone()].contains('\n');
            if has_lines && !is_doc {
                strings.push(bytes);
            }
        }
    })?;
    let starts = [0].into_iter().chain(source.match_indices('\n').map(|(at, _)| at + 1));
    let is_in_string = |start: usize| strings.iter().any(|string| string.start < start && start < string.end);
    let is_empty = |start: usize| source.as_bytes().get(start).is_none_or(|&byte| byte == b'\n');
    Ok(starts.filter(|&start| !is_empty(start) && !is_in_string(start)).collect())
}

/// Every item, however deep in modules and functions.
pub fn items(file: &File) -> Vec<&Item> {
    struct Items<'a>(Vec<&'a Item>);
    impl<'a> Visit<'a> for Items<'a> {
        fn visit_item(&mut self, item: &'a Item) {
            self.0.push(item);
            syn::visit::visit_item(self, item);
        }
    }
    let mut items = Items(Vec::new());
    items.visit_file(file);
    items.0
}

/// One thing that a `use` brings in.
pub struct Import {
    /// Its path, which ends in `*` for a glob. A closing `self` is left out.
    pub path: Vec<String>,
    /// The name that it gets.
    pub name: String,
    /// The bytes of its last segment, with any `as`.
    pub span: Span,
}

pub fn imports(item: &ItemUse) -> Vec<Import> {
    imports_in(&item.tree, &[])
}

fn imports_in(tree: &UseTree, prefix: &[String]) -> Vec<Import> {
    let longer = |segment: String| {
        prefix.iter().cloned().chain(Some(segment).filter(|segment| segment != "self")).collect::<Vec<_>>()
    };
    let (path, new_name) = match tree {
        UseTree::Path(path) => return imports_in(&path.tree, &[prefix, &[path.ident.to_string()]].concat()),
        UseTree::Group(group) => {
            return group.items.iter().flat_map(|tree| imports_in(tree, prefix)).collect();
        }
        UseTree::Name(name) => (longer(name.ident.to_string()), None),
        UseTree::Rename(rename) => (longer(rename.ident.to_string()), Some(rename.rename.to_string())),
        UseTree::Glob(_) => (longer("*".into()), None),
    };
    vec![Import { name: new_name.or(path.last().cloned()).unwrap_or_default(), path, span: span(tree) }]
}

/// Removes the imports that are `doomed`, and the braces and the `use` that they leave empty.
pub fn remove_imports(edits: &mut Edits, item: &ItemUse, doomed: &dyn Fn(&Import) -> bool) {
    fn branches(tree: &UseTree) -> Vec<&UseTree> {
        match tree {
            UseTree::Path(path) => branches(&path.tree),
            UseTree::Group(group) => {
                group.items.iter().flat_map(|tree| [vec![tree], branches(tree)].concat()).collect()
            }
            _ => Vec::new(),
        }
    }
    let imports = imports(item);
    // The branches inside one that goes are dropped with it.
    for piece in [span(item)].into_iter().chain(branches(&item.tree).into_iter().map(span)) {
        if imports.iter().filter(|import| piece.contains(&import.span.start)).all(doomed) {
            edits.remove_code(piece);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn indenting_changes_no_string_and_no_empty_line() {
        let source = "/** A\ndoc. */\nfn a() {\n\nb(\"one\ntwo\");\n}\n";
        let indented = "    /** A\n    doc. */\n    fn a() {\n\n    b(\"one\ntwo\");\n    }\n";
        assert_eq!(super::indent(source).unwrap(), indented);
    }
}
