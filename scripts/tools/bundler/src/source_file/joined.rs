//! What joining a source gives: one file in an empty folder.

use crate::rustc::scratch;
use anyhow::{Context, Result};
use builder::source::{Purpose, Source};
use std::fs;
use std::path::Path;
use support::files::unusable;

pub struct Joined {
    /// It has none of the user's search paths.
    pub alone: Source,
    /// What a run of it needs, to find only what it would find on the judge.
    pub variables: Vec<(String, String)>,
    pub warnings: Vec<String>,
    /// The modules that are not in it, as the program seems able to do without them.
    pub left_out: Vec<String>,
}

impl Joined {
    /// The `bytes` as a file of that `name`, in the language of the `source` and with none of its flags.
    pub fn place(source: &Source, name: &Path, bytes: &[u8]) -> Result<Joined> {
        let name = name.file_name().unwrap_or_default();
        let file = scratch()?.join(name);
        fs::write(&file, bytes).with_context(unusable(&file))?;
        let alone = Source::new(&file, &file, source.language.clone())?;
        let alone = Source { shown: name.into(), purpose: Purpose::Submission, ..alone };
        Ok(Joined { alone, variables: Vec::new(), warnings: Vec::new(), left_out: Vec::new() })
    }
}
