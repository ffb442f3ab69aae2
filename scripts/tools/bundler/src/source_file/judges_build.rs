//! Builds a joined file of any language under its judge's entry. Our facts may be out of date, so what fails only
//! under the judge's flags is a warning.

use super::joined::Joined;
use crate::rustc::scratch;
use crate::task::{OneFile, PASSES};
use anyhow::{Context, Result, bail};
use builder::cache::Cache;
use builder::judges::OnlineJudge;
use builder::languages::Family;
use builder::source::classes::Classes;
use builder::source::gcc::linemarker;
use builder::source::{BuildFailed, Source, lexing};
use itertools::Itertools;
use judge::process::command::Runnable;
use judge::process::wire::Limits;
use std::ffi::OsString;
use std::path::Path;
use support::files;

const ALONE: &str = "alone in a folder, as on the judge";

pub fn build(joined: Joined, judge: &OnlineJudge, limits: Limits) -> Result<OneFile> {
    let Joined { alone, variables, mut warnings, left_out } = joined;
    let cache = &Cache(scratch()?);
    ensure_classes_suit(&alone, judge)?;
    let (mut runnable, mut doubts) = build_with_flags(&alone, judge, cache, limits).context(ALONE)?;
    runnable.variables.extend(variables);
    for code in refused_code(&alone, judge, cache)? {
        doubts.push(format!("{} refuses a source that has `{code}`", judge.name));
    }
    let success = if doubts.is_empty() {
        PASSES
    } else {
        "warning: the judge may refuse the file; as built here, it gets AC on"
    };
    warnings.append(&mut doubts);
    Ok(OneFile { bytes: files::read(&alone.path)?, runnable: Ok(runnable), warnings, success, left_out })
}

/// If the file builds only without one of the judge's flags, also returns a line that names it.
fn build_with_flags(
    alone: &Source,
    judge: &OnlineJudge,
    cache: &Cache,
    limits: Limits,
) -> Result<(Runnable, Vec<String>)> {
    let with = |flags: &[OsString]| Source { flags: [&alone.flags, flags].concat(), ..alone.clone() };
    let flags = judges_flags(alone, judge, cache)?;
    if flags.is_empty() {
        return Ok((alone.build(cache, limits)?, Vec::new()));
    }
    let error = match with(&flags).build_quietly(cache, limits) {
        Ok(runnable) => return Ok((runnable, Vec::new())),
        Err(error) => error,
    };
    let Some(BuildFailed { output, .. }) = error.downcast_ref() else { return Err(error) };
    let first_error = output.lines().find_map(|line| line.split_once("error: ")).unwrap_or_default().1;
    let doubt = |flags: &[OsString]| {
        let flags = flags.iter().map(|flag| flag.display()).join(" ");
        vec![format!("{} builds with {flags}, and so the file does not build: {first_error}", judge.name)]
    };
    for (place, flag) in flags.iter().enumerate() {
        let others = [&flags[..place], &flags[place + 1..]].concat();
        if let Ok(runnable) = with(&others).build_quietly(cache, limits) {
            return Ok((runnable, doubt(std::slice::from_ref(flag))));
        }
    }
    Ok((alone.build(cache, limits)?, doubt(&flags)))
}

/// Those that this machine's compiler has.
fn judges_flags(alone: &Source, judge: &OnlineJudge, cache: &Cache) -> Result<Vec<OsString>> {
    let family = alone.language.family;
    let mut flags: Vec<OsString> =
        judge.flags.get(&family).into_iter().flatten().map(OsString::from).collect();
    if !family.is_c_like() {
        return Ok(flags);
    }
    let compiler = alone.compiler(cache, &scratch()?)?;
    let is_known = |flag: &OsString| {
        let question = [
            flag.as_os_str(),
            "-fsyntax-only".as_ref(),
            compiler.language_option().as_ref(),
            "/dev/null".as_ref(),
        ];
        compiler.run(question).is_ok_and(|answer| answer.status.success())
    };
    flags.retain(is_known);
    let standard = compiler
        .words
        .iter()
        .rev()
        .find_map(|word| word.to_str()?.trim_start_matches('-').strip_prefix("std="));
    if judge.gnu_extensions == Some(false)
        && let Some(year) = standard.and_then(|name| name.strip_prefix("gnu++"))
    {
        flags.push(format!("-std=c++{year}").into());
    }
    Ok(flags)
}

/// Those of the judge's banned texts that are in the file's own code, once that is preprocessed. Blanks do not count.
fn refused_code<'a>(alone: &Source, judge: &'a OnlineJudge, cache: &Cache) -> Result<Vec<&'a String>> {
    if judge.refused_code.is_empty() || !alone.language.family.is_c_like() {
        return Ok(Vec::new());
    }
    let preprocessed = alone.compiler(cache, &scratch()?)?.run([Path::new("-E"), &alone.path])?.stdout;
    let mut own_lines = String::new();
    let mut is_in_own_file = false;
    for line in String::from_utf8_lossy(&preprocessed).split_inclusive('\n') {
        match linemarker(line) {
            Some((file, _)) => is_in_own_file = file == alone.path,
            None if is_in_own_file => own_lines += line,
            None => {}
        }
    }
    let without_blanks = |text: &str| text.split_whitespace().join("");
    let code = without_blanks(&String::from_utf8_lossy(&lexing::code_only(own_lines.as_bytes())));
    Ok(judge.refused_code.iter().filter(|refused| code.contains(&without_blanks(refused))).collect())
}

/// A judge that saves Java under a name of its own starts the class of that name.
fn ensure_classes_suit(alone: &Source, judge: &OnlineJudge) -> Result<()> {
    let (Family::Java, Some(name)) = (alone.language.family, &judge.java_file) else { return Ok(()) };
    let Classes { namesake, starter } = Classes::of(&alone.path);
    let wanted = name.with_extension("");
    let saves = format!("{} saves the file as {}", judge.name, name.display());
    if let Some((package, _)) = starter.rsplit_once('.') {
        bail!("{saves}, in no package; drop the line `package {package};`");
    }
    if let Some(class) = [namesake, starter].iter().find(|class| wanted != Path::new(class)) {
        bail!("{saves}, so the class {class} must be named {}", wanted.display());
    }
    Ok(())
}
