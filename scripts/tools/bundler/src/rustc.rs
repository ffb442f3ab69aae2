//! Calls rustc, Clippy and rustfmt.

use crate::syntax::{self, Span};
use anyhow::{Context, Result, bail};
use cargo_metadata::Edition;
use cargo_metadata::diagnostic::{self, Applicability, DiagnosticLevel, DiagnosticSpan};
use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use support::{child, shutdown};

const TOO_NEW: &str = "clippy::incompatible_msrv";

pub struct Diagnostic {
    pub is_error: bool,
    pub code: String,
    pub message: String,
    pub spans: Vec<Span>,
    /// The changes that the compiler is sure of.
    pub fixes: Vec<(Span, String)>,
    /// How many of the destructors that it names may print: the user's own, and a buffered writer's.
    pub loud_destructors: usize,
}

#[derive(Clone)]
pub struct Rustc {
    /// Another rustc than the user's own.
    pub program: Option<PathBuf>,
    /// Where it runs, so that rustup chooses the project's toolchain.
    pub root: PathBuf,
    pub edition: Edition,
    /// The judge's `cfg`s, and the crates at hand.
    pub options: Vec<OsString>,
    /// What the judge adds to a submission.
    pub harness: String,
}

/// What a run has reported, and the folder of what it has made.
pub struct Compiled {
    pub report: Vec<Diagnostic>,
    pub folder: PathBuf,
}

impl Compiled {
    pub fn first_error(&self) -> Option<&Diagnostic> {
        self.report.iter().find(|diagnostic| diagnostic.is_error)
    }
}

impl Rustc {
    /// Checks the types, and warns of the `lints` alone, whatever the source says of them.
    pub fn check(&self, source: &str, lints: &[&str]) -> Result<Compiled> {
        let mut rustc = self.rustc();
        rustc.args(["--emit=metadata", "--cap-lints=allow"]);
        rustc.args(lints.iter().map(|lint| format!("--force-warn={lint}")));
        self.compile(rustc, source, &scratch()?)
    }

    /// Makes the program `main`, as a judge does.
    pub fn build(&self, source: &str) -> Result<Compiled> {
        self.build_in(source, &scratch()?)
    }

    /// The same, in a `folder` from which the source may include other files.
    pub fn build_in(&self, source: &str, folder: &Path) -> Result<Compiled> {
        let mut rustc = self.rustc();
        rustc.args(["-O", "--emit=link,dep-info"]);
        self.compile(rustc, source, folder)
    }

    /// The uses of `std` that the Rust of that `version` lacks. None are found if Clippy is missing.
    pub fn newer_than(&self, source: &str, version: &str) -> Vec<Diagnostic> {
        let lint = || {
            let folder = scratch()?;
            fs::write(folder.join("clippy.toml"), format!("msrv = \"{version}\""))?;
            let mut clippy = Command::new("clippy-driver");
            clippy.env("CLIPPY_CONF_DIR", &folder).args([
                "--emit=metadata",
                "--cap-lints=allow",
                "--force-warn",
                TOO_NEW,
            ]);
            self.compile(clippy, source, &folder)
        };
        let report = lint().map(|compiled| compiled.report).unwrap_or_default();
        report.into_iter().filter(|diagnostic| diagnostic.code == TOO_NEW).collect()
    }

    fn rustc(&self) -> Command {
        self.program.as_ref().map_or_else(rustc, Command::new)
    }

    fn compile(&self, mut compiler: Command, source: &str, folder: &Path) -> Result<Compiled> {
        let file = folder.join("main.rs");
        fs::write(&file, format!("{source}\n{}", self.harness)).context("cannot write a temporary file")?;
        compiler.args(["--error-format=json", "--edition", self.edition.as_str()]).args(&self.options);
        compiler.current_dir(&self.root).env("TMPDIR", folder).arg("--out-dir").arg(folder).arg(&file);
        let output = child::output(&mut compiler).context("cannot run rustc")?;
        let errors = String::from_utf8_lossy(&output.stderr);
        let parsed = errors.lines().filter_map(|line| serde_json::from_str(line).ok());
        let report: Vec<_> = parsed.map(|parsed| Diagnostic::new(&parsed, &file)).collect();
        if !output.status.success() && !report.iter().any(|diagnostic| diagnostic.is_error) {
            bail!("rustc failed: {}", errors.lines().last().unwrap_or_default());
        }
        Ok(Compiled { report, folder: folder.into() })
    }
}

impl Diagnostic {
    fn new(parsed: &diagnostic::Diagnostic, file: &Path) -> Diagnostic {
        let bytes = |span: &DiagnosticSpan| {
            let bytes = span.byte_start as usize..span.byte_end as usize;
            if Path::new(&span.file_name) == file { Some(bytes) } else { None }
        };
        let suggested = parsed.children.iter().flat_map(|child| &child.spans).chain(&parsed.spans);
        let sure =
            suggested.filter(|span| span.suggestion_applicability == Some(Applicability::MachineApplicable));
        let destructors = parsed
            .children
            .iter()
            .filter(|child| child.message.contains("destructor"))
            .flat_map(|child| &child.spans);
        let is_loud = |span: &&DiagnosticSpan| {
            ["/main.rs", "/bufwriter.rs"].iter().any(|end| span.file_name.ends_with(end))
        };
        Diagnostic {
            loud_destructors: destructors.filter(is_loud).count(),
            is_error: parsed.level == DiagnosticLevel::Error,
            code: parsed.code.as_ref().map(|code| code.code.clone()).unwrap_or_default(),
            message: parsed.message.lines().next().unwrap_or_default().into(),
            spans: parsed.spans.iter().filter(|span| span.is_primary).filter_map(bytes).collect(),
            fixes: sure
                .filter_map(|span| Some((bytes(span)?, span.suggested_replacement.clone()?)))
                .collect(),
        }
    }

    /// The message, and the line of `source` that it is about.
    pub fn describe(&self, source: &str) -> String {
        match self.spans.first().filter(|span| source.is_char_boundary(span.start)) {
            Some(span) => format!("{}, at `{}`", self.message, syntax::line_at(source, span.start)),
            None => self.message.clone(),
        }
    }
}

/// Fails with the first error in the `report` on `source`.
pub fn refuse_errors(report: &[Diagnostic], source: &str) -> Result<()> {
    match report.iter().find(|diagnostic| diagnostic.is_error) {
        Some(error) => bail!("the one file does not build: {}", error.describe(source)),
        None => Ok(()),
    }
}

/// The source in the workspace's style, unless rustfmt is missing or gives up.
pub fn format(source: &str, compiler: &Rustc) -> Option<String> {
    let file = scratch().ok()?.join("main.rs");
    fs::write(&file, source).ok()?;
    let mut rustfmt = Command::new("rustfmt");
    rustfmt.current_dir(&compiler.root).args(["--edition", compiler.edition.as_str()]);
    let output = child::output_on(&mut rustfmt, File::open(file).ok()?.into()).ok()?;
    if !output.status.success() || output.stdout.is_empty() {
        return None;
    }
    String::from_utf8(output.stdout).ok()
}

/// The name of this machine's target.
pub fn host(root: &Path) -> Result<String> {
    let output =
        rustc().current_dir(root).args(["--print", "host-tuple"]).output().context("cannot run rustc")?;
    Ok(String::from_utf8_lossy(&output.stdout).trim().into())
}

/// An option that ends in a path.
pub fn option(start: &str, path: &Path) -> OsString {
    OsString::from_iter([start.as_ref(), path.as_os_str()])
}

/// An empty folder, so that nothing stands beside the file, as on a judge.
pub fn scratch() -> Result<PathBuf> {
    shutdown::scratch_in(&env::temp_dir())
}

fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
}
