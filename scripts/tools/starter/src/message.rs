//! What the browser extension Competitive Companion says of one problem. Its text is never trusted.

use crate::origin::Origin;
use judge::verdict::role::Role;
use serde::Deserialize;
use std::path::Path;
use support::shell::quote;
use support::text::printable;
use workspace::problem::load::how_to_add;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    #[serde(rename = "name")]
    pub title: String,
    #[serde(default)]
    url: String,
    #[serde(default)]
    interactive: bool,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    #[serde(default)]
    tests: Vec<Sample>,
    input: Option<Channel>,
    output: Option<Channel>,
    pub batch: Option<Batch>,
}

#[derive(Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

/// Where a solution reads or writes.
#[derive(Deserialize)]
struct Channel {
    /// A file's name or a pattern for one, unless it is a standard stream.
    #[serde(rename = "fileName", alias = "pattern")]
    file: Option<String>,
    #[serde(rename = "type")]
    kind: String,
}

/// The problems of one click.
#[derive(Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

impl Message {
    /// An interactive problem's are dialogues, and no use as cases.
    pub fn samples(&self) -> &[Sample] {
        if self.interactive { &[] } else { &self.tests }
    }

    pub fn origin(&self) -> Origin {
        Origin::new(&self.url, &self.title)
    }

    /// The options that it gives, each with its value as an `options` file spells it.
    pub fn options(&self) -> Vec<(&'static str, String)> {
        let number = |value: Option<f64>| value.filter(|&value| value > 0.0).map(|value| value.to_string());
        let options = [
            ("--time-limit", number(self.time_limit.map(|time| time / 1e3))),
            ("--memory-limit", number(self.memory_limit)),
            ("--input-file", self.file_of(&self.input).map(|name| quote([name]))),
            ("--output-file", self.file_of(&self.output).map(|name| quote([name]))),
        ];
        options.into_iter().filter_map(|(option, value)| Some((option, value?))).collect()
    }

    /// The name of the channel's file, if check.sh can judge with that.
    fn file_of<'a>(&self, channel: &'a Option<Channel>) -> Option<&'a str> {
        // Where the input is a file to download, as in Hacker Cup, the output is one to upload. Neither is opened by name.
        let is_run_at_home = self.input.as_ref().is_some_and(|input| input.kind == "regex");
        if self.interactive || is_run_at_home {
            return None;
        }
        let name = channel.as_ref().filter(|channel| channel.kind == "file")?.file.as_deref()?;
        let is_plain = Path::new(name).file_name() == Some(name.as_ref()) && printable(name) == name;
        if is_plain && !name.trim().is_empty() && name != "--" { Some(name) } else { None }
    }

    /// What the user must see to, for the problem `name`.
    pub fn remarks(&self, name: &str) -> Vec<String> {
        let mut remarks = Vec::new();
        if self.interactive {
            remarks.push(format!("{name} is interactive; {}", how_to_add(name, Role::Interactor)));
        }
        for (channel, verb, stream) in [(&self.input, "reads", "input"), (&self.output, "writes", "output")] {
            if let Some(file) = self.file_of(channel) {
                remarks.push(format!("{name} {verb} the file {file}, on its judge and in check.sh"));
            } else if let Some(Channel { file, .. }) =
                channel.as_ref().filter(|channel| !channel.kind.starts_with("std"))
            {
                let file = printable(file.as_deref().unwrap_or("of its own"));
                remarks.push(format!(
                    "on its judge {name} {verb} the file {file}; check.sh uses standard {stream}"
                ));
            }
        }
        remarks
    }
}
