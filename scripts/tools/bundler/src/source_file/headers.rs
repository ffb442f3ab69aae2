//! Puts each header of the user's in place of its `#include`, wherever some judge would read it.
//!
//! Every condition stays in the text, for the judge's preprocessor to decide. We follow them only to leave out what
//! no judge would read: a header behind `#ifdef LOCAL`, or one that is surely there already.

use super::conditions::Evaluator;
use super::directives::{self, Directive, HeaderName};
use super::macros::{Macro, Macros};
use super::search::{Header, HeaderSearch};
use anyhow::{Context, Result, ensure};
use builder::judges::OnlineJudge;
use builder::source::gcc::{CCompiler, linemarker, macro_name};
use builder::source::lexing;
use std::collections::{HashMap, HashSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use support::files::{self, digest, name_of};
use support::text;

/// Compilers allow no deeper nesting of headers, and no judge takes a file of this size.
const MOST_DEPTH: usize = 200;
const MOST_MEGABYTES: usize = 16;
const LEVEL: &str = "__INCLUDE_LEVEL__";

pub struct Joiner<'a> {
    pub search: HeaderSearch<'a>,
    evaluator: Evaluator<'a>,
    defines: Vec<String>,
    /// The names that this machine's compiler, its headers and the judge's libraries define.
    systems_macros: HashSet<String>,
}

/// What `__has_include` is to say of a header of the user's.
#[derive(Clone, Copy, PartialEq)]
pub enum Probes {
    Fail,
    Succeed,
}

#[derive(Default)]
pub struct Pasted {
    pub text: Vec<u8>,
    /// The folders of those of the judge's libraries that the text includes.
    pub libraries: HashSet<PathBuf>,
    /// Whether the other choice of `Probes` would give another text.
    pub has_probes: bool,
    /// The guards that stand for a `#pragma once`, in headers that are in the text more than once.
    guards: HashSet<String>,
}

/// One pass over a source and its headers.
struct Pass<'a> {
    joiner: &'a Joiner<'a>,
    probes: Probes,
    pasted: Pasted,
    /// `None` in a branch that no judge takes.
    macros: Option<Macros<'a>>,
}

/// A file that is being pasted.
struct Inclusion<'a> {
    header: &'a Header,
    text: &'a [u8],
    /// How many includes deep it is.
    level: usize,
    /// The macro that stands for its `#pragma once`.
    guard: &'a str,
}

/// An `#if` whose `#endif` has not come.
struct Conditional<'a> {
    /// The macros if no branch so far is taken. `None` if one surely is.
    untaken: Option<Macros<'a>>,
    /// The macros at the end of each branch that may be taken.
    taken: Vec<Macros<'a>>,
}

impl<'a> Joiner<'a> {
    /// `preprocessed` is the source as this machine's `compiler` prints it, with its definitions.
    pub fn new(
        compiler: &'a CCompiler,
        preprocessed: &str,
        judge: &'a OnlineJudge,
        libraries: Vec<String>,
    ) -> Result<Joiner<'a>> {
        let search = HeaderSearch::new(compiler, judge, libraries)?;
        let is_pasted = |file: &Path| {
            let is_judges =
                judge.headers.iter().any(|folder| file.to_string_lossy().contains(&format!("/{folder}")));
            file.is_absolute() && search.is_users(file) && !is_judges
        };
        let mut known = HashMap::new();
        let mut is_in_pasted_file = false;
        let mut systems_macros = HashSet::new();
        for line in preprocessed.lines() {
            if let Some((file, _)) = linemarker(line) {
                is_in_pasted_file = *known.entry(file).or_insert_with(|| is_pasted(file));
            } else if !is_in_pasted_file && let Some(definition) = line.strip_prefix("#define ") {
                systems_macros.insert(macro_name(definition).to_string());
            }
        }
        Ok(Joiner { search, evaluator: Evaluator::new(compiler), defines: judge.defines(), systems_macros })
    }

    pub fn join(&self, source: &Path, probes: Probes) -> Result<Pasted> {
        let pass = |guards| {
            let macros = Some(Macros::new(&self.defines, &self.systems_macros));
            let mut pass =
                Pass { joiner: self, probes, pasted: Pasted { guards, ..Pasted::default() }, macros };
            pass.include(&Header { path: source.into(), next_folder: 0 }, 0)?;
            anyhow::Ok(pass.pasted)
        };
        // Only its second copy shows that a header needs a guard, and the first must define that.
        let first = pass(HashSet::new())?;
        if first.guards.is_empty() { Ok(first) } else { pass(first.guards) }
    }
}

impl<'a> Pass<'a> {
    /// Appends the file, unless it would add nothing. Returns whether it did.
    fn include(&mut self, header: &Header, level: usize) -> Result<bool> {
        let path = &header.path;
        ensure!(
            level <= MOST_DEPTH,
            "{} is included over {MOST_DEPTH} deep; give it a guard",
            path.display()
        );
        ensure!(
            self.pasted.text.len() <= MOST_MEGABYTES << 20,
            "with its headers, the file has over {MOST_MEGABYTES} MB"
        );
        let bytes = files::read(path)?;
        let text = if level == 0 { bytes.clone() } else { with_level(&text::decode(&bytes), level) };
        // GCC takes two files for one if they have the same bytes and date.
        let guard = format!("ONCE_{}", digest((&bytes, path.metadata()?.mtime())).to_uppercase());
        let inclusion = Inclusion { header, text: &text, level, guard: &guard };

        let start = self.pasted.text.len();
        let has_effect = match self.macros.as_ref().map(|macros| macros.get(&guard).is_defined()) {
            None | Some(Some(true)) => false,
            Some(Some(false)) => self.paste(&inclusion)?,
            Some(None) => {
                self.pasted.guards.insert(guard.clone());
                let mut conditional = self.begin_conditional();
                self.enter_branch(&mut conditional, None, Some(&guard));
                self.pasted.text.extend(format!("#ifndef {guard}\n").bytes());
                self.paste(&inclusion)?;
                self.pasted.text.extend(b"#endif\n");
                self.end_conditional(conditional);
                true
            }
        };
        if !has_effect && level > 0 {
            self.pasted.text.truncate(start);
        }
        Ok(has_effect)
    }

    /// Appends the text, with its own headers in it. Returns whether some judge gets code or a macro from it.
    fn paste(&mut self, inclusion: &Inclusion) -> Result<bool> {
        let text = inclusion.text;
        let code = lexing::code_only(text);
        let directives = directives::parse(text);
        if let (Some(macros), Some(guard)) = (&mut self.macros, own_guard(&directives)) {
            macros.claim_guard(guard);
        }
        let mut open = Vec::new();
        let mut has_effect = false;
        let mut done = 0;
        for directive in &directives {
            has_effect |= self.macros.is_some() && !code[done..directive.bytes.start].trim_ascii().is_empty();
            self.pasted.text.extend(&text[done..directive.bytes.start]);
            done = directive.bytes.end;
            has_effect |= self.follow(directive, inclusion, &mut open)?;
        }
        has_effect |= !code[done..].trim_ascii().is_empty();
        self.pasted.text.extend(&text[done..]);
        // A header may lack its last line end, or end in a backslash.
        while inclusion.level > 0
            && (!self.pasted.text.ends_with(b"\n") || directives::is_continued(&self.pasted.text))
        {
            self.pasted.text.push(b'\n');
        }
        Ok(has_effect)
    }

    /// Appends a directive, or what takes its place. Returns whether that does more than choose a branch.
    fn follow(
        &mut self,
        directive: &Directive,
        inclusion: &Inclusion,
        open: &mut Vec<Conditional<'a>>,
    ) -> Result<bool> {
        let Directive { name, argument, .. } = directive;
        let as_written = &inclusion.text[directive.bytes.clone()];
        let fault = |what: &str| inclusion.fault(directive, what);
        if name.starts_with("if") {
            open.push(self.begin_conditional());
        }
        if name.starts_with("if") || name.starts_with("el") {
            let conditional = open.last_mut().with_context(|| fault("this has no #if"))?;
            self.follow_condition(directive, inclusion, conditional)?;
            return Ok(false);
        }
        if name == "endif" {
            self.end_conditional(open.pop().with_context(|| fault("this has no #if"))?);
            self.pasted.text.extend(as_written);
            return Ok(false);
        }

        let Some(macros) = &mut self.macros else {
            self.pasted.text.extend(as_written);
            return Ok(false);
        };
        match &**name {
            "include" | "include_next" | "import" => return self.follow_include(directive, inclusion),
            "pragma" if argument == "once" => {
                macros.define(inclusion.guard);
                if self.pasted.guards.contains(inclusion.guard) {
                    self.pasted.text.extend(format!("#define {}\n", inclusion.guard).bytes());
                    return Ok(true);
                }
                if inclusion.level > 0 {
                    return Ok(false);
                }
            }
            "pragma" if argument.starts_with("pop_macro") => {
                macros.set(argument.split('"').nth(1).unwrap_or_default(), Macro::Unknown);
            }
            "define" => {
                ensure!(
                    !argument.contains(LEVEL),
                    fault("one file has no levels of inclusion; ask for the level outside any macro")
                );
                macros.define(argument);
            }
            "undef" => macros.set(argument, Macro::Undefined),
            _ => {}
        }
        self.pasted.text.extend(as_written);
        Ok(true)
    }

    fn follow_include(&mut self, directive: &Directive, inclusion: &Inclusion) -> Result<bool> {
        let search = &self.joiner.search;
        let name = self.header_name(&directive.argument, inclusion, self.macros.as_ref())?;
        let cure = "which header this is depends on the judge; write an #include in each branch";
        let name = name.with_context(|| inclusion.fault(directive, cure))?;
        let header = match &*directive.name {
            "include_next" => search.find_from(inclusion.header.next_folder, &name),
            _ => search.find(&name, inclusion.header),
        };
        match header {
            Some(header) if search.is_judges(&name) => {
                // A library's folder is the first part of its headers' names.
                let depth = Path::new(&name.name).components().count() - 1;
                self.pasted.libraries.extend(header.path.ancestors().nth(depth).map(PathBuf::from));
            }
            Some(header) if search.is_users(&header.path) => {
                return self.include(&header, inclusion.level + 1);
            }
            _ => {}
        }
        self.pasted.text.extend(&inclusion.text[directive.bytes.clone()]);
        Ok(true)
    }

    /// Appends an `#if`, an `#else` or the like, and enters its branch.
    fn follow_condition(
        &mut self,
        directive: &Directive,
        inclusion: &Inclusion,
        conditional: &mut Conditional<'a>,
    ) -> Result<()> {
        let Directive { name, argument, .. } = directive;
        let mut found_probes = Vec::new();
        let truth = match &conditional.untaken {
            None => Some(false),
            Some(_) if name == "else" => Some(true),
            Some(macros) if name.ends_with("ndef") => {
                macros.get(argument).is_defined().map(|is_defined| !is_defined)
            }
            Some(macros) if name.ends_with("def") => macros.get(argument).is_defined(),
            Some(macros) => {
                let has_header = |operand: &str| {
                    if !self.is_users_header(operand, inclusion, macros)? {
                        return Ok(None);
                    }
                    found_probes.push(operand.to_string());
                    Ok(Some(self.probes == Probes::Succeed))
                };
                let expression = with_level(argument.as_bytes(), inclusion.level);
                self.joiner.evaluator.holds(&String::from_utf8_lossy(&expression), macros, has_header)?
            }
        };
        self.enter_branch(conditional, truth, directive.absent_macro());

        self.pasted.has_probes |= !found_probes.is_empty();
        if self.probes == Probes::Succeed && !found_probes.is_empty() {
            // Every compiler has this header.
            let always =
                found_probes.iter().fold(argument.clone(), |text, probe| text.replace(probe, "<stddef.h>"));
            self.pasted.text.extend(format!("#{name} {always}\n").bytes());
        } else {
            self.pasted.text.extend(&inclusion.text[directive.bytes.clone()]);
        }
        Ok(())
    }

    fn begin_conditional(&mut self) -> Conditional<'a> {
        Conditional { untaken: self.macros.take(), taken: Vec::new() }
    }

    /// `missing` is the macro whose absence is the branch's condition, if it is of that kind.
    fn enter_branch(
        &mut self,
        conditional: &mut Conditional<'a>,
        truth: Option<bool>,
        missing: Option<&str>,
    ) {
        conditional.taken.extend(self.macros.take());
        match truth {
            Some(true) => self.macros = conditional.untaken.take(),
            Some(false) => {}
            None => {
                self.macros = conditional.untaken.clone();
                if let (Some(untaken), Some(name)) = (&mut conditional.untaken, missing) {
                    untaken.set(name, Macro::DefinedSomehow);
                }
            }
        }
    }

    fn end_conditional(&mut self, conditional: Conditional<'a>) {
        let outcomes = conditional.taken.into_iter().chain(self.macros.take()).chain(conditional.untaken);
        self.macros = outcomes.reduce(Macros::either);
    }

    /// Whether the operand of a `__has_include` names a header that only this machine has.
    fn is_users_header(&self, operand: &str, inclusion: &Inclusion, macros: &Macros) -> Result<bool> {
        let search = &self.joiner.search;
        let Some(name) = self.header_name(operand, inclusion, Some(macros))? else { return Ok(false) };
        Ok(!search.is_judges(&name)
            && search.find(&name, inclusion.header).is_some_and(|file| search.is_users(&file.path)))
    }

    /// `None` if a macro gives the name, and that depends on the judge.
    fn header_name(
        &self,
        code: &str,
        inclusion: &Inclusion,
        macros: Option<&Macros>,
    ) -> Result<Option<HeaderName>> {
        match (HeaderName::parse(code), macros) {
            (None, Some(macros)) => {
                let expanded =
                    self.joiner.evaluator.expand(code, macros, &name_of(&inclusion.header.path))?;
                Ok(expanded.and_then(|code| HeaderName::parse(&code)))
            }
            (name, _) => Ok(name),
        }
    }
}

impl Inclusion<'_> {
    fn fault(&self, directive: &Directive, what: &str) -> String {
        let line = 1 + self.text[..directive.bytes.start].iter().filter(|&&byte| byte == b'\n').count();
        format!("{}:{line}: {what}", self.header.path.display())
    }
}

/// The name that a file first tests and then defines, if it opens so.
fn own_guard(directives: &[Directive]) -> Option<&str> {
    let mut opening = directives.iter().filter(|directive| directive.name != "pragma");
    let guard = opening.next()?.absent_macro()?;
    let definition = opening.next().filter(|directive| directive.name == "define")?;
    if macro_name(&definition.argument) == guard { Some(guard) } else { None }
}

/// The text with its `level` of inclusion as a number, since the one file has only level 0. A macro's
/// definition stays as it is, as that takes the level at which it is used.
fn with_level(text: &[u8], level: usize) -> Vec<u8> {
    let is_in_definition =
        |at| directives::parse(text).iter().any(|one| one.name == "define" && one.bytes.contains(&at));
    // Each byte keeps its place.
    let code: String =
        lexing::code_only(text).iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '?' }).collect();
    let mut replaced = Vec::new();
    let mut done = 0;
    let mut previous = "";
    for (at, name) in directives::names(&code) {
        if name == LEVEL && !["defined", "ifdef", "ifndef"].contains(&previous) && !is_in_definition(at) {
            replaced.extend(&text[done..at]);
            replaced.extend(level.to_string().bytes());
            done = at + name.len();
        }
        previous = name;
    }
    [&replaced, &text[done..]].concat()
}
