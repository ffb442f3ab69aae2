//! Holds the smallest failing input, and has smaller ones judged until none fails.

use crate::inputs::Pair;
use crate::shrink::budget::Budget;
use crate::shrink::constraints::Constraints;
use crate::shrink::format::Format;
use crate::shrink::learning;
use crate::shrink::reading::{Reader, Reading};
use crate::shrink::text::{Change, LARGE, Text};
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

/// Samples beyond this many bytes in all teach nothing new, and slow the learning down.
const SAMPLE_BYTES: usize = 1 << 17;
/// A large input is given up after so many edits that have not taken a tenth of it away.
const STALLS: usize = 16;

/// Why editing ends early.
#[derive(Debug)]
pub enum Stop {
    BudgetExhausted(String),
    Broken(anyhow::Error),
}

/// Whether an edit was kept.
pub type Kept = Result<bool, Stop>;

pub struct Editor<'a> {
    pub text: Text,
    pub reading: Reading,
    pub format: Format,
    pub constraints: Constraints,
    /// Whether a validator will refuse what breaks the rules, so that edits may be bold.
    pub validated: bool,
    budget: &'a Budget<'a>,
    fails: &'a mut dyn FnMut(&[u8]) -> Kept,
    /// The hashes of all inputs proposed so far.
    tried: HashSet<u64>,
    hasher: RandomState,
    /// How many edits have been tried since the input had how many bytes.
    stalls: (usize, usize),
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
        let answers = failing.expected.as_deref().map_or(0, |expected| Text::new(expected).lines.len());
        let text = Text::new(&failing.input);
        let samples: Vec<_> = samples.iter().chain([&text]).collect();

        let format = learning::learn(&samples, answers, budget);
        let mut constraints = Constraints::default();
        for sample in samples {
            constraints.observe(&format, sample, &read(&format, sample).unwrap_or_default());
        }
        let reading = read(&format, &text).unwrap_or_default();
        let hasher = RandomState::new();
        let tried = HashSet::from([hasher.hash_one(&failing.input[..])]);
        let stalls = (0, text.bytes.len());
        Editor { text, reading, format, constraints, validated, budget, fails, tried, hasher, stalls }
    }

    /// Makes the changes if the result is new, allowed, and still fails.
    pub fn attempt(&mut self, changes: Vec<Change>) -> Kept {
        self.attempt_any([self.text.changed(changes)])
    }

    /// Takes the first of these inputs that is so.
    pub fn attempt_any(&mut self, inputs: impl IntoIterator<Item = Vec<u8>>) -> Kept {
        for bytes in inputs {
            if let Some(cause) = self.budget.exhausted() {
                return Err(Stop::BudgetExhausted(cause));
            }
            let is_new =
                !bytes.trim_ascii().is_empty() && self.tried.insert(self.hasher.hash_one(&bytes[..]));
            if is_new && if self.is_large() { self.take_sparingly(&bytes)? } else { self.take(&bytes)? } {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// [`Editor::take`] for a large input: it holds one reading at a time, and gives up soon.
    fn take_sparingly(&mut self, bytes: &[u8]) -> Kept {
        let (stalls, before) = self.stalls;
        if stalls == STALLS {
            return Err(Stop::BudgetExhausted(format!("{STALLS} edits that left the input large")));
        }
        self.reading = Reading::default();
        let is_taken = self.take(bytes)?;
        if !is_taken {
            self.reading = read(&self.format, &self.text).unwrap_or_default();
        }
        let now = self.text.bytes.len();
        self.stalls = if now < before / 10 * 9 { (0, now) } else { (stalls + 1, before) };
        Ok(is_taken)
    }

    fn take(&mut self, bytes: &[u8]) -> Kept {
        let text = Text::new(bytes);
        let reading = read(&self.format, &text);
        let allowed = match &reading {
            Some(reading) => self.validated || self.constraints.allow(&self.format, &text, reading),
            None => self.validated && !self.format.is_exact(),
        };
        if !allowed || !(self.fails)(bytes)? {
            return Ok(false);
        }
        self.reading = reading.unwrap_or_default();
        self.text = text;
        Ok(true)
    }

    pub fn is_large(&self) -> bool {
        self.text.bytes.len() > LARGE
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
