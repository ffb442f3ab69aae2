//! How little a run may rest on: repeated inputs, an answer that never varies, or a seed that is ignored.

use crate::inputs::{CaseGenerator, Pair};
use judge::process::runner::Runner;
use judge::verdict::excerpt::fitted;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use support::console;

/// If so many seeds give one input at the largest size, the generator ignores them.
const SEEDS_TRIED: usize = 20;

/// What the cases of a run have had in them so far.
#[derive(Default)]
pub struct Coverage {
    hasher: RandomState,
    inputs: HashSet<u64>,
    first_answer: Option<Vec<u8>>,
    has_other_answer: bool,
}

impl Coverage {
    pub fn add(&mut self, pair: &Pair) {
        self.inputs.insert(self.hasher.hash_one(&pair.input));
        if let Some(answer) = &pair.expected {
            self.has_other_answer |= self.first_answer.get_or_insert_with(|| answer.clone()) != answer;
        }
    }

    pub fn distinct_inputs(&self) -> usize {
        self.inputs.len()
    }

    pub fn warn_of_constant_answer(&self) {
        if let Some(answer) = &self.first_answer
            && !self.has_other_answer
            && self.distinct_inputs() > 1
        {
            let answer = fitted(&format!("{:?}", String::from_utf8_lossy(answer.trim_ascii())));
            console::note(&format!(
                "warning: the reference gave the same answer to every input, {answer}, so no other kind of case was tried"
            ));
        }
    }
}

/// Calls the generator a few more times: its input must change with SEED, and with nothing else.
pub fn warn_of_ignored_seed(generator: &CaseGenerator, runner: &Runner) {
    let input = |number| generator.spare_input(runner, number, generator.schedule.max_size).ok();
    let Some(first) = input(0) else { return };
    let varies = (1..SEEDS_TRIED).any(|number| input(number).as_ref() != Some(&first));
    // This comes last, to notice a generator that takes its seed from a clock that has just moved.
    let sign = if input(0).is_some_and(|again| again != first) {
        "it printed two inputs for one SEED and SIZE"
    } else if !varies {
        "for one SIZE, it printed the same input every time"
    } else {
        return;
    };
    console::note(&format!(
        "warning: the generator ignores SEED, its first argument, so the run's seed decides nothing: {sign}"
    ));
}
