//! Puts each header of the user's in place of its `#include`. The compiler says which file that opens.

use super::linemarkers::{self, Inclusion};
use crate::judges::OnlineJudge;
use crate::rustc::scratch;
use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use judge::verdict::settings::Settings;
use std::collections::HashSet;
use std::fs;
use std::ops::Range;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use support::files::unusable;
use workspace::build::cache::Cache;
use workspace::build::source::gcc::{CCompiler, Dependencies};
use workspace::build::source::{Source, lexing, standard_header};

/// Compilers search these, but what is in them was installed by the user.
const LOCAL_FOLDERS: [&str; 2] = ["/usr/local/include", "/opt/homebrew/include"];

pub struct Joiner<'a> {
    judge: &'a OnlineJudge,
    /// The folders of headers that some judge has, such as `atcoder/`. They are no part of a compiler.
    libraries: Vec<String>,
    main: Inclusion,
    search_path: Vec<PathBuf>,
    /// The part of the search path that the compiler has by itself.
    standard_folders: Vec<PathBuf>,
}

/// What `__has_include` is to say of a header of the user's.
#[derive(Clone, Copy, PartialEq)]
pub enum Probes {
    Fail,
    Succeed,
}

pub struct Joined {
    pub text: Vec<u8>,
    /// A folder with links to those of the judge's libraries that the text includes.
    pub supplied: PathBuf,
    /// Whether the other choice of `Probes` would give another text.
    pub has_probes: bool,
    /// The bytes of each header that is in the text.
    pasted: HashSet<Vec<u8>>,
}

/// A preprocessor directive, with any lines that continue it.
struct Directive {
    bytes: Range<usize>,
    lines: Range<usize>,
    /// Those after the `#`.
    words: Vec<String>,
}

impl<'a> Joiner<'a> {
    pub fn new(
        source: &Source,
        cache: &Cache,
        judge: &'a OnlineJudge,
        libraries: Vec<String>,
    ) -> Result<Joiner<'a>> {
        let compiler = source.compiler(cache, &scratch()?)?;
        let output = compiler.run([source.path.as_os_str(), "-E".as_ref(), "-dD".as_ref()]);
        let Some(output) = output.ok().filter(|output| output.status.success()) else {
            // The build has the best words for what is wrong.
            source.build(cache, Settings::default().limits(0))?;
            bail!("the compiler cannot preprocess {}", source.shown.display());
        };
        let empty = compiler.folder.join("empty").with_extension(source.path.extension().unwrap_or_default());
        fs::write(&empty, "").with_context(unusable(&empty))?;
        let mut standard_folders = dependencies(&compiler.bare(), &empty)?.search_path;
        standard_folders
            .retain(|folder| !LOCAL_FOLDERS.iter().any(|local| real(folder) == real(local.as_ref())));
        Ok(Joiner {
            judge,
            libraries,
            main: linemarkers::parse(source.path.clone(), &output.stdout),
            search_path: dependencies(&compiler, &empty)?.search_path,
            standard_folders: standard_folders.iter().map(|folder| real(folder)).collect(),
        })
    }

    pub fn join(&self, probes: Probes) -> Result<Joined> {
        let mut joined =
            Joined { text: Vec::new(), supplied: scratch()?, has_probes: false, pasted: HashSet::new() };
        self.paste(&self.main, &read(&self.main.file)?, probes, &mut joined)?;
        Ok(joined)
    }

    /// Fails if the joined file still reads a header that only this machine has.
    pub fn ensure_stands_alone(&self, alone: &Source, cache: &Cache) -> Result<()> {
        let files = dependencies(&alone.compiler(cache, &scratch()?)?, &alone.path)?.files;
        let is_supplied = |file: &Path| alone.flags.iter().any(|folder| file.starts_with(folder));
        let is_at_hand = |file: &&PathBuf| **file == alone.path || is_supplied(file) || !self.is_users(file);
        match files.iter().find(|file| !is_at_hand(file)) {
            Some(file) => bail!("the file still includes {}, which the judge lacks", file.display()),
            None => Ok(()),
        }
    }

    /// Appends the `text` of an inclusion, with its own headers in it.
    fn paste(&self, inclusion: &Inclusion, text: &[u8], probes: Probes, joined: &mut Joined) -> Result<()> {
        let directives = directives(text);
        let mut done = 0;
        let mut probed = Vec::new();
        let mut cut_out = |span: Range<usize>, joined: &mut Joined| {
            joined.text.extend(&text[std::mem::replace(&mut done, span.end)..span.start]);
        };
        for (directive, child) in directives.iter().zip(self.opened_by(&directives, inclusion, text.len())?) {
            if directive.words == ["pragma", "once"] && !std::ptr::eq(inclusion, &self.main) {
                cut_out(directive.bytes.clone(), joined);
            }
            for (span, name) in directive.probes(text) {
                if !self.is_judges(&name)
                    && self.find(&name, &inclusion.file).is_some_and(|file| self.is_users(&file))
                {
                    joined.has_probes = true;
                    if probes == Probes::Succeed {
                        cut_out(span, joined);
                        joined.text.push(b'1');
                    } else {
                        probed.push(name);
                    }
                }
            }
            if !directive.is_include() {
                continue;
            }
            let name = header_name(&text[directive.bytes.clone()]).map_or(String::new(), |(name, _)| name);
            let file = child.map(|child| child.file.clone()).or_else(|| self.find(&name, &inclusion.file));
            let Some(file) = file else { continue };
            if self.is_judges(&name) {
                joined.supply(&name, &file);
            } else if self.is_users(&file) && !probed.contains(&name) {
                let header = read(&file)?;
                let is_repeated = joined.pasted.contains(&header);
                if child.is_some() || is_repeated {
                    cut_out(directive.bytes.clone(), joined);
                }
                if let Some(child) = child.filter(|child| child.has_effect || !is_repeated) {
                    joined.pasted.insert(header.clone());
                    self.paste(child, &support::text::decode(&header), probes, joined)?;
                    joined.end_line();
                }
            }
        }
        joined.text.extend(&text[done..]);
        Ok(())
    }

    /// For each of the directives in an inclusion of that `length`, what the compiler has opened there.
    fn opened_by<'i>(
        &self,
        directives: &[Directive],
        inclusion: &'i Inclusion,
        length: usize,
    ) -> Result<Vec<Option<&'i Inclusion>>> {
        let closing = directives.last().filter(|last| last.is_include() && last.bytes.end == length);
        let mut opened = vec![None; directives.len()];
        for child in &inclusion.children {
            // The compiler resumes on the line after an `#include`, unless the file ends with that.
            let is_closing = closing.is_some_and(|last| last.lines.contains(&child.resumed_line))
                && child.counted_line >= child.resumed_line;
            let line = child.resumed_line.saturating_sub(usize::from(!is_closing));
            match directives.iter().position(|one| one.is_include() && one.lines.contains(&line)) {
                Some(index) => opened[index] = opened[index].or(Some(child)),
                None => ensure!(
                    !self.is_users(&child.file),
                    "cannot tell where {} includes {}; remove its `#line` directives",
                    inclusion.file.display(),
                    child.file.display()
                ),
            }
        }
        Ok(opened)
    }

    fn is_judges(&self, name: &str) -> bool {
        self.judge.headers.iter().any(|folder| name.starts_with(folder))
    }

    fn is_users(&self, file: &Path) -> bool {
        let file = real(file);
        let mut names =
            self.standard_folders.iter().filter_map(|folder| file.strip_prefix(folder).ok()).peekable();
        let is_outside = names.peek().is_none();
        !file.ends_with(standard_header::NAME)
            && (is_outside
                || names.any(|name| self.libraries.iter().any(|library| name.starts_with(library))))
    }

    /// The file for a name that the compiler did not open, as it is behind a guard or a false condition.
    fn find(&self, name: &str, includer: &Path) -> Option<PathBuf> {
        let folders = includer.parent().into_iter().chain(self.search_path.iter().map(PathBuf::as_path));
        folders.map(|folder| folder.join(name)).find(|file| file.is_file())
    }
}

impl Joined {
    /// Links to the library that holds the header. Its folder is the first part of the header's `name`.
    fn supply(&self, name: &str, header: &Path) {
        let library = header.ancestors().nth(Path::new(name).components().count() - 1).unwrap_or(header);
        let _ = symlink(library, self.supplied.join(library.file_name().unwrap_or_default()));
    }

    /// A header may lack its last line end, or end in a backslash.
    fn end_line(&mut self) {
        while !self.text.ends_with(b"\n") || self.text.ends_with(b"\\\n") || self.text.ends_with(b"\\\r\n") {
            self.text.push(b'\n');
        }
    }
}

impl Directive {
    fn is_include(&self) -> bool {
        self.words.first().is_some_and(|word| ["include", "include_next", "import"].contains(&&**word))
    }

    /// The bytes of each `__has_include(…)` in it, and the name that this asks for.
    fn probes(&self, text: &[u8]) -> Vec<(Range<usize>, String)> {
        let probe = |start: usize| {
            let rest = text[start..self.bytes.end].strip_prefix(b"__has_include")?;
            let (name, end) = header_name(rest).filter(|_| rest.trim_ascii_start().starts_with(b"("))?;
            let close = end + rest[end..].iter().position(|&byte| byte == b')')?;
            Some((start..self.bytes.end - rest.len() + close + 1, name))
        };
        self.bytes.clone().filter_map(probe).collect()
    }
}

fn directives(text: &[u8]) -> Vec<Directive> {
    // A comment is a blank, and its line ends do not count.
    let mut code = lexing::code_only(text);
    for (kind, span) in lexing::non_code(text) {
        code[span].fill(if kind == lexing::LexemeKind::Comment { b' ' } else { b'"' });
    }
    let mut found = Vec::new();
    let mut start = 0;
    let mut line = 1;
    let is_continued = |end: usize| code[..end].ends_with(b"\\") || code[..end].ends_with(b"\\\r");
    let ends = code.iter().positions(|&byte| byte == b'\n').filter(|&end| !is_continued(end));
    for end in ends.map(|end| end + 1).chain([code.len()]) {
        let next_line = line + text[start..end].iter().filter(|&&byte| byte == b'\n').count();
        if let Some(rest) = code[start..end].trim_ascii_start().strip_prefix(b"#") {
            let words = String::from_utf8_lossy(rest);
            let words = words
                .split(|mark: char| !mark.is_alphanumeric() && mark != '_')
                .filter(|word| !word.is_empty());
            let lines = line..next_line + usize::from(code[end - 1] != b'\n');
            found.push(Directive {
                bytes: end - rest.len() - 1..end,
                lines,
                words: words.map(String::from).collect(),
            });
        }
        (start, line) = (end, next_line);
    }
    found
}

/// The first `<name>` or `"name"`, and where it ends.
fn header_name(text: &[u8]) -> Option<(String, usize)> {
    let start = text.iter().position(|byte| b"<\"".contains(byte))? + 1;
    let end = start + text[start..].iter().position(|byte| b">\"".contains(byte))?;
    Some((String::from_utf8_lossy(&text[start..end]).into(), end))
}

fn dependencies(compiler: &CCompiler, file: &Path) -> Result<Dependencies> {
    compiler.dependencies(&[file]).context("the compiler does not say where it finds headers")
}

fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or(path.into())
}

fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).with_context(unusable(file))
}
