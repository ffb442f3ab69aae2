//! Joins a C or C++ source and its headers.

use super::headers::{Joiner, Pasted, Probes};
use super::joined::Joined;
use super::minify;
use crate::rustc::scratch;
use crate::task::Task;
use anyhow::{Result, bail};
use builder::cache::Cache;
use builder::judges::OnlineJudge;
use builder::languages::Words;
use builder::source::gcc::{PREPROCESS, linemarker};
use builder::source::{Source, flags};
use std::os::unix::fs::symlink;
use std::path::Path;
use support::console;

/// The options that choose a standard. They are the only flags of the user's that the judge's build keeps.
const STANDARD: [&str; 2] = ["-std=", "--std="];

pub fn join(source: &Source, task: &Task) -> Result<Joined> {
    let judge = task.judge;
    let flags = flags::split(&source.flags, &[&flags::SEARCH[..], &STANDARD].concat()).0;
    let source = &Source { flags, ..source.clone() };
    let cache = &Cache(scratch()?);
    let compiler = source.compiler(cache, &scratch()?)?;
    let Some((_, preprocessed)) = compiler.preprocess(&source.path) else {
        // The build has the best words for what is wrong.
        source.build(cache, task.plan.problem.settings.limits(0))?;
        bail!("the compiler cannot preprocess {}", source.shown.display());
    };
    let joiner = Joiner::new(&compiler, &preprocessed, judge, task.judges.headers())?;

    // `__has_include` finds no header of the user's on the judge. But the program may need what that guards.
    let pasted = joiner.join(&source.path, Probes::Fail)?;
    let mut joined = place(&pasted, source, judge)?;
    if pasted.has_probes && !compiles(&joined.alone, cache)? {
        console::note(
            "the program needs a header that `__has_include` finds only here, so that is in the file",
        );
        joined = place(&joiner.join(&source.path, Probes::Succeed)?, source, judge)?;
    }
    ensure_stands_alone(&joined.alone, &joiner, cache)?;
    Ok(joined)
}

/// The text, made to fit, as a file that finds the judge's libraries and no other.
fn place(pasted: &Pasted, source: &Source, judge: &OnlineJudge) -> Result<Joined> {
    let mut bytes = pasted.text.clone();
    if !judge.fits(&bytes) {
        bytes = Some(minify::c_family(&bytes)).filter(|minified| judge.fits(minified)).unwrap_or(bytes);
    }
    let supplied = scratch()?;
    for library in &pasted.libraries {
        let _ = symlink(library, supplied.join(library.file_name().unwrap_or_default()));
    }
    let mut joined = Joined::place(source, &source.path, &bytes)?;
    let alone = &mut joined.alone;
    if let Some(Words(words)) = &mut alone.language.build {
        *words = flags::split(words, &[&flags::SEARCH[..], &flags::PRELUDE].concat()).1;
    }
    alone.flags =
        [vec!["-isystem".into(), supplied.into()], flags::split(&source.flags, &STANDARD).0].concat();
    Ok(joined)
}

fn compiles(alone: &Source, cache: &Cache) -> Result<bool> {
    let compiler = alone.compiler(cache, &scratch()?)?;
    Ok(compiler.run([alone.path.as_os_str(), "-fsyntax-only".as_ref()])?.status.success())
}

/// Fails if the joined file still reads a header that only this machine has.
fn ensure_stands_alone(alone: &Source, joiner: &Joiner, cache: &Cache) -> Result<()> {
    let options = PREPROCESS.iter().map(Path::new).chain([alone.path.as_path()]);
    let output = alone.compiler(cache, &scratch()?)?.run(options)?.stdout;
    let is_supplied = |file: &Path| alone.flags.iter().any(|folder| file.starts_with(folder));
    for (file, is_entered) in String::from_utf8_lossy(&output).lines().filter_map(linemarker) {
        if is_entered && file.is_file() && !is_supplied(file) && joiner.search.is_users(file) {
            bail!("the file still includes {}, which the judge lacks", file.display());
        }
    }
    Ok(())
}
