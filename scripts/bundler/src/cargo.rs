//! What Cargo knows of a problem: the crates that it is built from, and how.

use crate::{Result, tools};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The feature that marks what a judge never needs.
const LOCAL: &str = "local";

#[derive(Clone, Default)]
pub struct Crate {
    /// As Rust spells it.
    pub name: String,
    /// The name of its package.
    pub package: String,
    /// Its first source file.
    pub root: PathBuf,
    pub edition: String,
    pub features: BTreeSet<String>,
    /// The names that its build script turns on for `cfg`.
    pub cfgs: BTreeSet<String>,
    /// What `env!` gives.
    pub variables: BTreeMap<String, String>,
    /// Its name for each crate that it uses, and that one's index.
    pub dependencies: Vec<(String, usize)>,
    /// Whether its source is the user's own, and can go into a submission.
    pub is_own: bool,
    /// What Cargo has compiled it to, if a judge could supply it.
    pub compiled: Option<PathBuf>,
}

pub struct Graph {
    /// The problem's binary, and then every library that its own crates use.
    pub crates: Vec<Crate>,
    /// Where the compiled crates find those that they use in turn.
    pub search_paths: BTreeSet<PathBuf>,
}

impl Graph {
    /// Builds the problem in `folder` as check.sh does, and learns from Cargo's messages.
    pub fn build(target: &Path, folder: &Path) -> Result<Graph> {
        let name = folder.file_name().unwrap_or_default();
        let mut build = cargo("build --quiet --release --message-format json-render-diagnostics");
        build.arg("--target-dir").arg(target).arg("--package").arg(name).arg("--bin").arg(name);
        let messages = json_lines(&mut build).ok_or("the build failed")?;
        let mut describe = cargo("metadata --quiet --format-version 1 --filter-platform");
        let metadata = json_lines(describe.arg(tools::host()?)).and_then(|mut lines| lines.pop());
        let facts = Facts { messages, metadata: metadata.ok_or("Cargo cannot describe the workspace")? };

        let binary =
            facts.messages.iter().find(|message| list(&message["target"]["kind"]).any(|kind| kind == "bin"));
        let mut artifacts = vec![binary.ok_or("Cargo built no program")?];
        let mut crates = Vec::new();
        while let Some(&artifact) = artifacts.get(crates.len()) {
            let mut krate = facts.describe(artifact);
            for (name, library) in facts.dependencies(artifact).filter(|_| krate.is_own) {
                if !artifacts.contains(&library) {
                    artifacts.push(library);
                }
                krate
                    .dependencies
                    .push((name, artifacts.iter().position(|&other| other == library).unwrap_or_default()));
            }
            crates.push(krate);
        }
        let files = facts.messages.iter().flat_map(|message| list(&message["filenames"]));
        Ok(Graph {
            crates,
            search_paths: files.filter_map(|file| Some(Path::new(text(file)).parent()?.into())).collect(),
        })
    }
}

/// What `cargo build` and `cargo metadata` have printed.
struct Facts {
    messages: Vec<Value>,
    metadata: Value,
}

impl Facts {
    fn describe(&self, artifact: &Value) -> Crate {
        let (id, target) = (&artifact["package_id"], &artifact["target"]);
        let package = with(list(&self.metadata["packages"]), "id", id);
        let script = with(
            self.messages.iter().filter(|message| message["reason"] == "build-script-executed"),
            "package_id",
            id,
        );
        let folder =
            Path::new(text(&package["manifest_path"])).parent().unwrap_or(Path::new("")).to_string_lossy();
        let variables = [
            ("CARGO_PKG_NAME", text(&package["name"])),
            ("CARGO_PKG_VERSION", text(&package["version"])),
            ("CARGO_MANIFEST_DIR", &folder),
            ("OUT_DIR", text(&script["out_dir"])),
        ];
        let variables =
            variables.into_iter().chain(list(&script["env"]).map(|pair| (text(&pair[0]), text(&pair[1]))));
        let is_from_path = package["source"].is_null();
        Crate {
            name: text(&target["name"]).replace('-', "_"),
            package: text(&package["name"]).into(),
            root: text(&target["src_path"]).into(),
            edition: text(&target["edition"]).into(),
            features: list(&artifact["features"])
                .map(text)
                .filter(|&feature| feature != LOCAL)
                .map(String::from)
                .collect(),
            cfgs: list(&script["cfgs"]).map(|name| text(name).into()).collect(),
            variables: variables.map(|(name, value)| (name.into(), value.into())).collect(),
            dependencies: Vec::new(),
            is_own: is_from_path && target["kind"][0] != "proc-macro",
            compiled: (!is_from_path).then(|| text(&artifact["filenames"][0]).into()),
        }
    }

    /// The libraries that were built for `artifact`, its own package's among them, and its names for them.
    fn dependencies<'a>(&'a self, artifact: &'a Value) -> impl Iterator<Item = (String, &'a Value)> {
        let library_of = |id: &Value| {
            let is_library = |kind: &Value| ["lib", "rlib", "proc-macro"].contains(&text(kind));
            self.messages.iter().rfind(|message| {
                message["package_id"] == *id && list(&message["target"]["kind"]).any(is_library)
            })
        };
        let own = library_of(&artifact["package_id"]).filter(|&own| own != artifact);
        let node = with(list(&self.metadata["resolve"]["nodes"]), "id", &artifact["package_id"]);
        let normal =
            list(&node["deps"]).filter(|edge| list(&edge["dep_kinds"]).any(|kind| kind["kind"].is_null()));
        let others = normal.filter_map(move |edge| Some((&edge["name"], library_of(&edge["pkg"])?)));
        own.map(|own| (&own["target"]["name"], own))
            .into_iter()
            .chain(others)
            .map(|(name, library)| (text(name).replace('-', "_"), library))
    }
}

fn cargo(arguments: &str) -> Command {
    let mut command = Command::new("cargo");
    command.args(arguments.split(' ')).stderr(std::process::Stdio::inherit());
    command
}

fn json_lines(command: &mut Command) -> Option<Vec<Value>> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(tools::json_lines(&output.stdout))
}

/// The first of `values` whose `key` is `wanted`, or null.
fn with<'a>(mut values: impl Iterator<Item = &'a Value>, key: &str, wanted: &Value) -> &'a Value {
    values.find(|value| value[key] == *wanted).unwrap_or(&Value::Null)
}

pub fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
