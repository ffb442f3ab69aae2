//! A solution that is no crate. It becomes one file, which is built alone, as its judge builds it.

mod c_family;
mod conditions;
mod directives;
mod headers;
mod macros;
mod minify;
mod python;
mod search;
#[cfg(test)]
mod tests;

use crate::rustc::scratch;
use anyhow::{Context, Result, bail};
use builder::cache::Cache;
use builder::judges::{OnlineJudge, OnlineJudges};
use builder::languages::Family;
use builder::source::classes::Classes;
use builder::source::{Purpose, Source};
use judge::process::command::Runnable;
use judge::process::wire::Limits;
use std::fs;
use std::path::Path;
use support::files::{self, unusable};

const ALONE: &str = "alone in a folder, as on the judge";

/// The bytes to submit, and the command that runs just those. A Rust file's errors are left in its `BuildFailed`,
/// as crates may mend them.
pub fn make(
    source: &Source,
    judge: &OnlineJudge,
    judges: &OnlineJudges,
    limits: Limits,
) -> Result<(Vec<u8>, Runnable)> {
    if source.language.family.is_c_like() {
        return c_family::make(source, judge, judges.headers(), limits);
    }
    let bytes = files::read(&source.path)?;
    let java_file = judge.java_file.as_ref().filter(|name| source.language.has(name));
    let mut alone = stand_alone(source, java_file.unwrap_or(&source.path), &bytes)?;
    if !judge.defines().iter().any(|name| name == "ONLINE_JUDGE") {
        alone.language.undefine_online_judge();
    }
    if let Some(name) = java_file {
        ensure_classes_suit(&alone.path, name, judge)?;
    }
    let cache = Cache(scratch()?);
    let built = if source.language.family == Family::Rust {
        alone.build_quietly(&cache, limits)
    } else {
        alone.build(&cache, limits)
    };
    let mut runnable = built.context(ALONE)?;
    if source.language.family == Family::Python {
        let modules = python::check_imports(source, judge)?;
        runnable.variables.push(("PYTHONPATH".into(), modules.to_string_lossy().into()));
    }
    Ok((bytes, runnable))
}

/// The `bytes` as a file of that `name` in an empty folder, with none of the user's flags or search paths.
fn stand_alone(source: &Source, name: &Path, bytes: &[u8]) -> Result<Source> {
    let name = name.file_name().unwrap_or_default();
    let file = scratch()?.join(name);
    fs::write(&file, bytes).with_context(unusable(&file))?;
    let alone = Source::new(&file, &file, source.language.clone())?;
    Ok(Source { shown: name.into(), purpose: Purpose::Submission, ..alone })
}

/// The judge saves the Java `file` under that `name`, and starts the class of that name.
fn ensure_classes_suit(file: &Path, name: &Path, judge: &OnlineJudge) -> Result<()> {
    let Classes { namesake, starter } = Classes::of(file);
    let wanted = name.with_extension("");
    if let Some(class) = [namesake, starter].iter().find(|class| wanted != Path::new(class)) {
        let name = name.display();
        let wanted = wanted.display();
        bail!("{} saves the file as {name}, so the class {class} must be named {wanted}", judge.name);
    }
    Ok(())
}
