//! Moves numbers toward zero, and other tokens to the simplest that their field has had.

use crate::shrink::editor::{Editor, Kept};
use crate::shrink::reading::Token;
use crate::shrink::text::{self, Change};
use itertools::Itertools;

/// Failures are not monotone. So in an input of a few numbers, this many of the lowest values are each
/// tried after bisecting.
const SCAN: i128 = 64;
const FEW_NUMBERS: usize = 4;

/// Lowers each section's numbers at once, keeping their order.
pub fn in_groups(editor: &mut Editor) -> Kept {
    let section = |&at: &usize| editor.reading.tokens[at].field.section;
    let mut progress = false;
    for group in free_tokens(editor).into_iter().into_group_map_by(section).into_values().sorted_unstable() {
        progress |= editor.attempt(by_rank(editor, &group))?;
    }
    Ok(progress)
}

/// Lowers ever shorter runs of tokens, and then each number alone.
pub fn one_by_one(editor: &mut Editor) -> Kept {
    let free = free_tokens(editor);
    let mut progress = false;
    let mut length = free.len();
    while length > 0 {
        for run in free.chunks(length) {
            progress |= flatten(editor, run)?;
        }
        length /= 2;
    }
    let scan = if free.len() <= FEW_NUMBERS { SCAN } else { 0 };
    for at in free {
        progress |= search(editor, at, scan)?;
    }
    Ok(progress)
}

/// The tokens that can change alone, as they count nothing.
fn free_tokens(editor: &Editor) -> Vec<usize> {
    let first_movable_line = usize::from(editor.has_hidden_count());
    let is_free = |token: &Token| {
        !token.counts_something && !token.has_counted_width && token.line >= first_movable_line
    };
    editor.reading.tokens.iter().positions(is_free).collect()
}

/// Sets each token to the lowest that its field has had, if that is lower.
fn flatten(editor: &mut Editor, group: &[usize]) -> Kept {
    let Editor { reading, constraints, text, .. } = &*editor;
    let lowest = |token: &Token| match constraints.number(token) {
        Some(number) => Some(constraints.floor(token.field))
            .filter(|floor| floor.abs() < number.abs())
            .map(|floor| text::set(&token.span, floor)),
        None => {
            let simplest = constraints.simplest(token.field)?;
            let is_simpler = (simplest.len(), simplest) < (token.span.len(), text.get(&token.span));
            if is_simpler { Some((token.span.clone(), simplest.into())) } else { None }
        }
    };
    editor.attempt(group.iter().filter_map(|&at| lowest(&reading.tokens[at])).collect())
}

/// Closes the gaps between the group's positive numbers, keeping their order and their ties.
fn by_rank(editor: &Editor, group: &[usize]) -> Vec<Change> {
    let tokens = group.iter().map(|&at| &editor.reading.tokens[at]);
    let numbers = tokens
        .filter_map(|token| Some((token, editor.constraints.number(token).filter(|&number| number > 0)?)))
        .collect_vec();
    let values = numbers.iter().map(|&(_, number)| number).sorted_unstable().dedup().collect_vec();
    let floor = numbers.iter().map(|(token, _)| editor.constraints.floor(token.field)).fold(1, i128::max);
    let lowered = |number: i128| number.min(floor + values.partition_point(|&value| value < number) as i128);
    numbers.iter().map(|&(token, number)| text::set(&token.span, lowered(number))).collect()
}

/// Finds the least size that the token can take, if it is a number.
fn search(editor: &mut Editor, at: usize, scan: i128) -> Kept {
    let token = &editor.reading.tokens[at];
    let Some(number) = editor.constraints.number(token) else { return Ok(false) };
    let floor = if editor.validated { 0 } else { editor.constraints.floor(token.field).abs() };
    let mut attempt =
        |size: i128| editor.attempt(vec![text::set(&editor.reading.tokens[at].span, size * number.signum())]);

    let mut low = floor;
    let mut high = number.abs();
    while low < high {
        let middle = low.midpoint(high);
        if attempt(middle)? {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    // The scan comes last, as slow helpers may use up the time for it.
    for size in floor..high.min(floor + scan) {
        if attempt(size)? {
            return Ok(true);
        }
    }
    Ok(high < number.abs())
}
