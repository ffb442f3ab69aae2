//! What becomes of a message: a new problem, or what a problem that is there still lacks.

use crate::message::Message;
use crate::origin::Origin;
use crate::template::Template;
use crate::{names, samples, start};
use anyhow::{Context, Result};
use compare::Rules;
use itertools::Itertools;
use judge::cases;
use std::fs;
use support::files::{unusable, visible};
use support::text::shorten;
use workspace::Workspace;
use workspace::problem::choosing::plain;
use workspace::problem::options::Options;

pub struct Arrivals<'a> {
    workspace: &'a Workspace,
    template: &'a Template,
}

impl<'a> Arrivals<'a> {
    pub fn new(workspace: &'a Workspace, template: &'a Template) -> Arrivals<'a> {
        Arrivals { workspace, template }
    }

    /// Returns the problem's name, and the lines that say what was done.
    pub fn take(&self, message: &Message) -> Result<(String, String)> {
        let (name, done, remarks) = if let Some(name) = self.sent_before(message) {
            let folder = self.workspace.testcases().join(&name).join("sample");
            let done = self.complete(&name, message, samples::correct(&folder, message)?)?;
            let remark = |case| format!("sample {case} is no longer sent; unless it is your own, delete it");
            (name, done, samples::unsent(&folder, message).into_iter().map(remark).collect())
        } else if let Some(name) = self.started_by_name(message) {
            start::add_options(self.workspace, self.template, &name, message)?;
            let done = self.complete(&name, message, vec!["its address and limits".into()])?;
            let remarks = message.remarks(&name);
            (name, done, remarks)
        } else {
            let name = names::free(self.workspace, &message.origin().name());
            start::by_message(self.workspace, self.template, &name, message)?;
            let title = shorten(&message.title, 60);
            let solution = start::solution_of(self.workspace, &name);
            let remarks = message.remarks(&name);
            (name, format!("{title}, with {}; write {solution}", sample_count(message)), remarks)
        };
        let remarks = remarks.iter().map(|remark| format!("    {remark}\n")).join("");
        let lines = format!("{name}: {done}\n{remarks}");
        Ok((name, lines))
    }

    /// Gives the problem its samples, if it has none. Says so, and what else it has `got`.
    fn complete(&self, name: &str, message: &Message, mut got: Vec<String>) -> Result<String> {
        let folder = self.workspace.testcases().join(name).join("sample");
        if !message.samples().is_empty() && visible(&folder).is_empty() {
            fs::create_dir_all(&folder).with_context(unusable(&folder))?;
            samples::write_all(&folder, message)?;
            got.insert(0, sample_count(message));
        }
        let outcome =
            if got.is_empty() { "was left as it is".into() } else { format!("got {}", got.join(", and ")) };
        Ok(format!("is there already, and {outcome}"))
    }

    fn sent_before(&self, message: &Message) -> Option<String> {
        let origin = message.origin();
        let mut names = self.workspace.problems("").into_iter();
        names.find(|name| self.origins(name).iter().any(|stored| origin.is(stored)))
    }

    /// The problem that has the message's name and no origin, unless its cases show it to be another.
    fn started_by_name(&self, message: &Message) -> Option<String> {
        let origin = message.origin();
        let wanted = origin.name();
        let name = self.workspace.problems("").into_iter().find(|name| plain(name) == wanted)?;
        let is_another = !origin.has_task() && self.has_sample_of(&name, message) == Some(false);
        if is_another || self.origins(&name).iter().any(Origin::is_known) { None } else { Some(name) }
    }

    fn origins(&self, name: &str) -> Vec<Origin> {
        Origin::stored(&Options::text(&self.workspace.folder(name)).unwrap_or_default())
    }

    /// Whether one of the message's samples is among the problem's cases. `None` if it has no cases.
    fn has_sample_of(&self, name: &str, message: &Message) -> Option<bool> {
        let found = cases::find(&self.workspace.testcases().join(name)).ok()?;
        if found.cases.is_empty() {
            return None;
        }
        let loosely = Rules { ignore_space: true, ..Rules::default() };
        let mut pairs = found.cases.iter().cartesian_product(message.samples());
        Some(pairs.any(|(case, sample)| samples::is_stored_as(sample, case, &loosely)))
    }
}

fn sample_count(message: &Message) -> String {
    match message.samples().len() {
        1 => "1 sample".into(),
        count => format!("{count} samples"),
    }
}
