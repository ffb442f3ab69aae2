//! What the generator has been seen to print. With no validator, edits keep within that.

use super::format::{Field, Format, Length, ONCE};
use super::reading::{Reading, Token};
use super::text::Text;
use itertools::Itertools;
use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap, HashSet};

/// A field that takes no more words than this holds keywords.
const KEYWORDS: usize = 12;

#[derive(Default)]
pub struct Habits {
    fields: HashMap<Field, Seen>,
    traits: HashSet<Trait>,
    fewest_tokens: Option<usize>,
}

#[derive(Default)]
struct Seen {
    /// The lowest and the highest number.
    range: Option<(i128, i128)>,
    /// The simplest few tokens, by length and then by their bytes.
    simplest: BTreeSet<(usize, Vec<u8>)>,
    has_words: bool,
}

/// Something that one input may show and another not, and that a statement might forbid.
#[derive(PartialEq, Eq, Hash)]
enum Trait {
    /// How a number compares with the one before it, on its line or in its field; a word, by
    /// length, with the word before it.
    Order(Field, Field, Ordering),
    /// A number is at least, or above, one that heads its input or its block.
    Reaches(Field, Field),
    Exceeds(Field, Field),
    /// A number comes twice in a field.
    Repeat(Field),
    /// Read as edges, a section's lines close a cycle.
    Cycle(usize),
    /// A command's first token goes with this many tokens.
    Command(usize, Vec<u8>, usize),
}

impl Habits {
    pub fn observe(&mut self, format: &Format, text: &Text, reading: &Reading) {
        for token in &reading.tokens {
            let seen = self.fields.entry(token.field).or_default();
            match (token.number, seen.range) {
                (Some(number), Some((low, high))) => seen.range = Some((low.min(number), high.max(number))),
                (Some(number), None) => seen.range = Some((number, number)),
                (None, _) => seen.has_words = true,
            }
            seen.simplest.insert((token.span.len(), text.get(&token.span).into()));
            if seen.simplest.len() > KEYWORDS + 1 {
                seen.simplest.pop_last();
            }
        }
        self.traits.extend(traits_of(format, text, reading));
        self.fewest_tokens = self.fewest_tokens.into_iter().chain([reading.tokens.len()]).min();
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
            && traits_of(format, text, reading).is_subset(&self.traits)
    }

    /// The token's value, unless its field also holds words, as a field of digit strings does.
    pub fn number(&self, token: &Token) -> Option<i128> {
        token.number.filter(|_| !self.fields.get(&token.field).is_some_and(|seen| seen.has_words))
    }

    /// The number nearest to zero that the field is known to take.
    pub fn floor(&self, field: Field) -> i128 {
        self.fields.get(&field).and_then(|seen| seen.range).map_or(0, |(low, high)| 0.clamp(low, high))
    }

    pub fn simplest(&self, field: Field) -> Option<&[u8]> {
        Some(&self.fields.get(&field)?.simplest.first()?.1)
    }

    /// Whether the field's numbers could name the things that `count` counts, as vertices do.
    pub fn could_label(&self, field: Field, count: Field) -> bool {
        let is_natural = self.fields.get(&field).and_then(|seen| seen.range).is_some_and(|(low, _)| low >= 0);
        field > count && is_natural && !self.traits.contains(&Trait::Exceeds(field, count))
    }
}

fn traits_of(format: &Format, text: &Text, reading: &Reading) -> HashSet<Trait> {
    let mut traits = HashSet::new();
    let mut heads: HashMap<Field, i128> = HashMap::new();
    let mut previous: HashMap<(usize, Field), i128> = HashMap::new();
    let mut numbers = HashSet::new();
    let mut parents = HashMap::new();
    let measure = |token: &Token| token.number.unwrap_or(token.span.len() as i128);

    for (a, b) in reading.tokens.iter().filter(|token| token.number.is_none()).tuple_windows() {
        traits.insert(Trait::Order(a.field, b.field, measure(a).cmp(&measure(b))));
    }
    for line in reading.tokens.chunk_by(|a, b| a.line == b.line) {
        let Token { field: Field { section, .. }, block, .. } = line[0];
        let shape = &format.sections[section];
        for (a, b) in line.iter().tuple_windows().filter(|(a, b)| a.number.and(b.number).is_some()) {
            traits.insert(Trait::Order(a.field, b.field, measure(a).cmp(&measure(b))));
        }
        for token in line {
            let field = token.field;
            let before = previous.insert((block, field), measure(token));
            traits.extend(before.map(|before| Trait::Order(field, field, before.cmp(&measure(token)))));
            let Some(number) = token.number else { continue };
            for (&head, &bound) in heads.iter().filter(|&(&head, _)| head < field) {
                traits.extend((number >= bound).then_some(Trait::Reaches(field, head)));
                traits.extend((number > bound).then_some(Trait::Exceeds(field, head)));
            }
            if !numbers.insert((block, field, number)) {
                traits.insert(Trait::Repeat(field));
            }
            if shape.lines == ONCE && field.position < shape.widths.len() {
                heads.insert(field, number);
            }
        }
        if let [Token { number: Some(a), .. }, Token { number: Some(b), .. }, ..] = line
            && shape.lines != ONCE
            && !join(&mut parents, (block, section, *a), (block, section, *b))
        {
            traits.insert(Trait::Cycle(section));
        }
        if shape.lines != ONCE && shape.list == Length::AllBut(0) {
            traits.insert(Trait::Command(section, text.get(&line[0].span).into(), line.len()));
        }
    }
    traits
}

/// Joins the sets of two vertices. Returns false if they were one already.
fn join<V: Copy + Eq + std::hash::Hash>(parents: &mut HashMap<V, V>, a: V, b: V) -> bool {
    let [a, b] = [a, b].map(|vertex| {
        let mut path =
            std::iter::successors(Some(vertex), |vertex| parents.get(vertex).copied()).collect_vec();
        let root = path.pop().unwrap_or(vertex);
        parents.extend(path.into_iter().map(|vertex| (vertex, root)));
        root
    });
    if a != b {
        parents.insert(a, b);
    }
    a != b
}
