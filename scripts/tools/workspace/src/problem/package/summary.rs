//! Tells the user what was taken from a package, and what it leaves open.

use super::Package;
use judge::cases::Case;
use judge::verdict::role::Role;
use judge::verdict::settings::Settings;
use support::console;
use support::files::visible;

impl Package {
    /// `settings` are those that the run uses, whoever has chosen them.
    pub fn print_summary(&self, settings: &Settings, helper_decides: bool, derives_time_limit: bool) {
        let mut taken = vec![match &self.validator {
            Some((Role::Interactor, _)) => "its interactor".to_string(),
            Some(_) => "its output validator".into(),
            None if helper_decides => "its cases".into(),
            None => "the default validator".into(),
        }];
        let mut open = String::new();
        for (name, own, used, unit) in [
            ("time", self.limits.time_limit, settings.seconds, "s"),
            ("memory", self.limits.memory_limit, settings.megabytes, "MB"),
        ] {
            match own {
                Some(own) if own == used => taken.push(format!("a {name} limit of {own} {unit}")),
                Some(own) => {
                    open += &format!("; its {name} limit of {own} {unit} gives way to {used} {unit}")
                }
                None if name == "time" && derives_time_limit => {
                    open += "; it leaves the time limit open, so that is derived from its submissions"
                }
                None => {
                    open += &format!(
                        "; it leaves the {name} limit open, so that is {used} {unit} (--{name}-limit)"
                    )
                }
            }
        }
        if let Some(limit) = self.limits.output_limit {
            taken.push(format!("an output limit of {limit} MB"));
        }
        console::note(&format!("from the package: {}{open}", taken.join(", ")));

        if self.is_scored {
            console::note("this is a scoring problem; its scores are not added up");
        }
        if self.ignores_samples {
            console::note("its samples are not judged, as it says ignore_sample");
        }
        let is_secret = |case: &Case| case.name(&self.data()).to_lowercase().starts_with("secret/");
        if self.all_cases().is_some_and(|cases| !cases.iter().any(is_secret)) {
            console::note("it has no secret cases");
        }
        if !helper_decides && !visible(&self.folder.join("output_validators")).is_empty() {
            console::note("its output_validators are not used, as problem.yaml lacks `validation: custom`");
        }
    }
}
