//! Makes one text of a crate's files, with each module where it is declared.

use super::{evaluate_cfg, fill_includes, strip_comments, strip_doctests};
use crate::crates::Crate;
use crate::syntax::edit::Edits;
use crate::syntax::{self, find_attribute, span};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use syn::ext::IdentExt;
use syn::{Item, ItemMod};

/// The text of `file` and of its modules, which are beside it, with no tests.
pub fn load(file: &Path, krate: &Crate) -> Result<String> {
    load_module(file, file.parent().unwrap_or(file), krate)
}

/// `children` is the folder of its modules' files.
fn load_module(file: &Path, children: &Path, krate: &Crate) -> Result<String> {
    let beside = file.parent().unwrap_or(file);
    let source = syntax::read(file)?;
    let source = if krate.is_own { strip_doctests::remove(&source) } else { strip_comments::remove(&source) };
    let source = source.and_then(|source| evaluate_cfg::evaluate(&source, krate));
    let source =
        fill_includes::fill(&source.with_context(|| file.display().to_string())?, beside, krate, load)?;
    if !source.contains("mod") {
        return Ok(source);
    }
    let tree = syntax::parse(&source)?;
    let mut edits = Edits::new(&source);

    // The inline modules around the next one: where each ends, and its folder.
    let mut around: Vec<(usize, PathBuf)> = Vec::new();
    for item in syntax::items(&tree) {
        let Item::Mod(module) = item else { continue };
        around.retain(|&(end, _)| end > span(module).start);
        let inline_folder = around.last().map(|(_, folder)| folder.as_path());
        let given = given_path(module, &mut edits).map(|path| inline_folder.unwrap_or(beside).join(path));
        let folder = inline_folder.unwrap_or(children).join(module.ident.unraw().to_string());
        let Some(semicolon) = &module.semi else {
            around.push((span(module).end, given.unwrap_or(folder)));
            continue;
        };
        let text = match given {
            Some(file) => load(&file, krate),
            None if folder.join("mod.rs").is_file() => load(&folder.join("mod.rs"), krate),
            None => load_module(&folder.with_extension("rs"), &folder, krate),
        };
        match text {
            Ok(text) => {
                edits.replace(span(semicolon), format!(" {{\n{}}}\n", syntax::indent(text.trim_start())?))
            }
            // Cargo did not need it here, and the judge may not either.
            Err(_) if find_attribute(&module.attrs, "cfg").is_some() => {}
            Err(error) => return Err(error),
        }
    }
    Ok(edits.finish())
}

/// Takes the module's `#[path]` away, and gives its value.
fn given_path(module: &ItemMod, edits: &mut Edits) -> Option<String> {
    let attribute = find_attribute(&module.attrs, "path")?;
    edits.remove(span(attribute));
    syntax::string(&attribute.meta.require_name_value().ok()?.value)
}
