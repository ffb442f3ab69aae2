//! Makes a failing input small, with no description of its format.
//!
//! First the generator is asked for smaller failures. Its inputs also serve as samples, from which
//! `format` learns which numbers count what, and `habits` what the generator never prints. Then
//! `editor` removes items and lowers numbers, and this module judges what it proposes.

mod blind;
mod editor;
mod format;
mod habits;
mod lowering;
mod reading;
mod removal;
pub mod saving;
#[cfg(test)]
mod tests;
mod text;

use self::editor::{Editor, Stop};
use self::saving::Place;
use crate::cases::Case;
use crate::console;
use crate::judge::settings::Role;
use crate::judge::{Judgement, Verdict};
use crate::process::runner::Runner;
use crate::workspace::maker::{FULL_SIZE, Maker, Pair};
use crate::workspace::problem::Problem;
use anyhow::Result;
use itertools::Itertools;
use std::time::{Duration, Instant};

pub const MONOTONOUS: &str =
    "the generator printed the same input every time; it should use SEED, its first argument";

/// How many more inputs are asked for: up to the failure's size, and then of every size.
const SMALLER_SAMPLES: usize = 100;
const OTHER_SAMPLES: usize = 25;
/// The most time that goes into making those, and again into judging them.
const ASKING: Duration = Duration::from_secs(10);
/// Editing stops after so long without progress, or in all, or so many runs that reach the time limit.
const PATIENCE: Duration = Duration::from_secs(30);
const LONGEST: Duration = Duration::from_secs(180);
const TIMEOUTS: usize = 20;
/// How often the result is judged again.
const REPEATS: usize = 3;

pub struct Failure {
    pub pair: Pair,
    pub judgement: Judgement,
    /// How long the validator and the reference took over the first failure.
    pub effort: Duration,
    /// The generator's arguments for the first failure.
    pub occasion: String,
}

struct Search<'a> {
    problem: &'a Problem,
    maker: &'a Maker<'a>,
    place: &'a Place,
    runner: Runner,
    best: Failure,
    start: Instant,
    improved: Instant,
    timeouts: usize,
    /// Whether the reference may print nothing. If not, it has given up on the input.
    silence_is_an_answer: bool,
}

/// The smallest failure found with the same verdict, and what the user should know about it.
/// The smallest so far is always saved at `place`. `size` is the generator's for `failure`.
pub fn shrink(
    problem: &Problem,
    maker: &Maker,
    place: &Place,
    failure: Failure,
    size: usize,
) -> Result<(Failure, Vec<String>)> {
    place.save(&place.input, &failure.pair);
    let (runner, now) = (Runner::new()?, Instant::now());
    let mut search = Search {
        problem,
        maker,
        place,
        runner,
        best: failure,
        start: now,
        improved: now,
        timeouts: 0,
        silence_is_an_answer: true,
    };
    let samples = search.samples(size);
    if samples.len() > 1 && samples.iter().all_equal() {
        console::note(MONOTONOUS);
    }
    search.ask_generator(&samples)?;

    let generated = search.best.pair.clone();
    let validated = problem.options.settings.has(Role::Validator);
    if !validated {
        place.save(&place.generated(), &generated);
    }
    search.silence_is_an_answer = generated.expected.as_ref().is_none_or(Vec::is_empty);
    search.improved = Instant::now();
    let mut remarks = Vec::new();
    match Editor::new(&generated.input, &samples, validated, &mut |input| search.try_edited(input)).run() {
        Ok(()) => {}
        Err(Stop::Tired(cause)) => {
            remarks.push(format!("gave up shrinking after {cause}; a smaller failure may exist"))
        }
        Err(Stop::Broken(error)) => return Err(error),
    }
    if !validated && search.best.pair.input != generated.input {
        remarks.push("this input was edited, and with no --validator it is unchecked: it may break the problem's rules".into());
        if place.fault().is_none() {
            remarks.push(format!(
                "the smallest failure that the generator made is in {}",
                place.generated().display()
            ));
        }
    }
    remarks.extend(search.flakiness()?);
    Ok((search.best, remarks))
}

/// The verdict on a pair, which is first written to the runner's scratch folder.
pub fn judge(problem: &Problem, runner: &Runner, pair: &Pair, occasion: &str) -> Result<Judgement> {
    let expected = pair.expected.as_ref().map(|expected| runner.file("expected", expected)).transpose()?;
    problem.judge().judge(runner, &Case { input: runner.file("input", &pair.input)?, expected }, occasion)
}

impl Search<'_> {
    /// The failure and more inputs from the generator, shortest first.
    fn samples(&self, size: usize) -> Vec<Vec<u8>> {
        // Squares crowd the sizes toward 1. The two kinds take turns, in case time runs out.
        let smaller = (0..SMALLER_SAMPLES).map(|i| 1 + size * i * i / SMALLER_SAMPLES.pow(2));
        let others = (1..=OTHER_SAMPLES).map(|i| FULL_SIZE * i / OTHER_SAMPLES);
        let sizes = smaller.interleave(others).take_while(|_| self.start.elapsed() < ASKING);
        let inputs = sizes
            .enumerate()
            .filter_map(|(number, size)| self.maker.spare_input(&self.runner, number, size).ok());
        inputs
            .chain([self.best.pair.input.clone()])
            .sorted_by(|a, b| (a.len(), a).cmp(&(b.len(), b)))
            .collect()
    }

    /// Takes the shortest sample that fails.
    fn ask_generator(&mut self, samples: &[Vec<u8>]) -> Result<()> {
        let (start, failing) = (Instant::now(), self.best.pair.input.clone());
        for input in samples.iter().dedup().take_while(|&input| *input != failing) {
            if start.elapsed() > ASKING || self.timeouts >= TIMEOUTS / 2 || self.try_input(input)? {
                break;
            }
        }
        Ok(())
    }

    fn try_edited(&mut self, input: &[u8]) -> std::result::Result<bool, Stop> {
        let limits = [
            (self.improved.elapsed() > PATIENCE, format!("{} s without progress", PATIENCE.as_secs())),
            (self.start.elapsed() > LONGEST, format!("{} s", LONGEST.as_secs())),
            (self.timeouts >= TIMEOUTS, format!("{TIMEOUTS} runs that reached the time limit")),
        ];
        match limits.into_iter().find(|(reached, _)| *reached) {
            Some((_, cause)) => Err(Stop::Tired(cause)),
            None => self.try_input(input).map_err(Stop::Broken),
        }
    }

    /// Keeps `input` if the helpers take it, and it gets the same verdict.
    fn try_input(&mut self, input: &[u8]) -> Result<bool> {
        console::progress(&format!("shrinking: {} bytes", self.best.pair.input.len()));
        // A smaller input should not take the helpers much longer; a broken one may take for ever.
        let patience = 5 * self.best.effort + Duration::from_secs(2);
        let Some(pair) = self.maker.complete(&self.runner, input, patience)? else { return Ok(false) };
        if pair.expected.as_ref().is_some_and(Vec::is_empty) && !self.silence_is_an_answer {
            return Ok(false);
        }
        // A checker or an interactor that cannot cope has not taken the input.
        let Ok(judgement) = judge(self.problem, &self.runner, &pair, "") else { return Ok(false) };
        self.timeouts += usize::from(judgement.verdict == Verdict::TLE);
        if judgement.verdict != self.best.judgement.verdict {
            return Ok(false);
        }
        self.place.save(&self.place.input, &pair);
        (self.best.pair, self.best.judgement, self.improved) = (pair, judgement, Instant::now());
        Ok(true)
    }

    /// Judges the result again, and tells if it does not always get its verdict.
    fn flakiness(&self) -> Result<Option<String>> {
        let (verdict, mut same) = (self.best.judgement.verdict, 0);
        // A run that reaches the time limit is slow, and any other is worth many repeats.
        let repeats = if verdict == Verdict::TLE { REPEATS } else { 3 * REPEATS };
        for _ in 0..repeats {
            same += usize::from(
                judge(self.problem, &self.runner, &self.best.pair, " on the shrunk input")?.verdict
                    == verdict,
            );
        }
        Ok((same < repeats).then(|| {
            format!("the failure comes and goes: this input got {verdict:?} in {same} of {repeats} more runs")
        }))
    }
}
