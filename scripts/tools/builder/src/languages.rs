//! The table `scripts/languages.toml`, which describes its own form.

use crate::read_toml;
use anyhow::Result;
use judge::process::anchor;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;

pub const FILE: &str = "scripts/languages.toml";
const PLACEHOLDERS: [&str; 7] = ["source", "sources", "build", "includes", "class", "heap", "stack"];

#[derive(Clone, Default)]
pub struct Languages(Vec<Language>);

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Language {
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub family: Family,
    pub extensions: Vec<String>,
    pub build: Option<Words>,
    pub debug: Option<Words>,
    pub run: Words,
    pub search_paths: Option<Vec<String>>,
}

/// The languages that the tools know more of than the table says. An entry's extensions tell which it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    C,
    Cpp,
    Java,
    Python,
    Rust,
    #[default]
    #[serde(skip)]
    Other,
}

impl Family {
    /// By the usual extension of its files. An entry that has both C's and C++'s is C++.
    fn of(language: &Language) -> Family {
        let usual = [
            ("cpp", Family::Cpp),
            ("c", Family::C),
            ("java", Family::Java),
            ("py", Family::Python),
            ("rs", Family::Rust),
        ];
        let own = usual.into_iter().find(|(extension, _)| language.has_extension(extension.as_ref()));
        own.map_or(Family::Other, |(_, family)| family)
    }

    /// Whether it is C or C++, whose compiler takes GCC's options.
    pub fn is_c_like(self) -> bool {
        matches!(self, Family::C | Family::Cpp)
    }
}

/// A command with placeholders in it.
#[derive(Clone, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Words(pub Vec<String>);

impl TryFrom<String> for Words {
    type Error = String;

    fn try_from(line: String) -> Result<Words, String> {
        let words = shlex::split(&line).ok_or("a quote is not closed")?;
        let named = line.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        let mut named =
            named.filter(|name| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase()));
        match named.find(|name| !PLACEHOLDERS.contains(name)) {
            Some(name) => Err(format!("there is no {{{name}}}; choose from {}", PLACEHOLDERS.join(" "))),
            None if words.is_empty() => Err("expected a command".into()),
            None => Ok(Words(words)),
        }
    }
}

impl Words {
    pub fn mention(&self, placeholder: &str) -> bool {
        self.0.iter().any(|word| word.contains(placeholder))
    }
}

impl Languages {
    pub fn parse(text: &str) -> Result<Languages> {
        let table: BTreeMap<String, Language> = read_toml(FILE, text)?;
        let mut owners = BTreeMap::new();
        for (name, language) in &table {
            for extension in &language.extensions {
                if let Some(other) = owners.insert(extension.trim_start_matches('.'), name) {
                    anyhow::bail!("{FILE}: both [{other}] and [{name}] have the extension {extension:?}");
                }
            }
        }
        let complete = |(name, language)| Language { name, family: Family::of(&language), ..language };
        Ok(Languages(table.into_iter().map(complete).collect()))
    }

    pub fn of(&self, file: &Path) -> Option<&Language> {
        self.0.iter().find(|language| language.has(file))
    }

    pub fn named(&self, name: &str) -> Option<&Language> {
        self.0.iter().find(|language| language.name == name)
    }
}

impl Language {
    /// A table with no other language.
    pub fn alone(&self) -> Languages {
        Languages(vec![self.clone()])
    }

    /// The variables that are set, and in which its tools look for headers or modules.
    pub fn search_variables(&self) -> BTreeMap<String, OsString> {
        // The system's own find programs, libraries and manuals.
        let is_systems =
            |name: &str| ["PATH", "MANPATH", "INFOPATH"].contains(&name) || name.contains("LIBRARY");
        let mut variables: BTreeMap<_, _> = match &self.search_paths {
            Some(names) => names.iter().filter_map(|name| Some((name.clone(), env::var_os(name)?))).collect(),
            None => anchor::search_paths().filter(|(name, _)| !is_systems(name)).collect(),
        };
        variables.retain(|_, value| !value.is_empty());
        variables
    }

    /// Empties each of those.
    pub fn without_search_paths(&self) -> Vec<(String, String)> {
        self.search_variables().into_keys().map(|name| (name, String::new())).collect()
    }

    /// Whether what runs is the product of a build, and not the source.
    pub fn is_compiled(&self) -> bool {
        self.run.mention("{build}")
    }

    /// Its commands that are given.
    pub fn commands_mut(&mut self) -> impl Iterator<Item = &mut Words> {
        self.build.iter_mut().chain(&mut self.debug).chain([&mut self.run])
    }

    /// Takes `-DONLINE_JUDGE` out of its commands, for a judge that does not define that.
    pub fn undefine_online_judge(&mut self) {
        for Words(words) in self.commands_mut() {
            words.retain(|word| !word.starts_with("-DONLINE_JUDGE"));
        }
    }

    pub fn has(&self, file: &Path) -> bool {
        file.extension().is_some_and(|extension| self.has_extension(extension))
    }

    fn has_extension(&self, extension: &OsStr) -> bool {
        self.extensions.iter().any(|own| extension == own.trim_start_matches('.'))
    }
}
