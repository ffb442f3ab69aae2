//! When shrinking gives up.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// Editing stops after so long without progress, or in all, or so many runs that reach the time limit.
const PATIENCE: Duration = Duration::from_secs(30);
const LONGEST: Duration = Duration::from_secs(180);
pub const TIMEOUTS: usize = 20;

pub struct Budget<'a> {
    /// Tells how long shrinking has taken.
    pub clock: Box<dyn Fn() -> Duration + 'a>,
    improved: Cell<Duration>,
    pub timeouts: Cell<usize>,
}

impl<'a> Budget<'a> {
    pub fn from_now() -> Budget<'a> {
        let start = Instant::now();
        Budget::by(move || start.elapsed())
    }

    pub fn by(clock: impl Fn() -> Duration + 'a) -> Budget<'a> {
        Budget { clock: Box::new(clock), improved: Cell::default(), timeouts: Cell::default() }
    }

    pub fn note_progress(&self) {
        self.improved.set((self.clock)());
    }

    /// The limit that has been reached, if any.
    pub fn exhausted(&self) -> Option<String> {
        let now = (self.clock)();
        if now > LONGEST {
            Some(format!("{} s", LONGEST.as_secs()))
        } else if now - self.improved.get() > PATIENCE {
            Some(format!("{} s without progress", PATIENCE.as_secs()))
        } else if self.timeouts.get() >= TIMEOUTS {
            Some(format!("{TIMEOUTS} runs that reached the time limit"))
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clocks_are_the_manuals() {
        let seconds = Cell::new(0);
        let budget = Budget::by(|| Duration::from_secs(seconds.get()));
        let at = |time| {
            seconds.set(time);
            budget.exhausted()
        };
        assert_eq!([at(30), at(31)], [None, Some("30 s without progress".into())]);
        seconds.set(170);
        budget.note_progress();
        assert_eq!([at(180), at(181)], [None, Some("180 s".into())]);
    }
}
