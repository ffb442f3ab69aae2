//! A solution that is no crate. It becomes one file, which is built alone, as its judge builds it.

mod headers;
mod linemarkers;
mod minify;

use self::headers::{Joiner, Probes};
use crate::judges::{OnlineJudge, OnlineJudges};
use crate::rustc::scratch;
use anyhow::{Context, Result, bail};
use itertools::Itertools;
use judge::process::command::{CommandLine, Runnable};
use judge::process::wire::Limits;
use std::path::{Path, PathBuf};
use std::{env, fs};
use support::console;
use support::files::unusable;
use workspace::Workspace;
use workspace::build::cache::Cache;
use workspace::build::program::Program;
use workspace::build::source::checks::Checks;
use workspace::build::source::classes::Classes;
use workspace::build::source::{Purpose, Source, flags};
use workspace::languages::Words;

const ALONE: &str = "alone in a folder, as on the judge";

/// The bytes to submit, and the command that runs just those.
pub fn make(
    workspace: &Workspace,
    program: &Program,
    judge: &OnlineJudge,
    limits: Limits,
) -> Result<(Vec<u8>, Runnable)> {
    let source = match program {
        Program::Source { source, .. } => &with_defines(source, judge),
        Program::Command(Runnable { text: CommandLine::Words(words), .. }) => {
            let file = Path::new(&words[0]);
            let copy = scratch()?.join("program");
            fs::copy(file, &copy).with_context(unusable(file))?;
            return Ok((fs::read(&copy)?, Runnable::of_words([copy])));
        }
        _ => bail!("the solution is no file"),
    };
    if source.language.is_c_family() {
        return join_headers(workspace, source, judge, limits);
    }
    let bytes = fs::read(&source.path).with_context(unusable(&source.path))?;
    let name = judge.java_file.as_ref().filter(|name| source.language.has(name));
    let alone = stand_alone(source, name.unwrap_or(&source.path), &bytes)?;
    if let Some(name) = name {
        let Classes { namesake, starter } = Classes::of(&alone.path);
        let wanted = name.with_extension("");
        if let Some(class) = [namesake, starter].iter().find(|class| wanted != Path::new(class)) {
            bail!(
                "{} saves the file as {}, so the class {class} must be named {}",
                judge.name,
                name.display(),
                wanted.display()
            );
        }
    }
    if let Some(module) = own_python_module(source, &bytes) {
        bail!(
            "{} imports {}, which the judge lacks; copy what it needs into the file",
            alone.shown.display(),
            module.display()
        );
    }
    Ok((bytes, alone.build(&Cache(scratch()?), limits).context(ALONE)?))
}

/// The source with the judge's `-D` options in place of the user's. Of the user's flags, only the search paths stay.
fn with_defines(source: &Source, judge: &OnlineJudge) -> Source {
    let mut source = Source { checks: Checks::None, ..source.clone() };
    source.flags = flags::split(&source.flags, &flags::SEARCH).0;
    let defines = judge.defines.clone().unwrap_or(vec!["ONLINE_JUDGE".into()]);
    if !defines.iter().any(|name| name == "ONLINE_JUDGE") {
        source.language.run.0.retain(|word| !word.starts_with("-DONLINE_JUDGE"));
    }
    if source.language.is_c_family()
        && let Some(Words(words)) = &mut source.language.build
    {
        *words = flags::split(words, &["-D"]).1;
        words.extend(defines.iter().map(|name| format!("-D{name}")));
    }
    source
}

/// The `bytes` as a file of that `name` in an empty folder, with none of the user's flags or search paths.
fn stand_alone(source: &Source, name: &Path, bytes: &[u8]) -> Result<Source> {
    let name = name.file_name().unwrap_or_default();
    let file = scratch()?.join(name);
    let mut language = source.language.clone();
    fs::write(&file, bytes).with_context(unusable(&file))?;
    fs::set_permissions(&file, source.path.metadata()?.permissions())?;
    if language.is_c_family()
        && let Some(Words(words)) = &mut language.build
    {
        *words = flags::split(words, &[&flags::SEARCH[..], &flags::PRELUDE].concat()).1;
    }
    Ok(Source { shown: name.into(), purpose: Purpose::Submission, ..Source::new(&file, &file, language)? })
}

fn join_headers(
    workspace: &Workspace,
    source: &Source,
    judge: &OnlineJudge,
    limits: Limits,
) -> Result<(Vec<u8>, Runnable)> {
    let cache = Cache(scratch()?);
    let libraries = OnlineJudges::read(&workspace.root)?.headers();
    let joiner = Joiner::new(source, &cache, judge, libraries)?;
    let prepare = |probes| {
        let joined = joiner.join(probes)?;
        let fits = |bytes: &Vec<u8>| judge.size_limit.is_none_or(|limit| bytes.len() <= limit);
        let minified = Some(&joined.text).filter(|text| !fits(text)).map(|text| minify::c_family(text));
        let bytes = minified.filter(fits).unwrap_or(joined.text);
        let mut alone = stand_alone(source, &source.path, &bytes)?;
        alone.flags = vec!["-isystem".into(), joined.supplied.into()];
        anyhow::Ok((bytes, alone, joined.has_probes))
    };

    // `__has_include` finds no header of the user's on the judge. But the program may need what that guards.
    let (mut bytes, mut alone, has_probes) = prepare(Probes::Fail)?;
    if has_probes
        && !alone
            .compiler(&cache, &scratch()?)?
            .run([alone.path.as_os_str(), "-fsyntax-only".as_ref()])?
            .status
            .success()
    {
        console::note(
            "the program needs a header that `__has_include` finds only here, so that is in the file",
        );
        (bytes, alone, _) = prepare(Probes::Succeed)?;
    }
    let command = alone.build(&cache, limits).context(ALONE)?;
    joiner.ensure_stands_alone(&alone, &cache)?;
    Ok((bytes, command))
}

/// The first module that a Python source always imports, and that stands beside it or in `PYTHONPATH`.
fn own_python_module(source: &Source, bytes: &[u8]) -> Option<PathBuf> {
    let text = String::from_utf8_lossy(if source.language.has("a.py".as_ref()) { bytes } else { b"" });
    let path = env::var_os("PYTHONPATH").unwrap_or_default();
    let listed = env::split_paths(&path).filter(|folder| !folder.as_os_str().is_empty());
    let folders = [source.path.with_file_name("")].into_iter().chain(listed).collect_vec();
    // Every other piece is a long string.
    let lines =
        text.split("\"\"\"").step_by(2).flat_map(|code| code.split("'''").step_by(2)).flat_map(str::lines);
    let imports = lines.flat_map(|line| match line.split('#').next().unwrap_or_default().split_once(' ') {
        Some(("import", names)) => names.split(',').collect(),
        Some(("from", name)) => vec![name],
        _ => Vec::new(),
    });
    let names = imports.filter_map(|name| name.trim().split(['.', ' ', ';']).next());
    let places = names.cartesian_product(&folders).map(|(name, folder)| folder.join(name));
    let mut files = places.flat_map(|cursor| [cursor.with_extension("py"), cursor.join("__init__.py")]);
    files.find(|file| file.is_file() && *file != source.path)
}
