//! Ways to find things in Rust source: as tokens, which reach inside macros, and as items.

use crate::Result;
use crate::edit::{Edits, Span};
use proc_macro2::{Group, TokenStream, TokenTree};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Attribute, Expr, ExprLit, File, Item, ItemUse, Lit, UseTree};

pub fn parse(source: &str) -> Result<File> {
    syn::parse_str(source).map_err(|error| format!("line {}: {error}", error.span().start().line))
}

pub fn span(node: &impl Spanned) -> Span {
    node.span().byte_range()
}

pub fn find_attribute<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes
        .iter()
        .find(|attribute| attribute.path().segments.last().is_some_and(|last| last.ident == name))
}

/// The value of an expression that is a string literal.
pub fn string(expression: &Expr) -> Option<String> {
    if let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) = expression { Some(text.value()) } else { None }
}

/// One token, among those in the same brackets.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub tokens: &'a [TokenTree],
    pub at: usize,
    /// The brackets themselves.
    pub parent: Option<&'a Place<'a>>,
}

impl<'a> Place<'a> {
    /// The token so many further on, or back.
    pub fn get(&self, offset: isize) -> Option<&'a TokenTree> {
        self.tokens.get(self.at.checked_add_signed(offset)?)
    }

    /// Whether the tokens from `offset` on are these words and marks, with blanks between them.
    pub fn reads(&self, offset: isize, words: &str) -> bool {
        (offset..).zip(words.split(' ')).all(|(offset, word)| match self.get(offset) {
            Some(TokenTree::Group(_)) | None => false,
            Some(token) => token.to_string() == word,
        })
    }

    pub fn name(&self) -> Option<String> {
        matches!(self.get(0), Some(TokenTree::Ident(_))).then(|| self.tokens[self.at].to_string())
    }

    pub fn group(&self, offset: isize) -> Option<&'a Group> {
        if let Some(TokenTree::Group(group)) = self.get(offset) { Some(group) } else { None }
    }

    /// The bytes from the token at `first` through the one at `last`.
    pub fn span(&self, first: isize, last: isize) -> Span {
        let of = |offset| self.get(offset).map_or(0..0, |token| token.span().byte_range());
        of(first).start..of(last).end
    }

    /// If this is the name in a call of one of the standard macros, the call's bytes and arguments.
    pub fn standard_call(&self, name: &str) -> Option<(Span, TokenStream)> {
        let arguments = self.group(2).filter(|_| self.reads(0, name) && self.reads(1, "!"))?.stream();
        let has_path = self.reads(-3, "std : :") || self.reads(-3, "core : :");
        let first = if !has_path {
            0
        } else if self.reads(-5, ": :") {
            -5
        } else {
            -3
        };
        Some((self.span(first, 2), arguments))
    }
}

/// Shows `look` every token in order, those inside brackets after the brackets themselves.
pub fn each_token(source: &str, mut look: impl FnMut(Place)) -> Result<()> {
    fn walk(stream: TokenStream, parent: Option<&Place>, look: &mut dyn FnMut(Place)) {
        let tokens: Vec<_> = stream.into_iter().collect();
        for at in 0..tokens.len() {
            let place = Place { tokens: &tokens, at, parent };
            look(place);
            if let Some(group) = place.group(0) {
                walk(group.stream(), Some(&place), look);
            }
        }
    }
    let stream = source
        .parse()
        .map_err(|error: proc_macro2::LexError| format!("line {}: {error}", error.span().start().line))?;
    walk(stream, None, &mut look);
    Ok(())
}

/// Every identifier, as often as it occurs.
pub fn names(source: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    each_token(source, |place| names.extend(place.name()))?;
    Ok(names)
}

/// The source moved in by one level. rustfmt cannot be left to it, as it skips most macros.
pub fn indent(source: &str) -> Result<String> {
    let mut literals = Vec::new();
    each_token(source, |place| {
        let is_doc = source[place.span(0, 0)].starts_with('/');
        literals.extend(
            (matches!(place.get(0), Some(TokenTree::Literal(_))) && !is_doc).then(|| place.span(0, 0)),
        );
    })?;
    literals.retain(|literal| source[literal.clone()].contains('\n'));

    let (mut edits, mut start) = (Edits::new(source), 0);
    for line in source.split_inclusive('\n') {
        if line != "\n" && !literals.iter().any(|literal| literal.start < start && start < literal.end) {
            edits.insert(start, "    ");
        }
        start += line.len();
    }
    Ok(edits.finish())
}

/// The source with blanks for the `pub` of each item at the top, so that every byte keeps its place.
pub fn without_top_pub(source: &str) -> Result<String> {
    let mut edits = Edits::new(source);
    each_token(source, |place| {
        let is_restricted = place.group(1).is_some();
        if place.parent.is_none() && place.reads(0, "pub") && !is_restricted {
            edits.replace(place.span(0, 0), "   ");
        }
    })?;
    Ok(edits.finish())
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
