//! Holds the smallest failing input, and has smaller ones judged until none fails.

use crate::budget::Budget;
use crate::format::Format;
use crate::habits::Habits;
use crate::learning;
use crate::reading::{Reader, Reading};
use crate::text::{Change, Text};
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use workspace::maker::Pair;

/// Samples beyond this many bytes in all teach nothing new, and slow the learning down.
const SAMPLE_BYTES: usize = 1 << 17;

/// Why editing ends early.
#[derive(Debug)]
pub enum Stop {
    Tired(String),
    Broken(anyhow::Error),
}

/// Whether an edit was kept.
pub type Kept = Result<bool, Stop>;

pub struct Editor<'a> {
    pub text: Text,
    pub reading: Reading,
    pub format: Format,
    pub habits: Habits,
    /// Whether a validator will refuse what breaks the rules, so that edits may be bold.
    pub validated: bool,
    budget: &'a Budget<'a>,
    fails: &'a mut dyn FnMut(&[u8]) -> Kept,
    /// The hashes of all inputs proposed so far.
    tried: HashSet<u64>,
    hasher: RandomState,
}

impl<'a> Editor<'a> {
    /// `samples` are the generator's inputs, shortest first.
    pub fn new(
        failing: &Pair,
        samples: &[Vec<u8>],
        validated: bool,
        budget: &'a Budget,
        fails: &'a mut dyn FnMut(&[u8]) -> Kept,
    ) -> Self {
        let mut bytes = 0;
        let within_budget = samples.iter().enumerate().take_while(|&(count, sample)| {
            bytes += sample.len();
            count < 3 || bytes <= SAMPLE_BYTES
        });
        let samples: Vec<_> = within_budget.map(|(_, sample)| Text::new(sample)).collect();
        let text = Text::new(&failing.input);
        let samples: Vec<_> = samples.iter().chain([&text]).collect();

        let answers = failing.expected.as_deref().map_or(0, |expected| Text::new(expected).lines.len());
        let (format, mut habits) = (learning::learn(&samples, answers, budget), Habits::default());
        for sample in samples {
            habits.observe(&format, sample, &read(&format, sample).unwrap_or_default());
        }
        let (reading, hasher) = (read(&format, &text).unwrap_or_default(), RandomState::new());
        let tried = HashSet::from([hasher.hash_one(&failing.input[..])]);
        Editor { text, reading, format, habits, validated, budget, fails, tried, hasher }
    }

    /// Makes the changes if the result is new, allowed, and still fails.
    pub fn attempt(&mut self, changes: Vec<Change>) -> Kept {
        if let Some(cause) = self.budget.exhausted() {
            return Err(Stop::Tired(cause));
        }
        let bytes = self.text.changed(changes);
        if bytes.trim_ascii().is_empty() || !self.tried.insert(self.hasher.hash_one(&bytes[..])) {
            return Ok(false);
        }
        let text = Text::new(&bytes);
        let reading = read(&self.format, &text);
        let allowed = match &reading {
            Some(reading) => self.validated || self.habits.allow(&self.format, &text, reading),
            None => self.validated && !self.format.is_exact(),
        };
        if !allowed || !(self.fails)(&bytes)? {
            return Ok(false);
        }
        if reading.is_none() {
            // The validator takes what the format does not, so the format was a wrong guess.
            (self.format, self.habits) = (Format::loose(), Habits::default());
        }
        self.reading = reading.or_else(|| read(&self.format, &text)).unwrap_or_default();
        self.text = text;
        Ok(true)
    }

    /// Makes the first set of changes that [`Editor::attempt`] keeps.
    pub fn attempt_any(&mut self, choices: impl IntoIterator<Item = Vec<Change>>) -> Kept {
        for changes in choices {
            if self.attempt(changes)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a number before an uncounted list may count it in some way that was not learnt.
    /// Then neither may change, unless a validator has the last word.
    pub fn has_hidden_count(&self) -> bool {
        let first_list =
            self.reading.lists.iter().find(|list| list.count.is_none()).and_then(|list| list.items.first());
        let mut before = self
            .reading
            .tokens
            .iter()
            .take_while(|token| first_list.is_some_and(|item| token.span.end <= item.start));
        !self.validated && before.any(|token| token.number.is_some() && !token.counts_something)
    }
}

fn read(format: &Format, text: &Text) -> Option<Reading> {
    Reader::new(format, text).read_whole()
}
