//! Edits for a format that was not understood. Most are invalid, and the validator sorts them out.

use crate::editor::{Editor, Kept};
use crate::text::{self, Span, Text};
use itertools::Itertools;

/// Runs of up to this many items are tried at every place, in case they are a block.
const SHORT_RUN: usize = 8;
/// How many numbers at the start, and how many just before a run, are suspected of counting it.
const SUSPECTS: usize = 4;

/// Removes one run of lines or tokens, perhaps lowering an earlier number by its length or by 1.
pub fn run(editor: &mut Editor) -> Kept {
    let lines = editor.text.lines.iter().map(|line| line.span.clone()).collect_vec();
    let lists =
        [lines].into_iter().chain(editor.text.lines.iter().map(|line| line.tokens.clone())).collect_vec();
    for items in lists {
        let halves = std::iter::successors(Some(items.len() / 2), |length| Some(length / 2));
        for length in halves.take_while(|&length| length > SHORT_RUN).chain((1..=SHORT_RUN).rev()) {
            let step = if length > SHORT_RUN { length } else { 1 };
            for start in (0..(items.len() + 1).saturating_sub(length)).step_by(step) {
                let removal = text::remove(&items, |item| (start..start + length).contains(&item));
                let recounts =
                    suspects(&editor.text, items[start].start).into_iter().cartesian_product([length, 1]);
                let recounts =
                    recounts.map(|((span, number), fall)| vec![text::set(&span, number - fall as i128)]);
                for recount in recounts.chain([Vec::new()]) {
                    if editor.attempt([removal.clone(), recount].concat())? {
                        return Ok(true);
                    }
                }
            }
        }
    }
    Ok(false)
}

/// The positive numbers that might count something at byte `at`.
fn suspects(text: &Text, at: usize) -> Vec<(Span, i128)> {
    let before =
        text.lines.iter().flat_map(|line| &line.tokens).take_while(|token| token.end <= at).collect_vec();
    let ends = before.iter().take(SUSPECTS).chain(before.iter().rev().take(SUSPECTS)).unique();
    ends.filter_map(|&token| Some((token.clone(), text.number(token).filter(|&number| number > 0)?)))
        .collect()
}
