//! Makes a failing input small, with no description of its format.
//!
//! First the generator is asked for smaller failures. Its inputs also serve as samples.
//!
//! **The format** is the simplest layout in which every sample can be read. It is a row of sections,
//! each of lines of one shape. An earlier number may count a section's lines, a line's tokens or a
//! word's characters, and the first number may count blocks of sections. `learning` adds one section at a
//! time, and backs out where a sample disagrees. `reading` then gives each token of an input its field.
//! Lines that open with a keyword have separate fields for each keyword.
//!
//! **An edit** keeps that layout: `removal` takes items away together with their count, and `lowering`
//! makes tokens smaller. With a validator, `editor` tries every edit. Without one, an edit must also
//! keep to the generator's `constraints`: each field stays in the range that it was seen in, and the input
//! shows none of the `properties`, such as a repeat or an index beyond n, that no sample had.

mod blind;
mod budget;
mod constraints;
mod editor;
mod format;
mod learning;
mod lowering;
mod properties;
mod reading;
mod removal;
#[cfg(test)]
mod tests;
mod text;

use self::budget::{Budget, TIMEOUTS};
use self::editor::{Editor, Stop};
use self::text::LARGE;
use crate::inputs::{CaseGenerator, GeneratedCase, Pair};
use crate::saving::FailureFiles;
use crate::schedule::Arguments;
use anyhow::Result;
use itertools::Itertools;
use judge::process::runner::Runner;
use judge::process::wire::Start;
use judge::verdict::role::Role;
use judge::verdict::settings::Settings;
use judge::verdict::{Judgement, Programs, Verdict};
use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use support::console;

/// How many more inputs are asked for: up to the failure's size, and then of every size.
const SMALLER_SAMPLES: usize = 100;
const OTHER_SAMPLES: usize = 25;
/// No more are asked for once those that are kept have so many bytes.
const KEPT_BYTES: usize = 16 << 20;
/// The most time that goes into making those, and again into judging them.
const ASKING: Duration = Duration::from_secs(10);
/// How often the result is judged again.
const REPEATS: usize = 3;

#[derive(Clone)]
pub struct Failure {
    pub pair: Pair,
    pub judgement: Judgement,
    /// How long the validator and the reference took over the first failure.
    pub effort: Duration,
    /// Where the first failure came from.
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    Generator(Arguments),
    /// The user's own. The problem's samples come with it, as they show the format too.
    File {
        path: PathBuf,
        samples: Vec<Vec<u8>>,
    },
}

impl Failure {
    pub fn generated(made: GeneratedCase, judgement: Judgement) -> Failure {
        Failure { pair: made.pair, judgement, effort: made.effort, origin: Origin::Generator(made.arguments) }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Origin::Generator(arguments) => arguments.fmt(formatter),
            Origin::File { path, .. } => path.display().fmt(formatter),
        }
    }
}

struct Shrinker<'a> {
    programs: &'a Programs,
    settings: &'a Settings,
    generator: &'a CaseGenerator<'a>,
    place: &'a FailureFiles,
    runner: Runner,
    best: Failure,
    budget: &'a Budget<'a>,
    /// Whether the reference may print nothing. If not, it has given up on the input.
    allows_empty_output: bool,
}

/// The smallest failure found with the same verdict, and what the user should know about it.
/// The smallest so far is always saved at `place`.
pub fn shrink(
    programs: &Programs,
    settings: &Settings,
    generator: &CaseGenerator,
    place: &FailureFiles,
    failure: Failure,
) -> Result<(Failure, Vec<String>)> {
    place.save(&place.input, &failure.pair);
    let first = failure.clone();
    let budget = &Budget::from_now();
    let mut shrinker = Shrinker {
        programs,
        settings,
        generator,
        place,
        runner: Runner::starting(Start::Forked)?,
        best: failure,
        budget,
        allows_empty_output: true,
    };
    let mut samples = shrinker.samples();
    // Another of the generator's failures may have another cause than the user's own.
    let is_generated = matches!(first.origin, Origin::Generator(_));
    if is_generated {
        shrinker.ask_generator(&samples)?;
    }
    samples.retain(|sample| sample.len() <= LARGE);

    let unedited = shrinker.best.pair.clone();
    let validated = programs.helpers.has(Role::Validator);
    if is_generated && !validated {
        place.save(&place.generated(), &unedited);
    }
    let mut remarks = Vec::from_iter(shrinker.edit_best(&samples)?);
    if is_generated && shrinker.best.pair.input.len() > LARGE && samples.is_empty() {
        remarks.push("the generator made no small input; it should heed SIZE, its second argument".into());
    }
    if !validated && shrinker.best.pair.input != unedited.input {
        remarks.push("this input was edited, and with no --validator it is unchecked: it may break the problem's rules".into());
        if is_generated && place.fault().is_none() {
            remarks.push(format!(
                "the smallest failure that the generator made is in {}",
                place.generated().display()
            ));
        }
    }

    let (same, repeats) = shrinker.repeat_afresh()?;
    if same == 0 && programs.have_python() {
        place.save(&place.input, &first.pair);
        let remark =
            "a flaky failure: the shrunk input passes when Python starts afresh, so this is the first one";
        return Ok((first, vec![remark.into()]));
    }
    if same < repeats {
        let verdict = shrinker.best.judgement.verdict;
        remarks.push(format!("a flaky failure: this input got {verdict:?} in {same} of {repeats} more runs"));
    }
    Ok((shrinker.best, remarks))
}

/// Bold edits come first, and costly ones only when no other helps.
fn edit(mut editor: Editor) -> Result<(), Stop> {
    // Only removals can make a large input small.
    while editor.is_large() {
        if !removal::run(&mut editor)? {
            return Err(Stop::BudgetExhausted("finding no way to shorten so large an input".into()));
        }
    }
    loop {
        let has_lowered = lowering::in_groups(&mut editor)?;
        let has_removed = removal::run(&mut editor)?;
        if has_lowered || has_removed || lowering::one_by_one(&mut editor)? {
            continue;
        }
        let may_guess = editor.validated && !editor.format.is_exact();
        if !may_guess || !blind::run(&mut editor)? {
            return Ok(());
        }
    }
}

impl Shrinker<'_> {
    fn judge(&self, pair: &Pair) -> Result<Judgement> {
        pair.judge(&self.runner, self.programs, self.settings, "the shrunk input")
    }

    /// Edits the best failure for as long as that helps. Returns a remark if it gave up before.
    fn edit_best(&mut self, samples: &[Vec<u8>]) -> Result<Option<String>> {
        let Shrinker { programs: Programs { helpers, .. }, budget, .. } = *self;
        let unedited = self.best.pair.clone();
        self.allows_empty_output = unedited.expected.as_ref().is_none_or(Vec::is_empty);
        budget.note_progress();
        let mut fails = |input: &[u8]| self.try_input(input).map_err(Stop::Broken);
        let mut editor = Editor::new(&unedited, samples, helpers.has(Role::Validator), budget, &mut fails);
        // A few large inputs do not tell how small one may be.
        if !helpers.has(Role::Generator) {
            editor.constraints.allow_counts_from_one(&editor.reading);
        }
        match edit(editor) {
            Ok(()) => Ok(None),
            Err(Stop::BudgetExhausted(cause)) => {
                Ok(Some(format!("gave up shrinking after {cause}; a smaller failure may exist")))
            }
            Err(Stop::Broken(error)) => Err(error),
        }
    }

    /// The failure and more inputs in its format, shortest first.
    fn samples(&self) -> Vec<Vec<u8>> {
        let (size, known) = match &self.best.origin {
            Origin::Generator(arguments) => (arguments.size, &[][..]),
            Origin::File { samples, .. } => (self.generator.schedule.max_size, &samples[..]),
        };
        // Squares crowd the sizes toward 1. The two kinds take turns, in case time runs out.
        let smaller = (0..SMALLER_SAMPLES).map(|i| 1 + size * i * i / SMALLER_SAMPLES.pow(2));
        let others =
            (1..=OTHER_SAMPLES).map(|i| (self.generator.schedule.max_size * i).div_ceil(OTHER_SAMPLES));
        let sizes = smaller.interleave(others).take_while(|_| (self.budget.clock)() < ASKING);
        let inputs = sizes
            .enumerate()
            .filter_map(|(number, size)| self.generator.spare_input(&self.runner, number, size).ok());
        // One that is both large and longer than the failure is of no use.
        let mut kept = 0;
        let longest = LARGE.max(self.best.pair.input.len());
        let has_room = |input: &Vec<u8>| {
            kept += input.len();
            kept <= KEPT_BYTES
        };
        inputs
            .filter(|input| input.len() <= longest)
            .take_while_inclusive(has_room)
            .chain(known.iter().cloned())
            .chain([self.best.pair.input.clone()])
            .sorted_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)))
            .collect()
    }

    /// Takes the shortest sample that fails.
    fn ask_generator(&mut self, samples: &[Vec<u8>]) -> Result<()> {
        let start = Instant::now();
        let failing = self.best.pair.input.clone();
        for input in samples.iter().dedup().take_while(|&input| *input != failing) {
            if start.elapsed() > ASKING
                || self.budget.timeouts.get() >= TIMEOUTS / 2
                || self.try_input(input)?
            {
                break;
            }
        }
        Ok(())
    }

    /// Keeps `input` if the helpers take it, and it gets the same verdict.
    fn try_input(&mut self, input: &[u8]) -> Result<bool> {
        console::progress(&format!("shrinking: {} bytes", self.best.pair.input.len()));
        // A smaller input should not take the helpers much longer; a broken one may take for ever.
        let patience = 5 * self.best.effort + Duration::from_secs(2);
        let Some(pair) = self.generator.complete(&self.runner, input, patience)? else { return Ok(false) };
        if pair.expected.as_ref().is_some_and(Vec::is_empty) && !self.allows_empty_output {
            return Ok(false);
        }
        // A checker or an interactor that cannot cope has not taken the input.
        let Ok(judgement) = self.judge(&pair) else { return Ok(false) };
        self.budget.timeouts.update(|count| count + usize::from(judgement.verdict == Verdict::TLE));
        if judgement.verdict != self.best.judgement.verdict {
            return Ok(false);
        }
        self.place.save(&self.place.input, &pair);
        self.best.pair = pair;
        self.best.judgement = judgement;
        self.budget.note_progress();
        Ok(true)
    }

    /// Judges the result again, with nothing forked. Returns how often it got its verdict, and in how many runs.
    fn repeat_afresh(&mut self) -> Result<(usize, usize)> {
        let verdict = self.best.judgement.verdict;
        // A run that reaches the time limit is slow, and any other is worth many repeats.
        let repeats = if verdict == Verdict::TLE { REPEATS } else { 3 * REPEATS };
        self.runner = Runner::new()?;
        let pair = self.generator.complete(&self.runner, &self.best.pair.input, Duration::MAX)?;
        let Some(pair) = pair else { return Ok((0, repeats)) };
        let mut same = 0;
        for _ in 0..repeats {
            if self.judge(&pair)?.verdict == verdict {
                same += 1;
            }
        }
        Ok((same, repeats))
    }
}
