//! Makes one file of a C or C++ source and its headers, and builds that in its judge's dialect.

use super::headers::{Joined, Joiner, Probes};
use super::{ALONE, minify, stand_alone};
use crate::rustc::scratch;
use anyhow::{Context, Result, bail};
use builder::cache::Cache;
use builder::judges::OnlineJudge;
use builder::languages::{Family, Words};
use builder::source::gcc::{PREPROCESS, linemarker};
use builder::source::{BuildFailed, Source, flags};
use judge::process::command::Runnable;
use judge::process::wire::Limits;
use std::ffi::OsString;
use std::os::unix::fs::symlink;
use std::path::Path;
use support::console;

/// The options that choose a standard. They are the only flags of the user's that the judge's build keeps.
const STANDARD: [&str; 2] = ["-std=", "--std="];

/// `libraries` are the folders of headers that any judge has.
pub fn make(
    source: &Source,
    judge: &OnlineJudge,
    libraries: Vec<String>,
    limits: Limits,
) -> Result<(Vec<u8>, Runnable)> {
    let source = &with_defines(source, judge);
    let cache = &Cache(scratch()?);
    let compiler = source.compiler(cache, &scratch()?)?;
    let Some((_, preprocessed)) = compiler.preprocess(&source.path) else {
        // The build has the best words for what is wrong.
        source.build(cache, limits)?;
        bail!("the compiler cannot preprocess {}", source.shown.display());
    };
    let joiner = Joiner::new(&compiler, &preprocessed, judge, libraries)?;

    // `__has_include` finds no header of the user's on the judge. But the program may need what that guards.
    let joined = joiner.join(&source.path, Probes::Fail)?;
    let (mut bytes, mut alone) = place(&joined, source, judge)?;
    if joined.has_probes && !compiles(&alone, cache)? {
        console::note(
            "the program needs a header that `__has_include` finds only here, so that is in the file",
        );
        (bytes, alone) = place(&joiner.join(&source.path, Probes::Succeed)?, source, judge)?;
    }
    let command = build(&alone, judge, cache, limits).context(ALONE)?;
    ensure_stands_alone(&alone, &joiner, cache)?;
    Ok((bytes, command))
}

/// The source with the judge's `-D` options in place of any other, and only the user's search paths and standard.
fn with_defines(source: &Source, judge: &OnlineJudge) -> Source {
    let mut source = source.clone();
    source.flags = flags::split(&source.flags, &[&flags::SEARCH[..], &STANDARD].concat()).0;
    if let Some(Words(words)) = &mut source.language.build {
        *words = flags::split(words, &["-D"]).1;
        words.extend(judge.defines().iter().map(|name| format!("-D{name}")));
    }
    source
}

/// The text, made to fit, and the same as a file that finds the judge's libraries and no other.
fn place(joined: &Joined, source: &Source, judge: &OnlineJudge) -> Result<(Vec<u8>, Source)> {
    let fits = |bytes: &[u8]| judge.size_limit.is_none_or(|limit| bytes.len() <= limit);
    let mut bytes = joined.text.clone();
    if !fits(&bytes) {
        bytes = Some(minify::c_family(&bytes)).filter(|minified| fits(minified)).unwrap_or(bytes);
    }
    let supplied = scratch()?;
    for library in &joined.libraries {
        let _ = symlink(library, supplied.join(library.file_name().unwrap_or_default()));
    }
    let mut alone = stand_alone(source, &source.path, &bytes)?;
    if let Some(Words(words)) = &mut alone.language.build {
        *words = flags::split(words, &[&flags::SEARCH[..], &flags::PRELUDE].concat()).1;
    }
    alone.flags =
        [vec!["-isystem".into(), supplied.into()], flags::split(&source.flags, &STANDARD).0].concat();
    Ok((bytes, alone))
}

fn compiles(alone: &Source, cache: &Cache) -> Result<bool> {
    let compiler = alone.compiler(cache, &scratch()?)?;
    Ok(compiler.run([alone.path.as_os_str(), "-fsyntax-only".as_ref()])?.status.success())
}

/// Builds without GNU's extensions of C++ if the judge does. Our facts may be out of date, so a failure there warns.
fn build(alone: &Source, judge: &OnlineJudge, cache: &Cache, limits: Limits) -> Result<Runnable> {
    if judge.gnu_extensions != Some(false) || alone.language.family != Family::Cpp {
        return alone.build(cache, limits);
    }
    let without_gnu = |word: &str| word.replace("-std=gnu++", "-std=c++");
    let mut strict = alone.clone();
    if let Some(Words(words)) = &mut strict.language.build {
        *words = words.iter().map(|word| without_gnu(word)).collect();
    }
    strict.flags = alone
        .flags
        .iter()
        .map(|flag| flag.to_str().map_or(flag.clone(), |flag| without_gnu(flag).into()))
        .collect::<Vec<OsString>>();
    strict.build_quietly(cache, limits).or_else(|error| {
        let Some(BuildFailed { output, .. }) = error.downcast_ref() else { return Err(error) };
        let runnable = alone.build(cache, limits)?;
        let first = output.lines().find_map(|line| line.split_once("error: ")).unwrap_or_default().1;
        console::note(&format!(
            "warning: {} builds C++ without GNU's extensions, and so the file does not build: {first}",
            judge.name
        ));
        Ok(runnable)
    })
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
