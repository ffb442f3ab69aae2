//! A solution that is no crate. First its family joins it into one file. Then that is built alone, as its judge builds it.

mod c_family;
mod conditions;
mod directives;
mod headers;
mod joined;
mod judges_build;
mod macros;
mod minify;
mod python;
mod search;
#[cfg(test)]
mod tests;

use crate::task::{OneFile, Task};
use anyhow::Result;
use builder::languages::Family;
use builder::source::Source;
use joined::Joined;
use support::files;

pub fn make(source: &Source, task: &Task) -> Result<OneFile> {
    let source = &Source { language: task.judge.adapt(&source.language), ..source.clone() };
    let joined = match source.language.family {
        Family::C | Family::Cpp => c_family::join(source, task)?,
        Family::Python => python::join(source, task)?,
        Family::Java => {
            let name = task.judge.java_file.as_ref().unwrap_or(&source.path);
            Joined::place(source, name, &files::read(&source.path)?)?
        }
        Family::Rust | Family::Other => Joined::place(source, &source.path, &files::read(&source.path)?)?,
    };
    judges_build::build(joined, task.judge, task.plan.problem.settings.limits(0))
}
