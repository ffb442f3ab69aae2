//! The values in one of a package's YAML files.

use anyhow::{Context, Result, bail, ensure};
use std::collections::HashMap;
use std::path::Path;
use support::files::read_optional;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

const MOST_DEPTH: usize = 64;
const MOST_VALUES: usize = 100_000;

/// A file's map, or one within it. Its keys may be in any letter case.
pub struct Document {
    /// Its file and the keys that lead to it, for messages.
    name: String,
    map: Yaml,
}

impl Document {
    /// A file that is missing or empty has no keys.
    pub fn read(file: &Path) -> Result<Document> {
        Document::parse(file.display().to_string(), &read_optional(file)?)
    }

    pub fn parse(name: String, text: &str) -> Result<Document> {
        check_size(text).context(name.clone())?;
        let documents = YamlLoader::load_from_str(text).context(name.clone())?;
        Document::new(name, documents.first())
    }

    fn new(name: String, map: Option<&Yaml>) -> Result<Document> {
        match map.cloned().unwrap_or(Yaml::Null) {
            map @ (Yaml::Hash(_) | Yaml::Null) => Ok(Document { name, map }),
            _ => bail!("{name}: expected lines such as `key: value`"),
        }
    }

    fn get(&self, key: &str) -> Option<&Yaml> {
        let mut values = entries(&self.map).filter(|(own, _)| own.eq_ignore_ascii_case(key));
        values.next().map(|(_, value)| value).filter(|value| !value.is_null())
    }

    /// The map under that key.
    pub fn child(&self, key: &str) -> Result<Document> {
        Document::new(format!("{}: {key}", self.name), self.get(key))
    }

    /// Each key whose value is a map, with that map.
    pub fn children(&self) -> Vec<(String, Document)> {
        let child = |(key, map): (String, &Yaml)| {
            let name = format!("{}: {key}", self.name);
            (key, Document { name, map: map.clone() })
        };
        entries(&self.map).filter(|(_, value)| value.is_hash()).map(child).collect()
    }

    pub fn text(&self, key: &str) -> Option<String> {
        text(self.get(key)?)
    }

    /// A list's items, or a string's words. A validator's may stand under `flags`, or under its name.
    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>> {
        let Some(value) = self.get(key) else { return Ok(None) };
        let words = match value {
            Yaml::Array(items) => items.iter().map(text).collect(),
            Yaml::Hash(_) => match &Vec::from_iter(entries(value).filter(|(key, _)| key != "name"))[..] {
                [] => Some(Vec::new()),
                [(only, _)] => return self.child(key)?.words(only),
                _ => None,
            },
            other => text(other).map(|text| text.split_whitespace().map(String::from).collect()),
        };
        words.map(Some).with_context(|| self.fault(key, "words, or a list of them"))
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let Some(value) = self.get(key) else { return Ok(None) };
        let number = text(value).and_then(|text| text.parse().ok());
        let number = number.filter(|&number: &f64| number.is_normal() && number > 0.0);
        number.map(Some).with_context(|| self.fault(key, "a number above 0"))
    }

    pub fn fault(&self, key: &str, expected: &str) -> String {
        format!("{}: {key}: expected {expected}", self.name)
    }

    /// Each `{{NAME}}` and `{{NAME.KEY}}` that `constants` defines, with its value.
    pub fn constants(&self) -> Vec<(String, String)> {
        let mut constants = Vec::new();
        for (name, value) in self.get("constants").into_iter().flat_map(entries) {
            let main = if value.is_hash() { &value["value"] } else { value };
            let forms = [("value".to_string(), main)].into_iter().chain(entries(value));
            let forms =
                forms.map(|(key, value)| (format!("{name}.{key}"), value)).chain([(name.clone(), main)]);
            constants
                .extend(forms.filter_map(|(name, value)| Some((format!("{{{{{name}}}}}"), text(value)?))));
        }
        constants
    }
}

/// The loader recurses into each list and map, and copies what an alias stands for.
fn check_size(text: &str) -> Result<()> {
    let mut parser = Parser::new_from_str(text);
    let mut open = Vec::new();
    let mut values = 0;
    // The number of values behind each anchor, and how deep they are nested.
    let mut anchored = HashMap::new();
    loop {
        let (anchor, count, depth) = match parser.next_token()?.0 {
            Event::StreamEnd => return Ok(()),
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, values, 1));
                (0, 0, 0)
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let (anchor, before, depth) = open.pop().unwrap_or_default();
                (anchor, std::mem::replace(&mut values, before) - before + 1, depth)
            }
            Event::Alias(anchor) => {
                anchored.get(&anchor).map_or((0, 1, 0), |&(count, depth)| (0, count, depth))
            }
            _ => (0, 1, 0),
        };
        anchored.insert(anchor, (count, depth));
        values += count;
        ensure!(open.len() + depth <= MOST_DEPTH, "it is nested over {MOST_DEPTH} deep");
        ensure!(values <= MOST_VALUES, "it has over {MOST_VALUES} values");
        if let Some((_, _, deepest)) = open.last_mut() {
            *deepest = (depth + 1).max(*deepest);
        }
    }
}

fn entries(map: &Yaml) -> impl Iterator<Item = (String, &Yaml)> {
    map.as_hash().into_iter().flatten().filter_map(|(key, value)| Some((text(key)?, value)))
}

fn text(scalar: &Yaml) -> Option<String> {
    match scalar {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}
