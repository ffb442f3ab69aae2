//! Puts a submission together: the program first, then each library that it needs, as a module.

use crate::cargo::{Crate, Graph};
use crate::relocate::{self, Library, Move};
use crate::tools::{self, Compiler, Diagnostic};
use crate::{Result, WITH_CRATES, cfg, fastout, modules, prune, syntax};
use itertools::Itertools;
use std::collections::BTreeSet;
use std::ffi::OsString;
use syn::{ImplItem, Item, Type, Visibility};

pub const JUDGE_IO: &str = "judge_io";
const PROCONIO: &str = "proconio";

#[derive(Clone, Copy)]
pub struct Form {
    /// Whether the judge supplies registry crates.
    pub has_crates: bool,
    /// Whether judge-io gives way to its stand-in, which has no use for most of proconio.
    pub is_short: bool,
}

/// A file that compiles while every registry crate that it names is at hand.
pub struct Submission<'a> {
    source: String,
    report: Vec<Diagnostic>,
    compiler: Compiler,
    /// The registry crates that it may name, and its names for them.
    outside: Vec<(&'a str, &'a Crate)>,
    form: Form,
    /// Whether it is more than the program's own first file.
    is_joined: bool,
}

impl<'a> Submission<'a> {
    pub fn new(graph: &'a Graph, form: Form) -> Result<Submission<'a>> {
        let program = &graph.crates[0];
        let texts = load_all(graph, form)?;
        let (main, harness) = completion(texts[0].as_deref().unwrap_or_default(), program)?;
        let libraries = name_libraries(graph, &texts)?;

        let (mut source, mut outside) = (String::new(), Vec::new());
        for ((krate, text), own) in graph.crates.iter().zip(&texts).zip(&libraries) {
            let Some(text) = text else { continue };
            let dependencies = krate
                .dependencies
                .iter()
                .map(|(name, index)| (name, &libraries[*index], &graph.crates[*index]));
            outside.extend(
                dependencies
                    .clone()
                    .filter(|(_, library, _)| library.is_none())
                    .map(|(name, _, krate)| (name.as_str(), krate)),
            );
            let moved = Move {
                own: own.as_ref(),
                libraries: dependencies
                    .filter_map(|(name, library, _)| Some((name.clone(), library.as_ref()?)))
                    .collect(),
                must_escape_gen: krate.edition.as_str() < "2024" && program.edition.as_str() >= "2024",
            };
            source += &match own {
                Some(Library { module, .. }) => {
                    format!("\nmod {module} {{\n{}}}\n", syntax::indent(moved.apply(text)?.trim_start())?)
                }
                None => moved.apply(&(text.clone() + &main))?,
            };
        }

        let mut compiler = Compiler {
            edition: program.edition.clone(),
            crates: crate_options(graph, &outside),
            harness,
            hides_pub: true,
        };
        let mut report = compiler.check(&source)?;
        if report.iter().any(|diagnostic| diagnostic.is_error) {
            // A `pub use` in a module may need what it names to be `pub`.
            compiler.hides_pub = false;
            report = compiler.check(&source)?;
        }
        let is_joined = source.lines().count() > modules::read(&program.root)?.lines().count();
        let submission = Submission { source, report, compiler, outside, form, is_joined };
        submission.refuse_errors(&submission.report)?;
        Ok(submission)
    }

    /// The file to print: pruned, formatted, and built as the judge will build it.
    pub fn finish(mut self, problem: &str, judge: &str) -> Result<String> {
        let pruned = prune::prune(self.source, std::mem::take(&mut self.report), &self.compiler)?;
        let edition = &self.compiler.edition;
        let lines = |text: &str| text.lines().filter(|line| !line.trim().is_empty()).count();
        let body = match tools::format(&pruned, edition) {
            // A file that goes in as it is keeps its author's layout, if that is shorter.
            Some(formatted) if self.is_joined || lines(&formatted) <= lines(&pruned) => formatted,
            Some(_) => pruned,
            None => {
                crate::note("rustfmt is missing or failed, so the file is not formatted");
                pruned
            }
        };
        let edition = if edition.as_str() > "2018" {
            format!("// Written for Rust's {edition} edition.\n")
        } else {
            String::new()
        };
        self.source = format!("// Problem: {problem}. Judge: {judge}.\n{edition}\n{}\n", body.trim());

        if !self.form.has_crates {
            self.compiler.crates.clear();
        }
        let report = self.compiler.build(&self.source)?;
        let named = syntax::names(&self.source)?;
        let lacking = self.outside.iter().filter(|(name, _)| named.iter().any(|other| other == name));
        let lacking = lacking.map(|(_, krate)| &krate.package).unique().join(" and ");
        if report.iter().any(|diagnostic| diagnostic.is_error) && !self.form.has_crates && !lacking.is_empty()
        {
            return Err(format!(
                "{problem} uses {lacking}, which this judge lacks; for one that supplies crates, run: bundle.sh {problem} {WITH_CRATES}"
            ));
        }
        self.refuse_errors(&report)?;
        Ok(self.source)
    }

    fn refuse_errors(&self, report: &[Diagnostic]) -> Result<()> {
        let Some(error) = report.iter().find(|diagnostic| diagnostic.is_error) else { return Ok(()) };
        let line = error
            .spans
            .first()
            .and_then(|span| self.source.lines().nth(self.source.get(..span.start)?.matches('\n').count()));
        let line = line.map(|line| format!(", at `{}`", line.trim())).unwrap_or_default();
        let is_stand_in_blamed =
            !self.form.has_crates && (error.message.contains(PROCONIO) || line.contains("derive_readable"));
        let way_out = if is_stand_in_blamed {
            format!("; the `{WITH_CRATES}` form has all of proconio")
        } else {
            String::new()
        };
        Err(format!(
            "the one file does not build: {}{line}{way_out}",
            error.message.lines().next().unwrap_or_default()
        ))
    }
}

/// The text of each crate that goes into the file.
fn load_all(graph: &Graph, form: Form) -> Result<Vec<Option<String>>> {
    let is_replaced = |krate: &Crate| form.is_short && krate.name == JUDGE_IO;
    let load = |krate: &Crate| {
        if krate.name == PROCONIO && !krate.is_own && !form.has_crates {
            let stand_in = if form.is_short {
                include_str!("../stand-ins/named-fields.rs")
            } else {
                include_str!("../stand-ins/proconio.rs")
            };
            return Ok(Some(stand_in.into()));
        }
        let text =
            (krate.is_own && !is_replaced(krate)).then(|| modules::load(&krate.root, krate)).transpose()?;
        text.map(|text| if form.has_crates { Ok(text) } else { fastout::expand(&text) }).transpose()
    };
    let mut texts = graph.crates.iter().map(load).collect::<Result<Vec<_>>>()?;

    if let Some((index, judge_io)) = graph.crates.iter().find_position(|krate| is_replaced(krate)) {
        // Its stand-in has a part for streams, and one for the real proconio.
        let names: Vec<_> =
            texts.iter().flatten().map(|text| syntax::names(text)).flatten_ok().try_collect()?;
        let features =
            [names.iter().find(|&name| name == "stream").cloned(), form.has_crates.then(|| PROCONIO.into())];
        let stand_in = modules::read(&judge_io.root.with_file_name("../stand-in.rs"))?;
        texts[index] = Some(cfg::settle(
            &stand_in,
            &Crate { features: features.into_iter().flatten().collect(), ..Crate::default() },
        )?);
    }

    // A library that nothing names need not even compile here.
    let mut wanted = vec![0];
    let mut next = 0;
    while let Some(&index) = wanted.get(next) {
        let names = syntax::names(texts[index].as_deref().unwrap_or_default())?;
        let named = graph.crates[index].dependencies.iter().filter(|(name, _)| names.contains(name));
        wanted = wanted.into_iter().chain(named.map(|&(_, index)| index)).unique().collect();
        next += 1;
    }
    Ok(texts.into_iter().enumerate().map(|(index, text)| text.filter(|_| wanted.contains(&index))).collect())
}

/// A module for each library in the file, under its own name unless that is taken.
fn name_libraries(graph: &Graph, texts: &[Option<String>]) -> Result<Vec<Option<Library>>> {
    let mut taken: BTreeSet<_> =
        relocate::local_names(&syntax::parse(texts[0].as_deref().unwrap_or_default())?.items);
    let mut libraries = vec![None];
    for (krate, text) in graph.crates.iter().zip(texts).skip(1) {
        let mut module = krate.name.clone();
        while !taken.insert(module.clone()) {
            module += "_crate";
        }
        libraries.push(
            text.as_deref()
                .map(relocate::exported_macros)
                .transpose()?
                .map(|macros| Library { module, macros }),
        );
    }
    Ok(libraries)
}

/// What a program lacks: a `main` of ours for a judge's `answer`, or else what LeetCode supplies.
fn completion(source: &str, program: &Crate) -> Result<(String, String)> {
    let items = syntax::parse(source)?.items;
    let has_function =
        |name| items.iter().any(|item| matches!(item, Item::Fn(function) if function.sig.ident == name));
    if !has_function("main") && has_function("answer") {
        return Ok((
            format!("\nfn main() {{\n    {JUDGE_IO}::run({:?}, answer);\n}}\n", program.package),
            String::new(),
        ));
    }
    let blocks = items.iter().filter_map(|item| match item {
        Item::Impl(block) if matches!(&*block.self_ty, Type::Path(name) if name.path.is_ident("Solution")) => Some(&block.items),
        _ => None,
    });
    let calls = blocks.flatten().filter_map(|member| match member {
        ImplItem::Fn(method) if matches!(method.vis, Visibility::Public(_)) => {
            Some(format!("let _ = Solution::{};", method.sig.ident))
        }
        _ => None,
    });
    let calls: String = calls.filter(|_| !has_function("main")).collect();
    let harness = if calls.is_empty() { calls } else { format!("struct Solution; fn main() {{ {calls} }}") };
    Ok((String::new(), harness))
}

/// rustc's options for the registry crates.
fn crate_options(graph: &Graph, outside: &[(&str, &Crate)]) -> Vec<OsString> {
    let option =
        |start: String, path: &std::path::Path| OsString::from_iter([start.as_ref(), path.as_os_str()]);
    let externs = outside
        .iter()
        .filter_map(|(name, krate)| Some(option(format!("--extern={name}="), krate.compiled.as_ref()?)));
    externs
        .unique()
        .chain(graph.search_paths.iter().map(|path| option("-Ldependency=".into(), path)))
        .collect()
}
