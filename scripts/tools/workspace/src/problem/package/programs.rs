//! A package's programs, built and run as Kattis does it.

use anyhow::{Context, Result, bail};
use builder::installed::is_installed;
use builder::languages::{self, Family, Languages, Words};
use builder::source::{Purpose, Source, folder};
use itertools::Itertools;
use std::fs;
use std::path::Path;
use support::files::visible;

const JAVA_STACK_MEGABYTES: &str = "64";

/// What `submissions.yaml` may say of a program.
#[derive(Default)]
pub struct Declared {
    pub language: Option<String>,
    pub entrypoint: Option<String>,
}

/// The current format's folder is the program. The legacy one holds programs, and drafts mix the two.
pub fn find_validator(package: &Path, languages: &Languages) -> Result<Option<Source>> {
    let folders = ["output_validator", "output_validators"].map(|name| package.join(name));
    let Some(folder) = folders.iter().find(|folder| !visible(folder).is_empty()) else { return Ok(None) };
    let mut programs = visible(folder);
    programs.retain(|path| path.is_dir() || languages.of(path).is_some());
    let path = match &programs[..] {
        _ if is_scripted(folder) => folder,
        [nested] if nested.is_dir() => nested,
        [_, _, ..] if *folder == folders[1] => {
            bail!("{}: several output validators are not supported", folder.display())
        }
        _ => folder,
    };
    let source = program(path, &Declared::default(), languages)?;
    source
        .with_context(|| format!("{} has no source in a language of {}", path.display(), languages::FILE))
        .map(Some)
}

/// The file or the folder at `path`, unless its language is unknown. That is the one with the most files.
pub fn program(path: &Path, declared: &Declared, languages: &Languages) -> Result<Option<Source>> {
    let files = if path.is_dir() { folder::files(path)? } else { vec![path.into()] };
    let by_ending =
        files.iter().filter_map(|file| languages.of(file)).into_group_map_by(|language| &language.name);
    let commonest = by_ending.into_values().max_by_key(|alike| {
        let language = alike[0];
        (alike.len(), language.family == Family::Cpp, language.family.is_c_like(), language.name.clone())
    });
    let code = declared.language.as_deref().unwrap_or_default();
    let language =
        languages.named(code.trim_end_matches(char::is_numeric)).or(commonest.map(|alike| alike[0]));
    let is_entrypoint = |file: &&_| {
        let names = [Path::file_name(file), Path::file_stem(file)];
        declared.entrypoint.as_ref().is_some_and(|name| names.contains(&Some(name.as_ref())))
    };

    let mut source = match (language, files.iter().map(AsRef::as_ref).find(is_entrypoint)) {
        _ if is_scripted(path) => Source::folder(path, languages)?,
        (None, _) => return Ok(None),
        (Some(language), Some(main)) => Source::new(path, main, language.clone())?,
        (Some(language), None) if path.is_dir() => Source::folder(path, &language.alone())?,
        (Some(language), None) => Source::new(path, path, language.clone())?,
    };
    source.purpose = Purpose::Packaged;
    adapt(&mut source, code == "python2");
    Ok(Some(source))
}

/// Kattis defines no `ONLINE_JUDGE`, gives Java a small stack, runs Python on PyPy, and starts a folder's program
/// among that folder's files.
pub fn adapt(source: &mut Source, is_declared_python_2: bool) {
    source.runs_among_its_files = source.path.is_dir();
    source.language.undefine_online_judge();
    match source.language.family {
        Family::Python => run_on_pypy(source, is_declared_python_2),
        Family::Java => replace_in_commands(source, |word| word.replace("{stack}", JAVA_STACK_MEGABYTES)),
        _ => {}
    }
}

fn run_on_pypy(source: &mut Source, is_declared_python_2: bool) {
    let first_line = fs::read(&source.main).unwrap_or_default().into_iter().take_while(|&byte| byte != b'\n');
    let first_line = String::from_utf8_lossy(&first_line.collect_vec()).into_owned();
    let is_python_2 = is_declared_python_2 || first_line.starts_with("#!") && first_line.contains("python2");
    let [fast, usual] = if is_python_2 { ["pypy", "python2"] } else { ["pypy3", "python3"] };
    let python = if is_installed(fast) { fast } else { usual };
    if python == usual && source.language.run.0[0] == "python3" {
        source.why_slow =
            Some("it ran on CPython, as PyPy is not installed; its judge has PyPy, which is faster");
    }
    replace_in_commands(source, |word| if word == "python3" { python.into() } else { word.into() });
}

fn replace_in_commands(source: &mut Source, replacement: impl Fn(&str) -> String) {
    for word in source.language.commands_mut().flat_map(|Words(words)| words) {
        *word = replacement(word);
    }
}

fn is_scripted(folder: &Path) -> bool {
    ["build", "run"].iter().any(|script| folder.join(script).is_file())
}
