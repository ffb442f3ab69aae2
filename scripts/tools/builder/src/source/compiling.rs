//! Builds a source in a folder of its own, unless the same compiler has read the same bytes under the same flags.

use super::checks::{self, Checks};
use super::gcc::CCompiler;
use super::precompiled::{FirstHeaders, NotPrecompiled, Preamble};
use super::running::with_shell_if_needed;
use super::{Placeholders, Purpose, Source, folder, shebang, standard_header, watch, with_constants};
use crate::cache::{Cache, CacheKind};
use crate::freshness::{self, By, Fingerprint};
use anyhow::{Context, Result, bail};
use itertools::Itertools;
use judge::process::command::{Runnable, find_on_path};
use judge::process::wire::Limits;
use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fmt, fs, panic, thread};
use support::files::{self, digest, hash_file, unusable};
use support::{child, console, signals};

/// The options that make a compiler read files that it does not list.
const UNLISTED: [&str; 4] = ["-L", "-l", "@", "--extern"];

/// About as many as `<cstdio>` and a few more of C's bring.
const FEW_HEADERS: usize = 100;

/// The error when a compiler refuses a source.
#[derive(Debug)]
pub struct BuildFailed {
    line: String,
    /// What the compiler has printed.
    pub output: String,
}

impl fmt::Display for BuildFailed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.line)
    }
}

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
    /// Returns what runs it within the `limits`. No other build, and no edit, can change what that runs.
    pub fn build(&self, cache: &Cache, limits: Limits) -> Result<Runnable> {
        let outcome = self.build_quietly(cache, limits);
        let Some(failure) = outcome.as_ref().err().and_then(|error| error.downcast_ref::<BuildFailed>())
        else {
            return outcome;
        };
        // The checked containers are other types than the usual ones, and not every source builds with them.
        if failure.output.contains("__debug::") && self.checks == Checks::All {
            let runnable = Source { checks: Checks::Quick, ..self.clone() }.build(cache, limits)?;
            let shown = self.shown.display();
            console::note(&format!(
                "{shown} does not build with checked iterators, so it has the other checks alone"
            ));
            return Ok(runnable);
        }
        console::detail(&failure.output);
        outcome
    }

    /// The same, with the compiler's errors left in a [`BuildFailed`].
    pub fn build_quietly(&self, cache: &Cache, limits: Limits) -> Result<Runnable> {
        let key = (&self.path, &self.main, self.recipe(), self.all_flags(), self.checks, self.purpose);
        let entry = cache.entry(CacheKind::Sources, key)?;
        let began = SystemTime::now();
        let home = &entry.path;
        let files = self.files()?;
        let places = self.places(&files, &home.join("build"), self.is_built_in_place(), 0.0);
        let command = self.build_command(&places);
        let build = Build { source: self, cache, home, files, places, command };
        let context = build.context();
        if !Fingerprint::is_fresh(home, &context) {
            Fingerprint::remove(home);
            if let Some(fingerprint) = build.run(began)? {
                fingerprint.save(home, &context)?;
            }
        }
        // The build with all the checks has shown the same warnings.
        if self.purpose == Purpose::Own && self.checks != Checks::Quick {
            console::detail(&fs::read_to_string(home.join("warnings")).unwrap_or_default());
        }
        self.runnable(cache, &build.files, &build.places.build, limits)
    }

    /// The compiler of a C or C++ file, to ask about it. It runs in `folder`.
    pub fn compiler(&self, cache: &Cache, folder: &Path) -> Result<CCompiler> {
        self.recipe().context("its language has no compiler")?;
        let places = self.places(&self.files()?, folder, true, 0.0);
        let mut command = self.build_command(&places);
        command.push(standard_header::fallback(cache)?);
        Ok(CCompiler::of(self, &command, &places.units, folder))
    }

    /// A compiler that does not say what it has read must find nothing beside the source.
    fn is_built_in_place(&self) -> bool {
        self.is_as_written()
            && self
                .recipe()
                .is_some_and(|words| self.language.family.is_c_like() || words.mention("{includes}"))
    }
}

impl Build<'_> {
    /// A digest of all that the build depends on, and that is known before it runs.
    fn context(&self) -> String {
        let files = self.files.iter().map(|file| (file, hash_file(file))).collect_vec();
        // A relative search path starts from the current folder.
        let anchor = |value: OsString| {
            env::split_paths(&value).map(|path| std::path::absolute(path).ok()).collect_vec()
        };
        let search_paths = self.source.language.search_variables().into_iter();
        let search_paths = search_paths.map(|(name, value)| (name, anchor(value))).collect_vec();
        digest((
            &self.command,
            self.compiler_identity(),
            files,
            search_paths,
            env::var_os("PATH"),
            &self.source.constants,
        ))
    }

    /// What changes when the compiler does. A source's own `build` script is among its files.
    fn compiler_identity(&self) -> Option<(String, Vec<u8>)> {
        let name = self.command.first()?;
        let file = find_on_path(name).unwrap_or(name.into());
        if file.starts_with(self.home) {
            return None;
        }
        // rustup's proxy stays the same file when the compiler behind it changes.
        let mut version = Vec::new();
        if file.ends_with("rustc") {
            version = Command::new(&file).arg("-V").current_dir(self.home).output().ok()?.stdout;
        }
        Some((freshness::stamp(By::Status, &file), version))
    }

    /// Builds. Returns the fingerprint of what was read and written, unless that cannot be known.
    fn run(&self, began: SystemTime) -> Result<Option<Fingerprint>> {
        console::progress(&format!("building {}", self.source.shown.display()));
        self.prepare_folders()?;
        let mut fingerprint = Fingerprint::default();
        let read = if self.command.is_empty() {
            Some(Vec::new())
        } else if self.source.language.family.is_c_like() {
            self.compile_c(&mut fingerprint)?
        } else {
            self.compile(self.command.clone())?;
            self.listed_files().inspect(|files| fingerprint.add(By::Contents, files.clone()))
        };
        let Some(mut read) = read else { return Ok(None) };
        let named = self.named_paths().filter(|path| path.is_file()).collect_vec();
        fingerprint.add(By::Contents, named.clone());
        fingerprint.add(By::Contents, folder::files(&self.places.build).unwrap_or_default());

        let is_unlisted =
            |word: &OsString| word != "-lm" && UNLISTED.iter().any(|start| starts_with(word, start));
        read.retain(|file| !file.starts_with(&self.cache.0) && !file.starts_with(self.home));
        let inputs = [read, named, self.files.clone()].concat();
        if self.command.iter().any(is_unlisted) || freshness::have_changed_since(&inputs, began) {
            return Ok(None);
        }
        Ok(Some(fingerprint))
    }

    /// Where a single file is built. It takes the compiler's temporary files too.
    fn empty_folder(&self) -> PathBuf {
        self.home.join("empty")
    }

    /// Clears away the last build, and copies the sources in unless they are built in place.
    fn prepare_folders(&self) -> Result<()> {
        let Build { source, places, .. } = self;
        for folder in [&places.build, &self.empty_folder()] {
            let _ = fs::remove_dir_all(folder);
            fs::create_dir(folder).with_context(unusable(folder))?;
        }
        if !source.is_built_in_place() {
            for file in &self.files {
                let text =
                    shebang::without_carriage_return(with_constants(&files::read(file)?, &source.constants));
                files::write_executable(&source.copy_in(&places.build, file), &text)?;
            }
        }
        Ok(())
    }

    /// Compiles C or C++. Returns the files that were read, if they are known, and adds them to the `fingerprint`.
    fn compile_c(&self, fingerprint: &mut Fingerprint) -> Result<Option<Vec<PathBuf>>> {
        let Build { source, cache, places, .. } = self;
        let mut command = self.command.clone();
        if source.missing_program().is_some() {
            self.compile(command)?;
            return Ok(None);
        }
        let compiler_of =
            |command: &[OsString]| CCompiler::of(source, command, &places.units, &self.empty_folder());
        checks::adapt(&mut command, &compiler_of(&self.command), cache)?;
        command.push(standard_header::fallback(cache)?);
        let compile_after = |headers: &FirstHeaders| {
            let first_option =
                command.iter().position(|word| starts_with(word, "-")).unwrap_or(command.len());
            let (program, options) = command.split_at(first_option);
            self.compile([program, &headers.options(), options].concat())
        };

        // An edit seldom changes which headers go first, so the compiler starts with the last ones while we find out.
        let guess = FirstHeaders::load(self.home);
        let (surveyed, early_outcome) = thread::scope(|scope| {
            let compiling = guess.as_ref().map(|guess| scope.spawn(|| compile_after(guess)));
            let surveyed = self.survey(&compiler_of(&command), fingerprint);
            (
                surveyed,
                compiling.map(|thread| thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))),
            )
        });
        let (headers, read) = surveyed?;
        headers.save(self.home)?;
        match early_outcome {
            Some(outcome) if guess.as_ref() == Some(&headers) => outcome?,
            _ => compile_after(&headers)?,
        }
        Ok(read)
    }

    /// Stamps what the `compiler` will read. Returns the headers that go first, and those files if all are known.
    fn survey(
        &self,
        compiler: &CCompiler,
        fingerprint: &mut Fingerprint,
    ) -> Result<(FirstHeaders, Option<Vec<PathBuf>>)> {
        let units = &self.places.units;
        let may_precompile =
            units.len() == 1 && compiler.is_cpp && self.source.purpose != Purpose::Submission;
        let answer = if may_precompile {
            compiler.preprocess(&units[0])
        } else {
            compiler.dependencies(units).map(|dependencies| (dependencies, String::new()))
        };
        let Some((dependencies, preprocessed)) = answer else { return Ok((FirstHeaders::none(), None)) };
        let own_folders = compiler.bare().search_path()?;
        watch::add_to(fingerprint, &dependencies, &own_folders, self.home);
        let mut headers = FirstHeaders::none();
        if may_precompile {
            let preamble = Preamble::of(compiler, &units[0], &dependencies, &preprocessed, &own_folders);
            match preamble.and_then(|preamble| preamble.headers(self.cache)) {
                Ok(precompiled) => headers = precompiled,
                Err(error) => self.say_why_not_precompiled(error.downcast()?, dependencies.files.len())?,
            }
        }
        let is_users = |file: &&PathBuf| !own_folders.iter().any(|folder| file.starts_with(folder));
        let may_embed_files = freshness::may_embed_files(dependencies.files.iter().filter(is_users));
        Ok((headers, if may_embed_files { None } else { Some(dependencies.files) }))
    }

    /// Says so once for a source of the user's, if it reads enough headers for that to matter.
    fn say_why_not_precompiled(&self, reason: NotPrecompiled, header_count: usize) -> Result<()> {
        let note =
            format!("{} builds slowly, with no precompiled header, as {reason}", self.source.shown.display());
        let last_said = self.home.join("not-precompiled");
        let is_new = fs::read_to_string(&last_said).ok() != Some(reason.to_string());
        if is_new && self.source.purpose == Purpose::Own && header_count > FEW_HEADERS {
            console::note(&note);
            files::write_atomically(&last_said, reason.to_string().as_bytes())?;
        }
        Ok(())
    }

    /// What a compiler of another language has read, if that can be known.
    fn listed_files(&self) -> Option<Vec<PathBuf>> {
        if !self.source.recipe()?.mention("{includes}") {
            return if self.may_search() { None } else { Some(Vec::new()) };
        }
        let rules = fs::read_to_string(self.home.join("includes")).ok()?;
        let files = freshness::prerequisites(&rules);
        let are_known = !rules.contains("# env-dep")
            && files.iter().all(|file| file.is_absolute() && file.exists())
            && !freshness::may_embed_files(&files);
        if are_known { Some(files) } else { None }
    }

    /// Whether a flag or a variable names a place where the compiler may find more sources.
    fn may_search(&self) -> bool {
        let is_searched =
            |path: PathBuf| path.is_dir() || path.extension().is_some_and(|ending| ending == "jar");
        let variables = self.source.language.search_variables();
        self.named_paths().next().is_some() || variables.values().flat_map(env::split_paths).any(is_searched)
    }

    /// The paths in the command's arguments, other than the source's and the build's own.
    fn named_paths(&self) -> impl Iterator<Item = PathBuf> {
        let path = |word: &OsString| {
            let text = word.to_string_lossy();
            Some(PathBuf::from(&text[text.find('/')?..]))
        };
        let paths = self.command.iter().skip(1).filter_map(path);
        paths.filter(|path| !path.starts_with(self.home) && !self.files.contains(path))
    }

    fn compile(&self, command: Vec<OsString>) -> Result<()> {
        let Build { source, places, .. } = self;
        let words = with_shell_if_needed(command);
        let shown = source.shown.display();
        let empty = self.empty_folder();
        let mut compiler = Command::new(&words[0]);
        compiler.args(&words[1..]).envs(source.variables()).env("TMPDIR", &empty);
        compiler.current_dir(if source.path.is_dir() { &places.build } else { &empty });
        let ended = child::output(&mut compiler)
            .with_context(|| format!("cannot run {:?}, which builds {shown}", words[0]))?;

        let built = if source.path.is_dir() { &places.build } else { &places.main };
        let output = String::from_utf8_lossy(&[ended.stdout, ended.stderr].concat())
            .replace(&*built.to_string_lossy(), &shown.to_string());
        if ended.status.success() {
            let warnings = self.home.join("warnings");
            return fs::write(&warnings, output).with_context(unusable(&warnings));
        }
        if let Some(signal) = ended.status.signal() {
            bail!("the build of {shown} was killed by {}", signals::name(signal));
        }
        let lacks_header = |line: &str| {
            line.contains("error")
                && (line.ends_with("No such file or directory") || line.ends_with("file not found"))
        };
        let mut line = format!("{shown} does not build");
        if source.language.family.is_c_like()
            && source.purpose == Purpose::Own
            && output.lines().any(lacks_header)
        {
            line += ", as a header is missing; name its folder with --flags '-I DIR'";
        }
        bail!(BuildFailed { line, output })
    }
}

fn starts_with(word: &OsString, start: &str) -> bool {
    word.as_encoded_bytes().starts_with(start.as_bytes())
}
