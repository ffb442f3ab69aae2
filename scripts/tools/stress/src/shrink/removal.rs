//! Removes blocks, lines, tokens, columns and characters, with the number that counts them.

use crate::shrink::editor::{Editor, Kept};
use crate::shrink::reading::Token;
use crate::shrink::text::{self, Change, Span};
use itertools::Itertools;
use std::collections::HashSet;
use std::ops::Range;

/// Lists that lose their items together: all that one number counts, such as the rows of a grid
/// when it counts columns.
struct Dimension {
    count: Option<usize>,
    /// Each list's items, and how many of them go for each one that the count falls.
    lists: Vec<(Vec<Span>, usize)>,
}

/// The numbers that may name the things that one number counts, as vertices and positions do.
struct Labels<'a> {
    tokens: Vec<(&'a Span, usize)>,
    /// What the first thing is called: 0 or 1.
    base: usize,
}

/// Tries every dimension, with large pieces before small ones.
pub fn run(editor: &mut Editor) -> Kept {
    let mut progress = false;
    let mut all = dimensions(editor);
    let mut index = 0;
    while index < all.len() {
        let mut piece = all[index].size();
        while piece > 0 {
            let mut start = 0;
            while let Some(dimension) = all.get(index).filter(|it| it.may_lose(editor, start..start + piece))
            {
                if editor.attempt_any(dimension.removals(editor, start..start + piece))? {
                    (progress, all) = (true, dimensions(editor));
                } else {
                    start += piece;
                }
            }
            piece /= 2;
        }
        index += 1;
    }
    Ok(progress)
}

/// The outermost first.
fn dimensions(editor: &Editor) -> Vec<Dimension> {
    let Editor { reading, text, constraints, .. } = editor;
    let counted = reading
        .lists
        .iter()
        .filter_map(|list| list.count.map(|(token, scale)| (token, (list.items.clone(), scale))));
    let counted = counted.into_group_map().into_iter().sorted_unstable_by_key(|&(token, _)| token);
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
        constraints.number(token).is_none() && !token.has_counted_width && !token.is_keyword && !is_decimal()
    };
    let words =
        reading.tokens.iter().filter(is_free_word).map(|token| text.characters(&token.span)).collect_vec();
    // Words of one length may have to stay so.
    let equally_long = words.len() > 1 && words.iter().map(Vec::len).all_equal();
    if equally_long {
        all.push(uncounted(words.clone()));
    }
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

    /// Whether it has those `units`, and may lose them. With no validator, a count stays at its floor or above.
    fn may_lose(&self, editor: &Editor, units: Range<usize>) -> bool {
        let keeps_to_floor = |count: usize| {
            let Token { number, field, .. } = editor.reading.tokens[count];
            number.unwrap_or_default() - units.len() as i128 >= editor.constraints.floor(field)
        };
        units.end <= self.size() && (editor.validated || self.count.is_none_or(keeps_to_floor))
    }

    /// The inputs without those `units`: plainly, and with the numbers that name the things renumbered.
    fn removals(&self, editor: &Editor, units: Range<usize>) -> Vec<Vec<u8>> {
        let places = units.clone().collect_vec();
        let plain = self.without(|_| &places);
        let Some(count) = self.count.map(|token| &editor.reading.tokens[token]) else {
            return vec![editor.text.changed(plain)];
        };
        let lowered = count.number.unwrap_or_default() - units.len() as i128;

        let labels = Labels::of(editor, count);
        let finish = |removal: &[Change], mut others: Vec<Change>| {
            others.extend(removal.iter().cloned().chain([text::set(&count.span, lowered)]));
            editor.text.changed(others)
        };
        let mut removals = vec![finish(&plain, Vec::new())];
        if !labels.tokens.is_empty() {
            // Either the things that only the removed items name are gone, as a leaf goes with its edge,
            let orphans = labels.named_only_in(&plain);
            if orphans.len() == units.len() {
                let items = self.without(|length| if length == self.size() { &places } else { &orphans });
                removals.push(finish(&items, labels.renumbered(&orphans)));
            }
            // or the things at the places of the items are, as positions in an array go.
            removals.push(finish(&plain, labels.renumbered(&places)));
        }
        // A number that counts no list may count things all the same, as n does in a graph of m edges.
        let neighbours = editor.reading.tokens.iter().filter(|token| token.line == count.line);
        for things in neighbours.filter(|token| !token.counts_something && token.field < count.field) {
            let labels = Labels::of(editor, things);
            let orphans = labels.named_only_in(&plain);
            if let Some(number) = things.number
                && !orphans.is_empty()
            {
                let mut others = labels.renumbered(&orphans);
                others.push(text::set(&things.span, number - orphans.len() as i128));
                removals.push(finish(&plain, others));
            }
        }
        removals
    }

    /// Removes from each list the units that `doomed` gives, in order, for a list of its length.
    fn without<'a>(&self, doomed: impl Fn(usize) -> &'a [usize]) -> Vec<Change> {
        let from_list = |(items, scale): &(Vec<Span>, usize)| {
            let doomed = doomed(items.len() / scale);
            text::remove(items, |item| doomed.binary_search(&(item / scale)).is_ok())
        };
        self.lists.iter().flat_map(from_list).collect()
    }
}

impl<'a> Labels<'a> {
    fn of(editor: &'a Editor, count: &Token) -> Labels<'a> {
        let Editor { reading, constraints, format, .. } = editor;
        let is_label = |token: &&Token| {
            let in_scope = count.block == 0 || token.block == count.block;
            in_scope && !token.counts_something && constraints.could_label(format, token.field, count.field)
        };
        let labels = reading.tokens.iter().filter(is_label);
        let base = usize::from(labels.clone().all(|token| constraints.floor(token.field) > 0));
        let tokens =
            labels.filter_map(|token| Some((&token.span, usize::try_from(constraints.number(token)?).ok()?)));
        Labels { tokens: tokens.collect(), base }
    }

    /// The things, in order, that nothing names after the `removal`, though something did before.
    fn named_only_in(&self, removal: &[Change]) -> Vec<usize> {
        let mut is_cut = vec![false; removal.iter().map(|(span, _)| span.end).max().unwrap_or(0)];
        removal.iter().for_each(|(span, _)| is_cut[span.clone()].fill(true));
        let (removed, left): (Vec<&(&Span, usize)>, Vec<_>) =
            self.tokens.iter().partition(|(span, _)| is_cut.get(span.start) == Some(&true));
        let still_named: HashSet<_> = left.iter().map(|&&(_, label)| label).collect();
        let orphans = removed.iter().map(|&&(_, label)| label).filter(|label| !still_named.contains(label));
        orphans.filter_map(|label| label.checked_sub(self.base)).sorted_unstable().dedup().collect()
    }

    /// Each label falls by the number of things `gone` before it. One whose thing is gone takes the one before.
    fn renumbered(&self, gone: &[usize]) -> Vec<Change> {
        let renumber = |&(span, label): &(&Span, usize)| {
            let fall = gone.partition_point(|thing| thing + self.base <= label);
            text::set(span, label.saturating_sub(fall).max(self.base) as i128)
        };
        self.tokens.iter().map(renumber).collect()
    }
}
