//! A package's cases, and what its YAML files add to each.

use super::yaml::Document;
use super::{Package, whole};
use anyhow::{Context, Result, ensure};
use builder::source::with_constants;
use compare::Kattis;
use itertools::Itertools;
use judge::cases::{self, Case};
use judge::verdict::settings::Settings;
use std::path::{Path, PathBuf};
use support::files::{name_of, visible};

/// The format and BAPCtools keep files that no solution is judged on in folders whose names start so.
const NOT_JUDGED: [&str; 5] = ["invalid_", "valid_output", "bad", "fuzz", "testing_tool_test"];

impl Package {
    /// The folder that its cases are named from.
    pub fn data(&self) -> PathBuf {
        self.folder.join("data")
    }

    /// Its cases, or those at the `chosen` path. No case is left out in silence.
    pub fn cases(&self, chosen: Option<&Path>) -> Result<Vec<Case>> {
        let find = |path: &Path| cases::package::find(path, |file| self.has_file(file));
        if let Some(path) = chosen.filter(|path| !whole(&self.data()).starts_with(whole(path))) {
            return find(path);
        }
        let mut samples = Vec::new();
        let mut secrets = Vec::new();
        for path in visible(&self.data()) {
            match &*name_of(&path).to_lowercase() {
                "sample" if self.ignores_samples => {}
                "sample" => samples.extend(find(&path)?),
                "secret" => secrets.extend(find(&path)?),
                name if NOT_JUDGED.iter().any(|start| name.starts_with(start)) => {}
                _ => ensure!(
                    find(&path)?.is_empty(),
                    "{} is outside the folders sample and secret, so it would not be judged",
                    path.display()
                ),
            }
        }
        samples.append(&mut secrets);
        Ok(samples)
    }

    /// Adds what the case, or else the nearest group around it, says.
    pub fn adjust(&self, settings: &mut Settings, case: &Case, helper_decides: bool) -> Result<()> {
        let data = whole(&self.data());
        let folder = case.input.with_file_name("");
        let folder = if folder.starts_with(self.data()) {
            data.join(folder.strip_prefix(self.data())?)
        } else {
            whole(&folder)
        };
        let groups = folder.ancestors().take_while(|group| group.starts_with(&data));
        let files =
            groups.flat_map(|group| ["test_group.yaml", "testdata.yaml"].map(|name| group.join(name)));
        let documents: Vec<_> = [case.input.with_extension("yaml")]
            .into_iter()
            .chain(files)
            .map(|file| Document::read(&file))
            .try_collect()?;
        let nearest = |keys: &[&str]| {
            let values = documents.iter().cartesian_product(keys).map(|(document, key)| document.words(key));
            let words = values.filter_map(Result::transpose).next().unwrap_or(Ok(Vec::new()))?;
            let filled = words
                .into_iter()
                .map(|word| String::from_utf8(with_constants(word.as_bytes(), &self.constants)));
            anyhow::Ok(filled.collect::<Result<Vec<_>, _>>()?)
        };
        let mut arguments = self.config.words("validator_flags")?.unwrap_or_default();
        arguments.extend(nearest(&["output_validator_args", "output_validator_flags"])?);
        if self.validator.is_some() {
            settings.helper_arguments = arguments;
        } else if !helper_decides {
            let rules =
                Kattis::from_arguments(&arguments).with_context(|| case.input.display().to_string())?;
            settings.rules.kattis = Some(rules);
        }
        settings.arguments.extend(nearest(&["args"])?);
        settings.files.provided = Some(case.input.with_extension("files")).filter(|folder| folder.is_dir());
        Ok(())
    }
}
