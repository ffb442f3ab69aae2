//! Decides who failed first in a dialogue, by what was said and never by who was quicker.
//!
//! When the solution fails, the interactor still gets all that it had said, but no end of input.
//! If that is enough for a verdict, the verdict stands. If the interactor reads on, it had no
//! complaint so far, and is cut short. One more line end, put in its pipe, shows whether it does.
//!
//! A solution that closes its output and runs on may be waiting for a last reply, so the interactor is
//! told. If that solution then fails, the verdict needs a second run, in which the interactor is not.

use super::stream::Side;
use crate::process::wire::{Exit, InteractorRules, LimitExceeded};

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
}

impl Moderator {
    pub fn new(rules: InteractorRules) -> Moderator {
        Moderator { rules, closed_at: None, was_told_early: false, printed: None, has_asked: false }
    }

    /// Passes on each side's end of output when that is due, and cuts short whoever must be.
    /// `samples` is how many the supervisor has taken.
    pub fn step(&mut self, solution: &mut Side, interactor: &mut Side, samples: u64) {
        if solution.exit.is_some() || interactor.output.is_spent() {
            interactor.output.hang_up();
        }
        if !self.was_told_early {
            self.follow_solution(solution, interactor, samples);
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

    /// Does what the solution's state calls for.
    fn follow_solution(&mut self, solution: &mut Side, interactor: &mut Side, samples: u64) {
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
