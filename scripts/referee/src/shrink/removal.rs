//! Removes blocks, lines, tokens, columns and characters, with the number that counts them.

use super::editor::{Editor, Kept};
use super::reading::Token;
use super::text::{self, Change, Span};
use itertools::Itertools;
use std::collections::BTreeSet;
use std::ops::Range;

/// Lists that lose their items together: all that one number counts, such as the rows of a grid
/// when it counts columns.
struct Dimension {
    count: Option<usize>,
    /// Each list's items, and how many of them go for each one that the count falls.
    lists: Vec<(Vec<Span>, usize)>,
}

/// Tries every dimension, with large pieces before small ones.
pub fn run(editor: &mut Editor) -> Kept {
    let (mut progress, mut all) = (false, dimensions(editor));
    let mut index = 0;
    while index < all.len() {
        let mut piece = all[index].size();
        while piece > 0 {
            let mut start = 0;
            while let Some(dimension) = all.get(index).filter(|dimension| start + piece <= dimension.size()) {
                if editor.attempt_any(dimension.removals(editor, start..start + piece))? {
                    (progress, all) = (true, dimensions(editor));
                } else {
                    start += piece;
                }
            }
            // Things that must go in pairs get their turn, whatever the size.
            piece = if piece == 3 { 2 } else { piece / 2 };
        }
        index += 1;
    }
    Ok(progress)
}

/// The outermost first.
fn dimensions(editor: &Editor) -> Vec<Dimension> {
    let Editor { reading, text, habits, .. } = editor;
    let counted = reading
        .lists
        .iter()
        .filter_map(|list| list.count.map(|(token, scale)| (token, (list.items.clone(), scale))));
    let counted = counted.into_group_map().into_iter().sorted_by_key(|&(token, _)| token);
    let mut all = counted.map(|(token, lists)| Dimension { count: Some(token), lists }).collect_vec();

    let uncounted = |lists: Vec<Vec<Span>>| Dimension {
        count: None,
        lists: lists.into_iter().map(|items| (items, 1)).collect(),
    };
    if !editor.has_hidden_count() {
        all.extend(
            reading
                .lists
                .iter()
                .filter(|list| list.count.is_none())
                .map(|list| uncounted(vec![list.items.clone()])),
        );
    }
    let is_free_word = |token: &&Token| {
        let is_decimal = || {
            text.get(&token.span).contains(&b'.')
                && str::from_utf8(text.get(&token.span)).is_ok_and(|word| word.parse::<f64>().is_ok())
        };
        habits.number(token).is_none() && !token.has_counted_width && !is_decimal()
    };
    let words =
        reading.tokens.iter().filter(is_free_word).map(|token| text.characters(&token.span)).collect_vec();
    // Words of one length may have to stay so.
    let equally_long = words.len() > 1 && words.iter().map(Vec::len).all_equal();
    all.extend(equally_long.then(|| uncounted(words.clone())));
    if editor.validated || !equally_long {
        all.extend(words.into_iter().map(|word| uncounted(vec![word])));
    }
    all
}

impl Dimension {
    /// How many units can go: as many as the shortest list has.
    fn size(&self) -> usize {
        self.lists.iter().map(|(items, scale)| items.len() / scale).min().unwrap_or(0)
    }

    /// The ways to remove `units`: plainly, and with the numbers that name the things renumbered.
    fn removals(&self, editor: &Editor, units: Range<usize>) -> Vec<Vec<Change>> {
        // A list that is one longer has its extra item first, as the root of a tree has no parent.
        let by_place = |length: usize| {
            let extra = length - self.size();
            (units.start + extra..units.end + extra).collect::<BTreeSet<_>>()
        };
        let plain = self.without(by_place);
        let Some(count) = self.count.map(|token| &editor.reading.tokens[token]) else { return vec![plain] };
        let number = count.number.unwrap_or_default();
        let recount = text::set(&count.span, number - units.len() as i128);

        let is_label = |token: &&Token| {
            let in_scope = count.block == 0 || token.block == count.block;
            in_scope && !token.counts_something && editor.habits.could_label(token.field, count.field)
        };
        let labels = editor
            .reading
            .tokens
            .iter()
            .filter(is_label)
            .filter_map(|token| Some((token, editor.habits.number(token)?)))
            .collect_vec();
        let base = i128::from(labels.iter().all(|(token, _)| editor.habits.floor(token.field) > 0));
        // Each label falls by the number of things gone before it. One whose thing is gone takes the one before.
        let renumber = |gone: &BTreeSet<usize>| {
            let gone = gone.iter().map(|&thing| thing as i128 + base).collect_vec();
            let fall = move |label: i128| gone.partition_point(|&thing| thing <= label) as i128;
            labels.iter().map(move |&(token, label)| text::set(&token.span, (label - fall(label)).max(base)))
        };

        let mut removals = vec![plain.clone()];
        if !labels.is_empty() {
            // Either the things that no remaining item names are gone, as a leaf goes with its edge,
            let cut = plain.iter().map(|(span, _)| span).sorted_by_key(|span| span.start).collect_vec();
            let is_cut = |token: &Token| {
                cut[..cut.partition_point(|span| span.start <= token.span.start)]
                    .last()
                    .is_some_and(|span| token.span.end <= span.end)
            };
            let named = |in_cut: bool| {
                labels
                    .iter()
                    .filter(move |(token, _)| is_cut(token) == in_cut)
                    .filter_map(|(_, label)| usize::try_from(label - base).ok())
            };
            let unnamed: BTreeSet<_> = &named(true).collect::<BTreeSet<_>>() - &named(false).collect();
            if unnamed.len() == units.len() {
                let items = self
                    .without(|length| if length == self.size() { by_place(length) } else { unnamed.clone() });
                removals.push(items.into_iter().chain(renumber(&unnamed)).collect());
            }
            // or the things at the places of the items are, as positions in an array go.
            let displaced = by_place((number as usize).max(self.size()));
            removals.push(plain.into_iter().chain(renumber(&displaced)).collect());
        }
        removals.iter_mut().for_each(|changes| changes.push(recount.clone()));
        removals
    }

    /// Removes from each list the units that `doomed` gives for a list of its length.
    fn without(&self, doomed: impl Fn(usize) -> BTreeSet<usize>) -> Vec<Change> {
        let from_list = |(items, scale): &(Vec<Span>, usize)| {
            let doomed = doomed(items.len() / scale);
            text::remove(items, |item| doomed.contains(&(item / scale)))
        };
        self.lists.iter().flat_map(from_list).collect()
    }
}
