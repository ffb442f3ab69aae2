//! What Cargo knows of a problem: the crates that it is built from, and how.

mod features;
pub mod notice;

use crate::rustc;
use anyhow::{Context, Result};
use builder::Checkout;
use builder::cargo;
use builder::judges::OnlineJudge;
use builder::source::Source;
use builder::view::View;
use cargo_metadata::{Artifact, BuildScript, DependencyKind, Edition, Message, Metadata, Package, PackageId};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Clone, Default, Hash)]
pub struct Crate {
    /// As Rust spells it.
    pub name: String,
    /// The name of its package.
    pub package: String,
    pub version: String,
    /// As an SPDX expression.
    pub licence: Option<String>,
    /// Where its manifest is. Empty if it has none.
    pub folder: PathBuf,
    /// Its first source file.
    pub root: PathBuf,
    pub edition: Edition,
    /// Those that it has on a judge.
    pub features: BTreeSet<String>,
    /// Those that the user's own manifests ask of it by name.
    pub asked: BTreeSet<String>,
    /// The names that its build script turns on for `cfg`.
    pub cfgs: BTreeSet<String>,
    /// What `env!` gives.
    pub variables: BTreeMap<String, String>,
    /// Its name for each crate that it uses, and that one's index.
    pub dependencies: Vec<(String, usize)>,
    /// Whether it is the user's own, and not from a registry or from git.
    pub is_own: bool,
    /// A procedural macro runs inside the compiler, so it cannot go into a file.
    pub is_procedural: bool,
    /// What Cargo has compiled it to.
    pub compiled: PathBuf,
    /// Whether the user's settings have put checks into that, which no judge has.
    pub has_checks: bool,
}

impl Crate {
    pub fn is_supplied_by(&self, judge: &OnlineJudge) -> bool {
        !self.is_own && judge.has_crate(&self.package, &self.version)
    }
}

#[derive(Default)]
pub struct Graph {
    /// The problem's binary, and then every library that it uses, however indirectly.
    pub crates: Vec<Crate>,
    /// Where the compiled crates find those that they use in turn.
    pub search_paths: BTreeSet<PathBuf>,
    /// rustup and rustfmt look for their settings from its root.
    pub checkout: Checkout,
}

impl Graph {
    /// Builds the problem's program as check.sh does, and learns from Cargo's messages.
    pub fn build(program: &cargo::CargoTarget) -> Result<Graph> {
        let facts = CargoFacts::ask(&program.checkout, &program.folder, &program.build()?.messages)?;
        let is_program = |artifact: &&Artifact| artifact.target.is_bin() || artifact.target.is_example();
        let binary = facts.artifacts.iter().find(is_program).context("the build failed")?;
        let mut features = features::on_a_judge(&facts, &binary.package_id);

        let mut artifacts = vec![binary];
        let mut crates = Vec::new();
        while let Some(&artifact) = artifacts.get(crates.len()) {
            let mut krate = facts.describe(artifact);
            krate.features = features.entry(&artifact.package_id).or_default().clone();
            for (name, library) in facts.libraries(artifact) {
                let known = artifacts.iter().position(|&other| other == library);
                krate.dependencies.push((name, known.unwrap_or(artifacts.len())));
                if known.is_none() {
                    artifacts.push(library);
                }
            }
            crates.push(krate);
        }
        let files = facts.artifacts.iter().flat_map(|artifact| &artifact.filenames);
        let search_paths = files.filter_map(|file| Some(file.parent()?.into())).collect();
        Ok(Graph { crates, search_paths, checkout: program.checkout.clone() })
    }

    /// A file that uses no crate, and so has no manifest.
    pub fn of_file(source: &Source, checkout: &Checkout) -> Result<Graph> {
        let edition = serde_json::from_value(source.edition().unwrap_or("2015").into())
            .context("the edition of Rust is unknown")?;
        let package = support::files::name_of(&source.path);
        let root = source.path.clone();
        let program =
            Crate { name: "program".into(), package, root, edition, is_own: true, ..Crate::default() };
        Ok(Graph { crates: vec![program], search_paths: BTreeSet::new(), checkout: checkout.clone() })
    }
}

/// What `cargo build` and `cargo metadata` have printed.
struct CargoFacts {
    artifacts: Vec<Artifact>,
    scripts: Vec<BuildScript>,
    metadata: Metadata,
}

impl CargoFacts {
    fn ask(checkout: &Checkout, folder: &Path, messages: &str) -> Result<CargoFacts> {
        let mut artifacts = Vec::new();
        let mut scripts = Vec::new();
        for message in Message::parse_stream(messages.as_bytes()) {
            match message? {
                Message::CompilerArtifact(artifact) => artifacts.push(artifact),
                Message::BuildScriptExecuted(script) => scripts.push(script),
                _ => {}
            }
        }

        let host = rustc::host(&checkout.root)?;
        let metadata = View::of(checkout, &[folder])?.metadata(&["--filter-platform", &host])?;
        Ok(CargoFacts { artifacts, scripts, metadata })
    }

    fn describe(&self, artifact: &Artifact) -> Crate {
        let package = &self.metadata[&artifact.package_id];
        let target = &artifact.target;
        let script = self.scripts.iter().rfind(|script| script.package_id == package.id);
        let folder = package.manifest_path.with_file_name("");
        let mut variables = BTreeMap::from([
            ("CARGO_PKG_NAME".into(), package.name.to_string()),
            ("CARGO_PKG_VERSION".into(), package.version.to_string()),
            ("CARGO_MANIFEST_DIR".into(), folder.as_str().trim_end_matches('/').into()),
        ]);
        if let Some(script) = script {
            variables.insert("OUT_DIR".into(), script.out_dir.to_string());
            variables.extend(script.env.clone());
        }
        let own = self.metadata.packages.iter().filter(|other| other.source.is_none());
        let uses =
            own.flat_map(|other| &other.dependencies).filter(|used| used.name == package.name.as_str());
        Crate {
            asked: uses.flat_map(|used| used.features.clone()).collect(),
            name: target.name.replace('-', "_"),
            package: package.name.to_string(),
            version: package.version.to_string(),
            licence: package.license.clone(),
            folder: folder.into(),
            root: target.src_path.clone().into(),
            edition: target.edition,
            cfgs: script.iter().flat_map(|script| script.cfgs.clone()).collect(),
            variables,
            is_own: package.source.is_none(),
            is_procedural: target.is_proc_macro(),
            compiled: artifact.filenames.first().cloned().unwrap_or_default().into(),
            has_checks: !target.is_proc_macro()
                && (artifact.profile.debug_assertions || artifact.profile.overflow_checks),
            ..Crate::default()
        }
    }

    /// The libraries that were built for `artifact`, its own package's among them, and its names for them.
    fn libraries<'a>(&'a self, artifact: &'a Artifact) -> Vec<(String, &'a Artifact)> {
        // One that a build script uses is built twice. The program's is the optimised one.
        let library_of = |id: &PackageId| {
            let is_library = |other: &&Artifact| {
                other.target.is_lib() || other.target.is_rlib() || other.target.is_proc_macro()
            };
            let built = self.artifacts.iter().filter(|other| other.package_id == *id).filter(is_library);
            built.max_by_key(|other| other.profile.opt_level != "0")
        };
        let own = library_of(&artifact.package_id).filter(|&own| own != artifact);
        let own = own.map(|own| (own.target.name.replace('-', "_"), own));
        let others = self
            .edges(&artifact.package_id)
            .filter_map(|(name, package)| Some((name.into(), library_of(&package.id)?)));
        own.into_iter().chain(others).collect_vec()
    }

    /// The packages that one depends on, and what its code calls them.
    fn edges(&self, id: &PackageId) -> impl Iterator<Item = (&str, &Package)> {
        let nodes = self.metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
        let edges = nodes.filter(move |node| node.id == *id).flat_map(|node| &node.deps);
        let normal =
            edges.filter(|edge| edge.dep_kinds.iter().any(|info| info.kind == DependencyKind::Normal));
        normal.map(|edge| (&*edge.name, &self.metadata[&edge.pkg]))
    }
}
