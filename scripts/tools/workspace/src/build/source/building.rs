//! Builds a source in a folder of its own, unless the same compiler has read the same bytes under the same flags.

use super::gcc::{CCompiler, Dependencies};
use super::{Placeholders, Purpose, Source, source_search_paths, standard_header, watch, with_constants};
use crate::build::cache::{Cache, CacheKind};
use crate::build::freshness::{self, By, Fingerprint};
use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use judge::process::anchor;
use judge::process::command::{self, find_on_path};
use judge::process::wire::{Limits, MB};
use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use support::files::{self, copy_all, digest, hash_file, unusable};
use support::{child, console};

/// A leak is no fault, and a failed check of a container gets a stack trace too.
const SANITIZER_OPTIONS: [(&str, &str); 2] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:handle_abort=1:print_legend=0",
    ),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
];
/// The options that make a compiler read files that it does not list.
const UNLISTED: [&str; 4] = ["-L", "-l", "@", "--extern"];

/// One source's entry in the cache.
struct Build<'a> {
    source: &'a Source,
    cache: &'a Cache,
    home: &'a Path,
    files: Vec<PathBuf>,
    places: Placeholders,
    /// Empty if the language has none.
    command: Vec<OsString>,
}

impl Source {
    /// Returns what runs it within the `limits`. No other build can replace what that names.
    pub fn build(&self, cache: &Cache, limits: Limits) -> Result<command::Runnable> {
        let key = (&self.path, &self.main, self.recipe(), self.all_flags(), self.purpose);
        let entry = cache.entry(CacheKind::Sources, key)?;
        let began = SystemTime::now();
        let home = &entry.path;
        let files = self.files()?;
        let places = self.places(&files, &home.join("build"), self.is_built_in_place(), 0.0);
        let command =
            self.recipe().map(|recipe| [places.fill(recipe), self.all_flags()].concat()).unwrap_or_default();
        let build = Build { source: self, cache, home, files, places, command };
        let context = build.context();
        if !Fingerprint::is_fresh(home, &context) {
            Fingerprint::remove(home);
            build.run(began)?.map(|fingerprint| fingerprint.save(home, &context)).transpose()?;
        }
        if self.purpose == Purpose::Own {
            console::detail(&fs::read_to_string(home.join("warnings")).unwrap_or_default());
        }

        let copy = cache.scratch()?;
        copy_all(&build.places.build, &copy)?;
        // A script finds its modules beside it.
        let places = self.places(&build.files, &copy, self.is_as_written(), limits.memory / MB);
        let words = with_shell_if_needed(places.fill(&self.language.run));
        let runner = &words[0];
        let shown = self.shown.display();
        ensure!(
            Path::new(runner).is_file() || find_on_path(runner).is_some(),
            "cannot find {runner:?}, which runs {shown}"
        );
        let mut variables = if self.purpose == Purpose::Submission { self.variables() } else { Vec::new() };
        for (name, ours) in SANITIZER_OPTIONS
            .iter()
            .filter(|_| build.command.iter().any(|word| starts_with(word, "-fsanitize=")))
        {
            variables.push((name.to_string(), format!("{ours}:{}", env::var(name).unwrap_or_default())));
        }
        let files = if self.runs_among_its_files { Some(copy) } else { None };
        Ok(command::Runnable { variables, files, ..command::Runnable::of_words(words) })
    }

    /// The compiler of a C or C++ file, to ask about it. It runs in `folder`.
    pub fn compiler(&self, cache: &Cache, folder: &Path) -> Result<CCompiler> {
        let places = self.places(&self.files()?, folder, true, 0.0);
        let mut command =
            [places.fill(self.recipe().context("its language has no compiler")?), self.all_flags()].concat();
        command.push(standard_header::fallback(cache)?);
        Ok(CCompiler::of(&command, &places.units, folder, &self.variables()))
    }

    fn all_flags(&self) -> Vec<OsString> {
        self.flags.iter().chain(self.debug_flags.iter().filter(|_| self.debug)).cloned().collect()
    }

    fn places(&self, files: &[PathBuf], build: &Path, is_in_place: bool, megabytes: f64) -> Placeholders {
        let place = |file: &PathBuf| if is_in_place { file.clone() } else { self.copy_in(build, file) };
        Placeholders {
            main: place(&self.main),
            units: self.units(files).iter().map(place).collect(),
            build: build.into(),
            megabytes,
        }
    }

    fn is_as_written(&self) -> bool {
        self.path.is_file() && self.constants.is_empty()
    }

    /// A compiler that does not say what it has read must find nothing beside the source.
    fn is_built_in_place(&self) -> bool {
        self.is_as_written()
            && self.recipe().is_some_and(|words| self.language.is_c_family() || words.mention("{includes}"))
    }
}

impl Build<'_> {
    /// A digest of all that the build depends on, and that is known before it runs.
    fn context(&self) -> String {
        let compiler = self.command.first().map(|name| find_on_path(name).unwrap_or(name.into()));
        // rustup's proxy stays the same file when the compiler behind it changes.
        let rustc = compiler.as_ref().filter(|path| path.ends_with("rustc"));
        let version =
            rustc.and_then(|rustc| Command::new(rustc).arg("-V").current_dir(self.home).output().ok());
        let compiler = compiler
            .filter(|path| !path.starts_with(self.home))
            .map(|path| freshness::stamp(By::Status, &path));
        let files = self.files.iter().map(|file| (file, hash_file(file))).collect_vec();
        let variables = (anchor::search_paths().sorted().collect_vec(), self.source.variables());
        digest((
            &self.command,
            compiler,
            version.map(|answer| answer.stdout),
            files,
            variables,
            &self.source.constants,
        ))
    }

    /// Returns the record of what was read and written, unless that cannot be known.
    fn run(&self, began: SystemTime) -> Result<Option<Fingerprint>> {
        let Build { source, home, places, .. } = self;
        console::progress(&format!("building {}", source.shown.display()));
        let empty = home.join("empty");
        for folder in [&places.build, &empty] {
            let _ = fs::remove_dir_all(folder);
            fs::create_dir(folder).with_context(unusable(folder))?;
        }
        for file in self.files.iter().filter(|_| !source.is_built_in_place()) {
            let copy = source.copy_in(&places.build, file);
            files::write_executable(&copy, &with_constants(&files::read(file)?, &source.constants))?;
        }

        let mut fingerprint = Fingerprint::default();
        let mut command = self.command.clone();
        let read = if command.is_empty() {
            Some(Vec::new())
        } else if source.language.is_c_family() {
            let dependencies = self.prepare_c(&mut command, &empty)?;
            dependencies.iter().for_each(|dependencies| watch::add_to(&mut fingerprint, dependencies, home));
            self.compile(command, &empty)?;
            dependencies.map(|dependencies| dependencies.files)
        } else {
            self.compile(command, &empty)?;
            self.listed_files().inspect(|files| fingerprint.add(By::Contents, files.clone()))
        };
        let named = self.named_paths().filter(|path| path.is_file()).collect_vec();
        fingerprint.add(
            By::Contents,
            named.iter().cloned().chain(super::folder::files(&places.build).unwrap_or_default()),
        );

        let has_unlisted = self
            .command
            .iter()
            .any(|word| word != "-lm" && UNLISTED.iter().any(|start| starts_with(word, start)));
        let Some(mut read) = read.filter(|_| !has_unlisted) else { return Ok(None) };
        read.retain(|file| !file.starts_with(&self.cache.0) && !file.starts_with(home));
        Ok((!freshness::have_changed_since(&[read, named, self.files.clone()].concat(), began))
            .then_some(fingerprint))
    }

    /// Adds to the `command` what suits this compiler, and asks what it will read.
    fn prepare_c(&self, command: &mut Vec<OsString>, folder: &Path) -> Result<Option<Dependencies>> {
        let Build { source, cache, places, .. } = self;
        if source.missing_program().is_some() {
            return Ok(None);
        }
        let compiler_of =
            |command: &[OsString]| CCompiler::of(command, &places.units, folder, &source.variables());
        compiler_of(command).translate_checks(command, source.language.is_cpp())?;
        command.push(standard_header::fallback(cache)?);
        let compiler = compiler_of(command);
        let dependencies = compiler.dependencies(&places.units);
        if let (Some(dependencies), [unit]) = (&dependencies, &places.units[..])
            && source.purpose != Purpose::Submission
            && source.language.is_cpp()
            && let Some(header) = standard_header::precompiled(cache, &compiler, unit, dependencies)?
        {
            command.extend(["-include".into(), header.into()]);
        }
        Ok(dependencies)
    }

    /// What a compiler of another language has read, if that can be known.
    fn listed_files(&self) -> Option<Vec<PathBuf>> {
        if !self.source.recipe()?.mention("{includes}") {
            let is_searched =
                |path: PathBuf| path.is_dir() || path.extension().is_some_and(|ending| ending == "jar");
            let may_search = self.named_paths().next().is_some()
                || source_search_paths().any(|(_, value)| env::split_paths(&value).any(is_searched));
            return (!may_search).then(Vec::new);
        }
        let rules = fs::read_to_string(self.home.join("includes"))
            .ok()
            .filter(|rules| !rules.contains("# env-dep"))?;
        let files = freshness::prerequisites(&rules);
        files.iter().all(|file| file.is_absolute() && file.exists()).then_some(files)
    }

    /// The paths in the command's arguments, other than the source's and the build's own.
    fn named_paths(&self) -> impl Iterator<Item = PathBuf> {
        let path = |word: &OsString| {
            let text = word.to_string_lossy();
            Some(PathBuf::from(&text[text.find('/')?..]))
        };
        self.command
            .iter()
            .skip(1)
            .filter_map(path)
            .filter(|path| !path.starts_with(self.home) && !self.files.contains(path))
    }

    /// A single file is built in the `empty` folder, which takes the temporary files too.
    fn compile(&self, command: Vec<OsString>, empty: &Path) -> Result<()> {
        let Build { source, places, .. } = self;
        let words = with_shell_if_needed(command);
        let shown = source.shown.display();
        let mut compiler = Command::new(&words[0]);
        compiler.args(&words[1..]).envs(source.variables()).env("TMPDIR", empty);
        compiler.current_dir(if source.path.is_dir() { &places.build } else { empty });
        let ended = child::output(&mut compiler)
            .with_context(|| format!("cannot run {:?}, which builds {shown}", words[0]))?;

        let built = if source.path.is_dir() { &places.build } else { &places.main };
        let said = String::from_utf8_lossy(&[ended.stdout, ended.stderr].concat())
            .replace(&*built.to_string_lossy(), &shown.to_string());
        if ended.status.success() {
            let warnings = self.home.join("warnings");
            return fs::write(&warnings, said).with_context(unusable(&warnings));
        }
        console::detail(&said);
        let lacks_header = |line: &str| {
            line.contains("error")
                && (line.ends_with("No such file or directory") || line.ends_with("file not found"))
        };
        if source.language.is_c_family() && source.purpose == Purpose::Own && said.lines().any(lacks_header) {
            bail!("{shown} does not build, as a header is missing; name its folder with --flags '-I DIR'");
        }
        bail!("{shown} does not build")
    }
}

/// A package's `build` or `run` may be a script for `sh` with no `#!` line.
fn with_shell_if_needed(mut words: Vec<OsString>) -> Vec<OsString> {
    let script = Path::new(&words[0]);
    let is_bare = |bytes: Vec<u8>| !bytes.starts_with(b"#!") && !bytes.contains(&0);
    if script.is_absolute()
        && (script.ends_with("build") || script.ends_with("run"))
        && fs::read(script).is_ok_and(is_bare)
    {
        words.insert(0, "sh".into());
    }
    words
}

fn starts_with(word: &OsString, start: &str) -> bool {
    word.as_encoded_bytes().starts_with(start.as_bytes())
}
