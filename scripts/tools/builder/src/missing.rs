//! Says how to add a crate that a solution names, and that a judge has.

use crate::Checkout;
use crate::judges::{OnlineJudges, Version};
use itertools::Itertools;
use std::path::Path;
use support::shell::quote;

/// What stands before the name in rustc's complaints of an unknown crate.
const COMPLAINTS: [&str; 3] = ["unlinked crate `", "can't find crate for `", "no external crate `"];

/// The names that rustc's `errors` say may be those of missing crates.
pub(super) fn crate_names(errors: &str) -> Vec<&str> {
    let rests = COMPLAINTS.iter().flat_map(|complaint| errors.split(complaint).skip(1));
    rests.filter_map(|rest| rest.split('`').next()).unique().collect()
}

/// Whether the package has the crate that Rust knows by that `name`, as `ac-library-rs` has `ac_library`.
pub(super) fn is_package_of(package: &str, name: &str) -> bool {
    [package, package.trim_end_matches("-rs")].iter().any(|spelling| spelling.replace('-', "_") == name)
}

impl Checkout {
    /// The command that mends the `errors` in the crate at `folder`, if there is one.
    pub(crate) fn missing_crates(&self, folder: &Path, package: &str, errors: &str) -> Option<String> {
        let place = format!("{}/", folder.display());
        let own = errors.split("error[").filter(|message| message.contains(&place));
        let names = own.flat_map(crate_names).unique().collect_vec();
        names.first()?;

        // It is for bundle.sh to say what is wrong with that file.
        let judges = OnlineJudges::read(&self.root).ok()?;
        let addition = |name: &&str| {
            let (package, Version(version)) =
                judges.crates().find(|(package, _)| is_package_of(package, name))?;
            Some(format!("{package}@{version}"))
        };
        let additions = names.iter().filter_map(addition).collect_vec();
        if additions.is_empty() {
            return None;
        }
        Some(format!("cargo add -p {} {}", quote([package]), additions.join(" ")))
    }
}
