//! Moves numbers toward zero, and other tokens to the simplest that their field has had.

use crate::editor::{Editor, Kept};
use crate::format::Field;
use crate::reading::Token;
use crate::text::{self, Change};
use itertools::Itertools;

/// Failures are not monotone, so this many of the lowest values are each tried after bisecting:
/// many in an input of a few numbers, and few in any other.
const FEW_NUMBERS: usize = 4;
const LONG_SCAN: i128 = 64;
const SHORT_SCAN: i128 = 3;

/// Lowers many tokens at once: all of them, each field's, and then each section's in their order.
pub fn in_groups(editor: &mut Editor) -> Kept {
    let free = free_tokens(editor);
    let field = |&at: &usize| editor.reading.tokens[at].field;
    let grouped = |key: &dyn Fn(&usize) -> Field| {
        free.iter().copied().into_group_map_by(key).into_values().sorted_unstable().collect_vec()
    };
    let fields = grouped(&field);
    let sections = grouped(&|at| Field { section: field(at).section, ..Field::FIRST });

    let mut progress = flatten(editor, &free)?;
    for group in &fields {
        progress |= flatten(editor, group)?;
    }
    for group in sections.iter().chain(&fields) {
        progress |= editor.attempt(by_rank(editor, group))?;
    }
    Ok(progress)
}

/// Lowers ever shorter runs of tokens, then the numbers that are equal, and then each alone.
pub fn one_by_one(editor: &mut Editor) -> Kept {
    let (free, mut progress) = (free_tokens(editor), false);
    for length in std::iter::successors(Some(free.len() / 2), |length| Some(length / 2))
        .take_while(|&length| length > 0)
    {
        for run in free.chunks(length) {
            progress |= flatten(editor, run)?;
        }
    }
    let scan = if free.len() <= FEW_NUMBERS { LONG_SCAN } else { SHORT_SCAN };
    let equals = free
        .iter()
        .copied()
        .into_group_map_by(|&at| editor.reading.tokens[at].number)
        .into_values()
        .sorted_unstable();
    for group in equals.filter(|group| group.len() > 1).chain(free.iter().map(|&at| vec![at])) {
        progress |= search(editor, &group, scan)?;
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
    let Editor { reading, habits, text, .. } = &*editor;
    let lowest = |token: &Token| match habits.number(token) {
        Some(number) => Some(habits.floor(token.field))
            .filter(|floor| floor.abs() < number.abs())
            .map(|floor| text::set(&token.span, floor)),
        None => {
            let simplest = habits.simplest(token.field)?;
            ((simplest.len(), simplest) < (token.span.len(), text.get(&token.span)))
                .then(|| (token.span.clone(), simplest.into()))
        }
    };
    editor.attempt(group.iter().filter_map(|&at| lowest(&reading.tokens[at])).collect())
}

/// Closes the gaps between the group's positive numbers, keeping their order and their ties.
fn by_rank(editor: &Editor, group: &[usize]) -> Vec<Change> {
    let tokens = group.iter().map(|&at| &editor.reading.tokens[at]);
    let numbers = tokens
        .filter_map(|token| Some((token, editor.habits.number(token).filter(|&number| number > 0)?)))
        .collect_vec();
    let values = numbers.iter().map(|&(_, number)| number).sorted_unstable().dedup().collect_vec();
    let floor = numbers.iter().map(|(token, _)| editor.habits.floor(token.field)).fold(1, i128::max);
    let lowered = |number: i128| number.min(floor + values.partition_point(|&value| value < number) as i128);
    numbers.iter().map(|&(token, number)| text::set(&token.span, lowered(number))).collect()
}

/// Finds the least size that the group's numbers, which are equal, can take together.
fn search(editor: &mut Editor, group: &[usize], scan: i128) -> Kept {
    let tokens = || group.iter().map(|&at| &editor.reading.tokens[at]);
    let Ok(Some(number)) = tokens().map(|token| editor.habits.number(token)).all_equal_value() else {
        return Ok(false);
    };
    let floor = tokens()
        .map(|token| editor.habits.floor(token.field).abs())
        .max()
        .filter(|_| !editor.validated)
        .unwrap_or(0);

    let mut attempt = |size: i128| {
        let changes =
            group.iter().map(|&at| text::set(&editor.reading.tokens[at].span, size * number.signum()));
        editor.attempt(changes.collect())
    };

    // Doubling finds a small size in a few steps, and bisecting any other.
    let (mut low, mut high) = (floor, number.abs());
    while low < high {
        let middle = low.midpoint(high);
        let size = if low < floor + scan { middle.min(2 * low - floor) } else { middle };
        if attempt(size)? {
            high = size;
        } else {
            low = size + 1;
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
