//! Has Python run some code of ours before it starts a script, with no change to its command.

use anyhow::Result;
use std::env;
use std::path::Path;
use support::files::write_atomically;

const SEARCH_PATH: &str = "PYTHONPATH";

/// Writes the `code` into a `folder` of its own, and adds what finds it there to a program's `variables`.
pub fn install(code: &str, folder: &Path, variables: &mut Vec<(String, String)>) -> Result<()> {
    write_atomically(&folder.join("sitecustomize.py"), include_bytes!("sitecustomize.py"))?;
    write_atomically(&folder.join("hook.py"), code.as_bytes())?;
    // Python spells the folders on its path without `..`.
    let folder = folder.canonicalize()?;
    let others = search_path(variables);
    let separator = if others.is_empty() { "" } else { ":" };
    variables.push((SEARCH_PATH.into(), format!("{}{separator}{others}", folder.display())));
    Ok(())
}

/// The `PYTHONPATH` of a program that gets those `variables` beside ours.
pub fn search_path(variables: &[(String, String)]) -> String {
    match variables.iter().rfind(|(name, _)| name == SEARCH_PATH) {
        Some((_, own)) => own.clone(),
        None => env::var(SEARCH_PATH).unwrap_or_default(),
    }
}
