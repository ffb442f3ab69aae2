//! Precompiles `<bits/stdc++.h>`, under whatever stands before it in a source.
//!
//! The precompiled header goes before the source, which is then read whole. That must change nothing, so the
//! preprocessor is asked whether it gives the same code either way.

use super::gcc::{CCompiler, Dependencies, PREPROCESS, linemarker, macro_name};
use super::standard_header::{self, NAME};
use super::watch;
use crate::cache::{Cache, CacheEntry, CacheKind};
use crate::freshness::{By, Fingerprint, stamp};
use anyhow::{Context, Error, Result, ensure};
use itertools::Itertools;
use std::collections::HashSet;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::{fmt, fs};
use support::console;
use support::files::{unusable, write_atomically};
use support::text::shorten;

const HEADER: &str = "standard.h";
const CORRECTIONS: &str = "corrections.h";
/// Each takes over 100 MB.
const MOST_KEPT: usize = 4;
/// The pragmas that mean the same when they are repeated, and that may bear on the standard headers.
const KEPT_PRAGMAS: [&str; 2] = ["GCC optimize", "GCC target"];
/// Those that bear on no code.
const IDLE_PRAGMAS: [&str; 6] =
    ["GCC diagnostic", "clang diagnostic", "comment", "warning", "region", "endregion"];

/// The error that says why a source gets no precompiled header. It is built all the same.
#[derive(Debug)]
pub struct NotPrecompiled(String);

impl fmt::Display for NotPrecompiled {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

fn because(reason: impl Into<String>) -> Error {
    Error::msg(NotPrecompiled(reason.into()))
}

/// The headers that go before a source.
#[derive(PartialEq)]
pub struct FirstHeaders {
    /// The cache's entry that has them precompiled. Empty if there is none.
    folder: PathBuf,
    /// It changes when they are precompiled again.
    stamp: String,
}

impl FirstHeaders {
    /// The file in a source's own entry that says which went before its last build.
    const FILE: &str = "first-headers";

    pub fn none() -> FirstHeaders {
        FirstHeaders { folder: PathBuf::new(), stamp: String::new() }
    }

    fn in_folder(folder: PathBuf) -> FirstHeaders {
        FirstHeaders { stamp: stamp(By::Status, &folder.join(CORRECTIONS)), folder }
    }

    pub fn load(home: &Path) -> Option<FirstHeaders> {
        let folder = PathBuf::from(OsString::from_vec(fs::read(home.join(FirstHeaders::FILE)).ok()?));
        Some(if folder.is_dir() { FirstHeaders::in_folder(folder) } else { FirstHeaders::none() })
    }

    pub fn save(&self, home: &Path) -> Result<()> {
        write_atomically(&home.join(FirstHeaders::FILE), self.folder.as_os_str().as_encoded_bytes())
    }

    /// A compiler takes a precompiled form, however stale, only of the first header. So even with none of ours, an
    /// empty one goes first.
    pub fn options(&self) -> Vec<OsString> {
        if *self == FirstHeaders::none() {
            return vec!["-include".into(), "/dev/null".into()];
        }
        [HEADER, CORRECTIONS]
            .iter()
            .flat_map(|name| ["-include".into(), self.folder.join(name).into()])
            .collect()
    }
}

/// The directives that open a source, up to its `<bits/stdc++.h>`.
pub struct Preamble<'a> {
    compiler: &'a CCompiler,
    source: &'a Path,
    dependencies: &'a Dependencies,
    /// The whole source, as [`PREPROCESS`] gives it.
    preprocessed: &'a str,
    /// What goes into the header: the standard includes, and the macros and pragmas that they heed.
    lines: Vec<&'a str>,
    /// The user's own files that it passes through.
    own_files: HashSet<&'a Path>,
}

impl<'a> Preamble<'a> {
    /// Fails if the source has no such opening. `standard_folders` are the compiler's own.
    pub fn of(
        compiler: &'a CCompiler,
        source: &'a Path,
        dependencies: &'a Dependencies,
        preprocessed: &'a str,
        standard_folders: &[PathBuf],
    ) -> Result<Preamble<'a>> {
        if !dependencies.files.iter().any(|file| file.ends_with(NAME)) {
            return Err(because(format!("it does not include <{NAME}>")));
        }
        // A flag that names another source would give the header to that one too.
        if compiler.words[1..].iter().any(|word| Path::new(word).is_absolute() && Path::new(word).is_file()) {
            return Err(because("a flag names another file"));
        }
        let own_files = HashSet::from([source]);
        let mut preamble =
            Preamble { compiler, source, dependencies, preprocessed, lines: Vec::new(), own_files };
        let mut is_in_own_file = false;
        let mut last_include = None;
        for line in preprocessed.lines().map(str::trim).filter(|line| !line.is_empty()) {
            if let Some((file, is_entered)) = linemarker(line) {
                let is_standard =
                    file.ends_with(NAME) || standard_folders.iter().any(|folder| file.starts_with(folder));
                if is_entered && is_in_own_file && is_standard {
                    preamble.lines.extend(last_include.take());
                    if file.ends_with(NAME) {
                        return Ok(preamble);
                    }
                }
                // `<built-in>` and the like are no files.
                is_in_own_file = file.is_absolute() && !is_standard;
                if is_in_own_file {
                    preamble.own_files.insert(file);
                }
            } else if is_in_own_file {
                let stands_before = || because(format!("`{}` stands before <{NAME}>", shorten(line, 60)));
                let (directive, rest) =
                    line.strip_prefix('#').and_then(|line| line.split_once(' ')).ok_or_else(stands_before)?;
                let is_among =
                    |pragmas: &[&str]| pragmas.iter().any(|start| rest.trim_start().starts_with(start));
                match directive {
                    "include" => last_include = Some(line),
                    "define" | "undef" if is_heeded(rest) => preamble.lines.push(line),
                    "pragma" if is_among(&KEPT_PRAGMAS) => preamble.lines.push(line),
                    "pragma" if !is_among(&IDLE_PRAGMAS) => return Err(stands_before()),
                    _ => {}
                }
            }
        }
        Err(because(format!("another header includes <{NAME}>")))
    }

    /// The text of the header.
    fn text(&self) -> String {
        // The source's own pragmas then start from where they would.
        let has_pragmas = self.lines.iter().any(|line| line.starts_with("#pragma"));
        let text = self.lines.join("\n");
        if has_pragmas {
            format!("#pragma GCC push_options\n{text}\n#pragma GCC pop_options\n")
        } else {
            text + "\n"
        }
    }

    /// Whether the source has the same code with the header before it.
    fn changes_nothing(&self) -> Result<bool> {
        let header = self.compiler.folder.join("preamble.h");
        fs::write(&header, self.lines.join("\n") + "\n").with_context(unusable(&header))?;
        let options = PREPROCESS.iter().chain(&["-include"]).map(Path::new);
        let answer = self.compiler.run(options.chain([&header, self.source]))?;
        Ok(answer.status.success()
            && code_of(&String::from_utf8_lossy(&answer.stdout)) == code_of(self.preprocessed))
    }

    /// The precompiled headers, if they change nothing. They are made when they are first needed.
    pub fn headers(&self, cache: &Cache) -> Result<FirstHeaders> {
        if !self.changes_nothing()? {
            return Err(because(format!("a macro before <{NAME}> changes its code")));
        }
        let mut bare = self.compiler.bare();
        bare.words.push(standard_header::fallback(cache)?);
        let entry =
            cache.entry(CacheKind::Headers, (&bare.words, &self.dependencies.programs, self.text()))?;
        if !Fingerprint::is_fresh(&entry.path, "") {
            cache.prune(CacheKind::Headers, MOST_KEPT);
            console::note(&format!("precompiling <{NAME}>, once for this compiler and these flags"));
            if let Err(error) = precompile(&bare.with(bare.words.clone(), &entry.path), &entry, &self.text())
            {
                return Err(because(format!("that could not be made: {error:#}")));
            }
        }
        // A header of the user's may take a standard one's place.
        let listed = fs::read_to_string(entry.path.join("files")).unwrap_or_default();
        let read = self.dependencies.files.iter().filter(|file| !self.own_files.contains(file.as_path()));
        let reads_the_same = listed.lines().map(Path::new).eq(read.take(listed.lines().count()));
        if !reads_the_same {
            return Err(because("a header of yours takes the place of a standard one"));
        }
        Ok(FirstHeaders::in_folder(entry.path))
    }
}

/// Precompiles the `text` in the cache's `entry`, and lists the files in it.
fn precompile(compiler: &CCompiler, entry: &CacheEntry, text: &str) -> Result<()> {
    Fingerprint::remove(&entry.path);
    let [header, corrections, list] = [HEADER, CORRECTIONS, "files"].map(|name| entry.path.join(name));
    let product = header.with_extension("h.gch");
    let _ = fs::remove_file(&product);
    fs::write(&header, text).with_context(unusable(&header))?;
    let dependencies =
        compiler.dependencies(&[Path::new("-xc++"), &header]).context("the compiler cannot find it")?;
    let mut fingerprint = Fingerprint::default();
    watch::add_to(&mut fingerprint, &dependencies, &compiler.bare().search_path()?, &entry.path);

    let made =
        compiler.run([Path::new("-c"), Path::new("-xc++-header"), &header, Path::new("-o"), &product])?;
    ensure!(
        made.status.success(),
        "{}",
        String::from_utf8_lossy(&made.stderr).lines().next().unwrap_or_default()
    );
    let files =
        dependencies.files.iter().filter(|&file| *file != header).map(|file| file.display()).join("\n");
    fs::write(&list, files).with_context(unusable(&list))?;
    fs::write(&corrections, macro_corrections(compiler, &header)?).with_context(unusable(&corrections))?;
    fingerprint.add(By::Status, [product, corrections]);
    fingerprint.save(&entry.path, "")
}

/// GCC's precompiled header keeps macros that a pragma defines, such as `__FAST_MATH__`, which a source read whole
/// never sees. Returns the directives that put them back.
fn macro_corrections(compiler: &CCompiler, header: &Path) -> Result<String> {
    let macros = |more: &[&str]| {
        let options = more.iter().chain(&["-E", "-dM", "-xc++", "/dev/null", "-include"]).map(Path::new);
        anyhow::Ok(String::from_utf8_lossy(&compiler.run(options.chain([header]))?.stdout).into_owned())
    };
    let [plain, precompiled] = [macros(&[])?, macros(&["-fpch-preprocess"])?];
    let [plain, precompiled] = [&plain, &precompiled]
        .map(|text| HashSet::<_>::from_iter(text.lines().filter_map(|line| line.strip_prefix("#define "))));
    let removals =
        precompiled.difference(&plain).map(|definition| format!("#undef {}\n", macro_name(definition)));
    let additions = plain.difference(&precompiled).map(|definition| format!("#define {definition}\n"));
    Ok(["#pragma GCC system_header\n".into()].into_iter().chain(removals).chain(additions).collect())
}

/// Whether a definition is of a macro that configures the standard library. Any other that does is noticed later.
fn is_heeded(definition: &str) -> bool {
    let name = macro_name(definition);
    name == "NDEBUG"
        || name.starts_with("_GLIBCXX")
        || name.starts_with("_LIBCPP")
        || name.ends_with("_SOURCE")
}

/// The lines of preprocessed text that are code, and each pragma where it first stands. The system's `assert.h` is left
/// out: the language has that one header read anew each time, and most C libraries then repeat its declarations.
fn code_of(preprocessed: &str) -> Vec<&str> {
    let mut pragmas = HashSet::new();
    let mut code = Vec::new();
    let mut is_in_assert = false;
    for line in preprocessed.split('\n') {
        match line.as_bytes() {
            // The flag 3 marks a system's header.
            [b'#', b' ', ..] => {
                is_in_assert = line.split_once("assert.h\"").is_some_and(|(_, flags)| flags.contains('3'))
            }
            _ if is_in_assert => {}
            [] => {}
            [b'#', b'p', ..]
                if IDLE_PRAGMAS.iter().any(|idle| line.contains(idle)) || !pragmas.insert(line) => {}
            [b'#', b'p', ..] => code.push(line),
            [b'#', ..] => {}
            [.., b' '] if line.trim_start().is_empty() => {}
            _ => code.push(line),
        }
    }
    code
}
