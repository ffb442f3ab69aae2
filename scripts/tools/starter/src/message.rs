//! What the browser extension Competitive Companion says of one problem. Its text is never trusted.

use itertools::Itertools;
use judge::console::harmless;
use judge::verdict::role::Role;
use serde::Deserialize;
use workspace::problem::how_to_add;

/// A name is cut after the word that reaches this many characters, and never has more than twice that.
const SHORT: usize = 20;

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

    /// The line of `options` by which the problem is known again.
    pub fn address_line(&self) -> Option<String> {
        Some(harmless(&self.url)).filter(|url| !url.trim().is_empty()).map(|url| format!("# {}", url.trim()))
    }

    /// The text of `options`. The limits come last, so they override the `template`'s.
    pub fn options(&self, template: &str) -> String {
        let limit = |option, value: Option<f64>| {
            value.filter(|&value| value > 0.0).map(|value| format!("--{option} {value}"))
        };
        let limits = [
            limit("time-limit", self.time_limit.map(|time| time / 1e3)),
            limit("memory-limit", self.memory_limit),
        ];
        let parts = [
            self.address_line().unwrap_or_default(),
            template.trim().into(),
            limits.iter().flatten().join(" "),
        ];
        parts.iter().filter(|part| !part.is_empty()).map(|part| format!("{part}\n")).collect()
    }

    /// What the user must see to, for the problem `name`.
    pub fn remarks(&self, name: &str) -> Vec<String> {
        let mut remarks = Vec::new();
        if self.interactive {
            remarks.push(format!("{name} is interactive; {}", how_to_add(name, Role::Interactor)));
        }
        for (channel, verb, stream) in [(&self.input, "reads", "input"), (&self.output, "writes", "output")] {
            if let Some(Channel { file, .. }) =
                channel.as_ref().filter(|channel| !channel.kind.starts_with("std"))
            {
                let file = harmless(file.as_deref().unwrap_or("of its own"));
                remarks.push(format!(
                    "on its judge {name} {verb} the file {file}; check.sh uses standard {stream}"
                ));
            }
        }
        remarks
    }

    /// A valid name in lower case, which may be taken.
    pub fn wanted_name(&self) -> String {
        let url = self.url.to_lowercase();
        let (host, path) =
            url.split_once("://").map_or("", |(_, rest)| rest).split_once('/').unwrap_or_default();
        let site = host.rsplit('.').nth(1).unwrap_or(host);
        let steps =
            path.split(['?', '#']).next().unwrap_or_default().split('/').filter(|step| !step.is_empty());
        let text = match (site, &steps.collect_vec()[..]) {
            ("atcoder", [.., "tasks", task]) => return slug(task, 2 * SHORT),
            (
                "codeforces",
                [.., "contest" | "gym", contest, "problem", letter]
                | ["problemset", "problem" | "gymproblem", contest, letter],
            ) => format!("cf{contest}-{letter}"),
            _ if self.title.chars().filter(char::is_ascii_alphabetic).count() >= 3 => self.title.clone(),
            // A title in another script leaves too little. The end of an address tells its problem apart.
            _ => format!("{site}-{}", words(path).tail(2).join("-")),
        };
        slug(&text, SHORT)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

fn slug(text: &str, enough: usize) -> String {
    let mut slug = String::new();
    for word in words(&text.replace('\'', "")) {
        if slug.len() < enough {
            slug += &format!("-{}", word.to_lowercase());
        }
    }
    slug.truncate(2 * enough);
    match slug.trim_matches('-') {
        "" => "problem".into(),
        slug if slug.starts_with(|first: char| first.is_ascii_digit()) => format!("p{slug}"),
        slug => slug.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_comes_from_the_address_or_the_title() {
        for (title, url, name) in [
            ("A - Any", "https://atcoder.jp/contests/abc096/tasks/abc096_a?lang=en", "abc096-a"),
            ("G", "https://codeforces.com/problemset/problem/954/G?locale=ru", "cf954-g"),
            ("G", "https://m1.codeforces.com/contest/954/problem/G2", "cf954-g2"),
            ("G", "https://codeforces.com/gym/101991/problem/E/", "cf101991-e"),
            ("Bob's Trees", "https://example.org/tasks/1", "bobs-trees"),
            ("12. One two three four five six seven", "", "p12-one-two-three-four"),
            ("A 丢棋子", "https://www.example.org/problem/content/1050/", "example-content-1050"),
            ("../$(x)\n", "", "problem"),
            (&"a".repeat(300), "", &"a".repeat(39)),
        ] {
            let message = serde_json::json!({ "name": title, "url": url });
            assert_eq!(serde_json::from_value::<Message>(message).unwrap().wanted_name(), name);
        }
    }
}
