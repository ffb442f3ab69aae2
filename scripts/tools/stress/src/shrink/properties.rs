//! The things that one input may show and another not, and that a statement might forbid.

use crate::shrink::format::{Field, Format, ONCE};
use crate::shrink::reading::{Reading, Token};
use crate::shrink::text::Text;
use itertools::Itertools;
use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

#[derive(PartialEq, Eq, Hash)]
pub enum Property {
    /// How a number compares with the one before it, on its line or in its field; a word, by
    /// length, with the word before it.
    Order(Field, Field, Ordering),
    /// A number is at least, or above, one that heads its input or its block.
    Reaches(Field, Field),
    Exceeds(Field, Field),
    /// The tokens from the first of these fields to the last come twice, perhaps in another order.
    Repeat(Field, Field),
    Reordered(Field, Field),
    /// Read as edges, a section's lines close a cycle, or leave apart some of the things that a head counts.
    Cycle(usize),
    Apart(usize, Field),
    /// A line that ends in this field has this many tokens.
    Runnable(Field, usize),
}

pub fn of(format: &Format, text: &Text, reading: &Reading) -> HashSet<Property> {
    let mut properties = HashSet::new();
    let mut heads = HashMap::new();
    for (a, b) in
        reading.tokens.iter().filter(|token| token.number.is_none() && !token.is_keyword).tuple_windows()
    {
        properties.insert(order(a, b));
    }
    for block in reading.tokens.chunk_by(|a, b| a.block == b.block) {
        let is_head = |token: &&Token| {
            let shape = &format.sections[token.field.section];
            shape.lines == ONCE && token.field.position < shape.widths.len() && !format.is_tally(token.field)
        };
        heads.extend(block.iter().filter(is_head).filter_map(|token| Some((token.field, token.number?))));
        let lines = block.chunk_by(|a, b| a.line == b.line).collect_vec();
        add_comparisons(&lines, &heads, &mut properties);
        add_repeats(&lines, text, &mut properties);
        for (section, shape) in format.sections.iter().enumerate().filter(|(_, shape)| shape.lines != ONCE) {
            let own = lines.iter().filter(|line| line[0].field.section == section).collect_vec();
            if shape.has_commands() {
                properties.extend(
                    own.iter().map(|line| Property::Runnable(line[line.len() - 1].field, line.len())),
                );
            }
            let edges = own
                .iter()
                .filter_map(|line| line.iter().filter_map(|token| token.number).next_tuple())
                .collect_vec();
            let joins = count_joins(&edges);
            if joins < edges.len() {
                properties.insert(Property::Cycle(section));
            }
            let too_many =
                heads.iter().filter(|&(head, &things)| head.section < section && things > joins as i128 + 1);
            properties.extend(too_many.map(|(&head, _)| Property::Apart(section, head)));
        }
    }
    properties
}

fn order(a: &Token, b: &Token) -> Property {
    let measure = |token: &Token| token.number.unwrap_or(token.span.len() as i128);
    Property::Order(a.field, b.field, measure(a).cmp(&measure(b)))
}

fn add_comparisons(lines: &[&[Token]], heads: &HashMap<Field, i128>, properties: &mut HashSet<Property>) {
    let mut previous = HashMap::new();
    for line in lines {
        let neighbours = line.iter().tuple_windows().filter(|(a, b)| a.number.and(b.number).is_some());
        properties.extend(neighbours.map(|(a, b)| order(a, b)));
        for token in *line {
            properties.extend(previous.insert(token.field, token).map(|before| order(before, token)));
            for (&head, &bound) in heads.iter().filter(|&(&head, _)| head < token.field) {
                if token.number >= Some(bound) {
                    properties.insert(Property::Reaches(token.field, head));
                }
                if token.number > Some(bound) {
                    properties.insert(Property::Exceeds(token.field, head));
                }
            }
        }
    }
}

/// Looks at each token, at each two neighbours in different fields, and at each whole line.
fn add_repeats(lines: &[&[Token]], text: &Text, properties: &mut HashSet<Property>) {
    // Hashes stand for what has been seen, as there is one for almost every token.
    let mut seen = HashSet::new();
    let mut seen_sorted = HashSet::new();
    let hasher = RandomState::new();
    for &line in lines {
        let pairs = line.windows(2).filter(|pair| pair[0].field != pair[1].field);
        let whole = if line.len() > 2 { Some(line) } else { None };
        for run in line.chunks(1).chain(pairs).chain(whole) {
            let first = run[0].field;
            let last = run[run.len() - 1].field;
            let words = run.iter().map(|token| text.get(&token.span)).collect_vec();
            if let [a, b] = words[..]
                && !seen_sorted.insert(hasher.hash_one((first, a.min(b), a.max(b))))
            {
                properties.insert(Property::Reordered(first, last));
            }
            if !seen.insert(hasher.hash_one((first, last, words))) {
                properties.insert(Property::Repeat(first, last));
            }
        }
    }
}

/// How many of the edges join two parts that were apart.
fn count_joins(edges: &[(i128, i128)]) -> usize {
    let mut parents = HashMap::new();
    for &(a, b) in edges {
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
    }
    parents.len()
}
