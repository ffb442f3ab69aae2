//! Decides who failed first in a dialogue, by what was said and never by who was quicker.
//!
//! When the solution fails, the interactor still gets all that it had said, but no end of input.
//! If that is enough for a verdict, the verdict stands. If the interactor reads on, it had no
//! complaint so far, and is cut short. One more line end, put in its pipe, shows whether it does.

use super::stream::Side;
use crate::process::wire::Exit;

/// A solution that runs for this many seconds after closing its output has closed it on purpose.
const GRACE: f64 = 0.25;

pub struct Moderator {
    /// The interactor's status when it is content.
    accepted: i32,
    /// When the solution's output closed.
    closed: Option<f64>,
    /// Whether the extra line end has been sent.
    has_asked: bool,
}

impl Moderator {
    pub fn new(accepted: i32) -> Moderator {
        Moderator { accepted, closed: None, has_asked: false }
    }

    /// Passes on each side's end of output when that is due, and cuts short whoever must be.
    pub fn step(&mut self, solution: &mut Side, interactor: &mut Side, clock: f64) {
        let exit = solution.exit.map(|(exit, _)| exit);
        if exit.is_some() || interactor.output.is_spent() {
            interactor.output.hang_up();
        }
        match exit {
            None | Some(Exit::Status(0)) if solution.output.is_spent() => {
                // A crash closes the output too, and the interactor must not take that for an answer.
                let closed = *self.closed.get_or_insert(clock);
                if exit.is_some() || clock > closed + GRACE {
                    solution.output.hang_up();
                }
            }
            None | Some(Exit::Status(0) | Exit::CutShort) => {}
            Some(_) => {
                if self.has_no_complaint(solution, interactor) {
                    interactor.exit = Some((Exit::CutShort, clock));
                }
            }
        }

        if let Some((exit, _)) = interactor.exit {
            solution.output.hang_up();
            if exit != Exit::Status(self.accepted) {
                solution.exit.get_or_insert((Exit::CutShort, clock));
            }
        }
    }

    /// Whether it is now clear that the interactor has nothing against a solution that has failed.
    fn has_no_complaint(&mut self, solution: &mut Side, interactor: &Side) -> bool {
        let said = &mut solution.output;
        let has_read_all = said.is_spent() && said.is_heard();
        let said_nothing = said.is_spent() && said.count == 0;
        let hangs = matches!(interactor.exit, Some((Exit::Broke(_), _)));
        if said_nothing || hangs || has_read_all && self.has_asked {
            return true;
        }
        if has_read_all {
            said.pass_on(b"\n");
            self.has_asked = true;
        }
        false
    }
}
