//! Decides who failed first in a dialogue, by what was said and never by who was quicker.
//!
//! When the solution fails, the interactor still gets all that it had said, but no end of input.
//! If that is enough for a verdict, the verdict stands. If the interactor reads on, it had no
//! complaint so far, and is cut short. One more line end, put in its pipe, shows whether it does.
//!
//! A solution that closes its output and runs on may be waiting for a last reply, so the interactor is
//! told. If that solution then fails, the verdict needs a second run, in which the interactor is not.
//!
//! An interactor whose time runs out while it is still answering is not at fault: the solution has asked too much.

use super::stream::Side;
use crate::process::wire::{Exit, InteractorRules, LimitExceeded};
use std::time::Instant;

pub struct Moderator {
    rules: InteractorRules,
    /// How many samples had been taken when the solution's output closed.
    closed_at: Option<u64>,
    /// Whether the interactor was shown the end of its input while the solution still ran.
    pub was_told_early: bool,
    /// How much the interactor had printed when the solution failed.
    printed: Option<u64>,
    /// Whether the extra line end has been sent.
    has_asked: bool,
    start: Instant,
    pace: Pace,
    /// Whether neither side had anything to say or to read when the solution ended.
    pub was_stalled: bool,
}

/// How lately each side has been heard, counted in samples.
#[derive(Default)]
struct Pace {
    samples: u64,
    /// The last sample at which the interactor had something to read, and the last at which it had printed more.
    asked_at: u64,
    answered_at: u64,
    /// The bytes that each side had printed at the last sample.
    counts: [u64; 2],
}

impl Pace {
    fn sample(&mut self, solution: &Side, interactor: &Side) {
        self.samples += 1;
        if solution.output.count > self.counts[0] || !solution.output.is_all_read() {
            self.asked_at = self.samples;
        }
        if interactor.output.count > self.counts[1] {
            self.answered_at = self.samples;
        }
        self.counts = [solution.output.count, interactor.output.count];
    }

    /// Whether that sample is in the last quarter of the dialogue. A program may read seconds' worth of lines at once.
    fn is_recent(&self, sample: u64) -> bool {
        4 * sample > 3 * self.samples
    }
}

impl Moderator {
    pub fn new(rules: InteractorRules) -> Moderator {
        Moderator {
            rules,
            closed_at: None,
            was_told_early: false,
            printed: None,
            has_asked: false,
            start: Instant::now(),
            pace: Pace::default(),
            was_stalled: false,
        }
    }

    /// Looks at how the dialogue is going, at each of the supervisor's samples.
    pub fn sample(&mut self, solution: &Side, interactor: &Side) {
        self.pace.sample(solution, interactor);
        if solution.exit.is_none() {
            let is_silent = !self.pace.is_recent(self.pace.asked_at.max(self.pace.answered_at));
            self.was_stalled = is_silent && interactor.output.is_all_read();
        }
    }

    /// Passes on each side's end of output when that is due, and cuts short whoever must be.
    pub fn step(&mut self, solution: &mut Side, interactor: &mut Side) {
        if self.is_endless(solution, interactor) {
            interactor.exit = Some(Exit::CutShort);
            if let None | Some(Exit::Status(0)) = solution.exit {
                solution.exit = Some(Exit::Exceeded(LimitExceeded::Dialogue));
            }
            return;
        }
        if solution.exit.is_some() || interactor.output.is_spent() {
            interactor.output.hang_up();
        }
        if !self.was_told_early {
            self.follow_solution(solution, interactor);
        }

        if self.was_told_early {
            // Only the solution's own end can tell whether it was done, or failing.
            solution.output.hang_up();
        } else if let Some(exit) = interactor.exit {
            solution.output.hang_up();
            if exit != Exit::Status(self.rules.accepted) && solution.exit.is_none() {
                solution.exit = Some(Exit::CutShort);
            }
        }
    }

    /// Whether the interactor's time is up, though it is still answering.
    fn is_endless(&self, solution: &Side, interactor: &Side) -> bool {
        let is_out_of_time = match (interactor.exit, solution.exit) {
            (Some(exit), _) => {
                matches!(exit, Exit::Exceeded(LimitExceeded::Seconds | LimitExceeded::WallTime))
            }
            // The verdict does not wait any longer for the questions that a failed solution has left behind.
            (None, Some(Exit::Exceeded(_))) => {
                self.start.elapsed().as_secs_f64() > interactor.limits.wall_seconds
            }
            (None, _) => false,
        };
        let Pace { asked_at, answered_at, .. } = self.pace;
        is_out_of_time && self.pace.is_recent(asked_at.min(answered_at)) && solution.output.is_partly_read()
    }

    /// Does what the solution's state calls for.
    fn follow_solution(&mut self, solution: &mut Side, interactor: &mut Side) {
        let samples = self.pace.samples;
        let has_closed_output = solution.output.is_spent();
        match solution.exit {
            None => {
                if has_closed_output && self.rules.may_tell_early && interactor.exit.is_none() {
                    // A crash closes the output too. Waiting for the next sample saves most second runs.
                    self.was_told_early = samples > *self.closed_at.get_or_insert(samples);
                }
            }
            Some(Exit::Status(0)) => {
                if has_closed_output {
                    solution.output.hang_up();
                }
            }
            Some(Exit::CutShort) => {}
            Some(_failure) => {
                if self.has_no_complaint(solution, interactor) {
                    interactor.exit = Some(Exit::CutShort);
                }
            }
        }
    }

    /// Whether it is now clear that the interactor has nothing against a solution that has failed.
    fn has_no_complaint(&mut self, solution: &mut Side, interactor: &Side) -> bool {
        let said = &mut solution.output;
        let has_read_all = said.is_spent() && said.is_all_read();
        let is_silent = interactor.output.count == *self.printed.get_or_insert(interactor.output.count);
        let only_sleeps = is_silent && interactor.exit == Some(Exit::Exceeded(LimitExceeded::WallTime));
        if only_sleeps || has_read_all && self.has_asked {
            return true;
        }
        if has_read_all {
            said.pass_on(b"\n");
            self.has_asked = true;
        }
        false
    }
}
