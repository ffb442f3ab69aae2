//! Which features are on once `local` is off. Cargo cannot turn off a feature that a library has by default.

use super::CargoFacts;
use cargo_metadata::{Dependency, DependencyKind, Package, PackageId};
use std::collections::{BTreeSet, HashMap};

/// The feature that marks what a judge never needs.
const LOCAL: &str = "local";

/// The features of each package that `program` is made of. A dependency that is on counts as `dep:NAME`.
pub fn on_a_judge<'a>(
    facts: &'a CargoFacts,
    program: &'a PackageId,
) -> HashMap<&'a PackageId, BTreeSet<String>> {
    let mut features = HashMap::from([(program, BTreeSet::from(["default".to_string()]))]);
    loop {
        let mut wider = features.clone();
        for (&id, on) in &features {
            let package = &facts.metadata[id];
            let listed: Vec<_> =
                on.iter().filter_map(|feature| package.features.get(feature)).flatten().collect();
            // `NAME/FEATURE` turns an optional dependency on, and `NAME?/FEATURE` does not.
            let own = listed.iter().flat_map(|entry| match entry.split_once('/') {
                Some((name, _)) => vec![format!("dep:{name}"), name.into()],
                None => vec![entry.to_string()],
            });
            turn_on(&mut wider, package, own);

            for (dependency, library) in dependencies(facts, package) {
                let name = dependency.rename.as_ref().unwrap_or(&dependency.name);
                if dependency.optional && !on.contains(&format!("dep:{name}")) {
                    continue;
                }
                let passed = listed.iter().filter_map(|entry| entry.split_once('/'));
                let passed = passed
                    .filter(|(to, _)| to.trim_end_matches('?') == name)
                    .map(|(_, feature)| feature.into());
                let default = if dependency.uses_default_features { Some("default".into()) } else { None };
                turn_on(&mut wider, library, passed.chain(default).chain(dependency.features.clone()));
            }
        }
        if wider == features {
            return features;
        }
        features = wider;
    }
}

fn turn_on<'a>(
    features: &mut HashMap<&'a PackageId, BTreeSet<String>>,
    package: &'a Package,
    names: impl Iterator<Item = String>,
) {
    let exists = |name: &String| name.starts_with("dep:") || package.features.contains_key(name);
    let is_local = |name: &String| name == LOCAL && package.source.is_none();
    features.entry(&package.id).or_default().extend(names.filter(|name| exists(name) && !is_local(name)));
}

/// Each dependency in the manifest, with the package that Cargo has chosen for it.
fn dependencies<'a>(
    facts: &'a CargoFacts,
    package: &'a Package,
) -> impl Iterator<Item = (&'a Dependency, &'a Package)> {
    let normal = package.dependencies.iter().filter(|dependency| dependency.kind == DependencyKind::Normal);
    normal.filter_map(|dependency| {
        let namesakes =
            facts.edges(&package.id).map(|(_, other)| other).filter(|other| other.name == dependency.name);
        Some((dependency, namesakes.max_by_key(|other| dependency.req.matches(&other.version))?))
    })
}
