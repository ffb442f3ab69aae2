//! What the generator has been seen to print. With no validator, edits keep within that.

use crate::shrink::format::{Field, Format, KEYWORDS};
use crate::shrink::properties::{self, Property};
use crate::shrink::reading::{Reading, Token};
use crate::shrink::text::Text;
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub struct Constraints {
    fields: HashMap<Field, Seen>,
    properties: HashSet<Property>,
    fewest_tokens: Option<usize>,
}

#[derive(Default)]
struct Seen {
    /// The lowest and the highest number.
    range: Option<(i128, i128)>,
    /// The simplest few tokens, by length and then by their bytes.
    simplest: Vec<(usize, Vec<u8>)>,
    has_words: bool,
}

impl Constraints {
    pub fn observe(&mut self, format: &Format, text: &Text, reading: &Reading) {
        for token in &reading.tokens {
            let seen = self.fields.entry(token.field).or_default();
            seen.has_words |= token.number.is_none();
            // A count may always go down to 1.
            let least_count = if format.is_tally(token.field) { Some(1) } else { None };
            for number in token.number.into_iter().chain(least_count) {
                let (low, high) = seen.range.unwrap_or((number, number));
                seen.range = Some((low.min(number), high.max(number)));
            }
            let word = (token.span.len(), text.get(&token.span).into());
            if let Err(place) = seen.simplest.binary_search(&word) {
                seen.simplest.insert(place, word);
                seen.simplest.truncate(KEYWORDS + 1);
            }
        }
        self.properties.extend(properties::of(format, text, reading));
        self.fewest_tokens = self.fewest_tokens.into_iter().chain([reading.tokens.len()]).min();
    }

    /// Lets each number that counts something in the `reading` go down to 1.
    pub fn allow_counts_from_one(&mut self, reading: &Reading) {
        for token in reading.tokens.iter().filter(|token| token.counts_something) {
            if let Some(Seen { range: Some((low, _)), .. }) = self.fields.get_mut(&token.field) {
                *low = 1.min(*low);
            }
        }
    }

    /// Whether nothing in the text is new.
    pub fn allow(&self, format: &Format, text: &Text, reading: &Reading) -> bool {
        let is_usual = |token: &Token| {
            let Some(seen) = self.fields.get(&token.field) else { return false };
            let word = (token.span.len(), text.get(&token.span).to_vec());
            match (self.number(token), seen.range) {
                (Some(number), Some((low, high))) => (low..=high).contains(&number),
                _ if seen.simplest.len() <= KEYWORDS && !token.has_counted_width => {
                    seen.simplest.contains(&word)
                }
                _ => seen.simplest.first().is_some_and(|(shortest, _)| word.0 >= *shortest),
            }
        };
        // Where no number counts the items, none keeps them from all going.
        let is_long_enough = format.is_exact() || Some(reading.tokens.len()) >= self.fewest_tokens;
        is_long_enough
            && reading.tokens.iter().all(is_usual)
            && properties::of(format, text, reading).is_subset(&self.properties)
    }

    /// The token's value, unless its field also holds words, as a field of digit strings does.
    pub fn number(&self, token: &Token) -> Option<i128> {
        if self.fields.get(&token.field).is_some_and(|seen| seen.has_words) { None } else { token.number }
    }

    /// The number nearest to zero that the field is known to take.
    pub fn floor(&self, field: Field) -> i128 {
        self.fields.get(&field).and_then(|seen| seen.range).map_or(0, |(low, high)| 0.clamp(low, high))
    }

    pub fn simplest(&self, field: Field) -> Option<&[u8]> {
        Some(&self.fields.get(&field)?.simplest.first()?.1)
    }

    /// Whether the field's numbers could name the things that `count` counts, as vertices do.
    pub fn could_label(&self, format: &Format, field: Field, count: Field) -> bool {
        let is_natural = self.fields.get(&field).and_then(|seen| seen.range).is_some_and(|(low, _)| low >= 0);
        field > count
            && !format.is_tally(count)
            && is_natural
            && !self.properties.contains(&Property::Exceeds(field, count))
    }
}
