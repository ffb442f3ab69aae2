//! Calls rustc and rustfmt.

use crate::Result;
use crate::cargo::{list, text};
use crate::edit::Span;
use serde_json::Value;
use std::ffi::OsString;
use std::fs;
use std::process::{Command, Stdio};

/// The lints that find what nothing uses.
const UNUSED: [&str; 3] = ["dead_code", "unused_imports", "unused_macros"];

/// An error, or something that is never used.
pub struct Diagnostic {
    pub is_error: bool,
    pub code: String,
    pub message: String,
    pub spans: Vec<Span>,
}

pub struct Compiler {
    pub edition: String,
    /// The options that name the crates at hand.
    pub crates: Vec<OsString>,
    /// What the judge adds to a submission.
    pub harness: String,
    /// rustc takes whatever is `pub` at the top of a file for used, so `check` can hide that from it.
    pub hides_pub: bool,
}

impl Compiler {
    /// The errors in `source`, and what it never uses, whatever it says of those lints.
    pub fn check(&self, source: &str) -> Result<Vec<Diagnostic>> {
        let lints = UNUSED.map(|lint| format!("--force-warn={lint}"));
        let source = if self.hides_pub { &crate::syntax::without_top_pub(source)? } else { source };
        self.compile(source, &[&["--emit=metadata".into(), "--cap-lints=warn".into()], &lints[..]].concat())
    }

    /// The errors in making a program of `source`, of which some show only then.
    pub fn build(&self, source: &str) -> Result<Vec<Diagnostic>> {
        // The compiled crates come from the release profile, which may not unwind.
        self.compile(source, &["-Cpanic=abort".into()])
    }

    fn compile(&self, source: &str, options: &[String]) -> Result<Vec<Diagnostic>> {
        // Nothing stands beside the file, as on a judge.
        let run = || {
            let folder = tempfile::tempdir()?;
            let file = folder.path().join("main.rs");
            fs::write(&file, format!("{source}\n{}", self.harness))?;
            let mut rustc = rustc();
            rustc.args(["--error-format=json", "--edition", &self.edition]).args(options).args(&self.crates);
            rustc.arg("--out-dir").arg(folder.path()).arg(file).output()
        };
        let output = run().map_err(|error| format!("cannot run rustc: {error}"))?;
        let diagnostics: Vec<_> = json_lines(&output.stderr).iter().filter_map(diagnostic).collect();
        if !output.status.success() && !diagnostics.iter().any(|diagnostic| diagnostic.is_error) {
            return Err(format!(
                "rustc failed: {}",
                String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or_default()
            ));
        }
        Ok(diagnostics)
    }
}

fn diagnostic(report: &Value) -> Option<Diagnostic> {
    let (is_error, code) = (report["level"] == "error", text(&report["code"]["code"]));
    let primary = list(&report["spans"])
        .filter(|span| span["is_primary"] == true && text(&span["file_name"]).ends_with("main.rs"));
    let spans = primary
        .filter_map(|span| Some(span["byte_start"].as_u64()? as usize..span["byte_end"].as_u64()? as usize));
    let diagnostic = Diagnostic {
        is_error,
        code: code.into(),
        message: text(&report["message"]).into(),
        spans: spans.collect(),
    };
    (is_error || UNUSED.contains(&code)).then_some(diagnostic)
}

/// The source in the workspace's style, unless rustfmt is missing or gives up.
pub fn format(source: &str, edition: &str) -> Option<String> {
    let mut file = tempfile::tempfile().ok()?;
    std::io::Write::write_all(&mut file, source.as_bytes()).ok()?;
    std::io::Seek::rewind(&mut file).ok()?;
    let output = Command::new("rustfmt")
        .args(["--edition", edition])
        .stdin(file)
        .stderr(Stdio::null())
        .output()
        .ok()?;
    String::from_utf8(output.stdout).ok().filter(|formatted| output.status.success() && !formatted.is_empty())
}

/// The name of this machine's target.
pub fn host() -> Result<String> {
    let output = rustc()
        .args(["--print", "host-tuple"])
        .output()
        .map_err(|error| format!("cannot run rustc: {error}"))?;
    Ok(String::from_utf8_lossy(&output.stdout).trim().into())
}

pub fn json_lines(bytes: &[u8]) -> Vec<Value> {
    bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
}

fn rustc() -> Command {
    Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
}
