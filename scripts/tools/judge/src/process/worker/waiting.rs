//! How long threads wait for a core. That time counts against no program.
//!
//! Linux says it, for each wait that has ended. A wait that still lasts is estimated, and so is every wait elsewhere.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

/// A thread's seconds so far on a core, and in the queue for one.
#[derive(Clone, Copy, Default)]
pub struct CoreTimes {
    pub running: f64,
    pub waiting: f64,
}

pub struct Thread {
    pub id: i32,
    /// Whether it has a core or waits for one.
    pub is_runnable: bool,
    pub times: Option<CoreTimes>,
}

/// The waits of a program's threads, as they stood at the last sample.
#[derive(Default)]
pub struct Waits(HashMap<i32, CoreTimes>);

impl CoreTimes {
    /// `folder` is the thread's, under `/proc`. A kernel that does not count them has no file, or zeros in it.
    pub fn read(folder: &Path) -> Option<CoreTimes> {
        let line = fs::read_to_string(folder.join("schedstat")).ok()?;
        let mut seconds = line.split(' ').map(|nanoseconds| Some(nanoseconds.parse::<f64>().ok()? / 1e9));
        let times = CoreTimes { running: seconds.next()??, waiting: seconds.next()?? };
        if times.running + times.waiting > 0.0 { Some(times) } else { None }
    }
}

/// Whether this system tells the waits, so that they need no estimate.
pub fn are_reported() -> bool {
    CoreTimes::read("/proc/self".as_ref()).is_some()
}

impl Waits {
    /// Takes a sample, and returns the seconds waited since the last one. `guess` is for a runnable thread whose wait
    /// is not known yet. A later sample corrects that, so the result may be below zero.
    pub fn advance(&mut self, threads: impl Iterator<Item = Thread>, guess: f64) -> f64 {
        let earlier = std::mem::take(&mut self.0);
        let mut total = 0.0;
        for thread in threads {
            let before = earlier.get(&thread.id);
            let waited_before = before.map_or(0.0, |before| before.waiting);
            let waiting = match thread.times {
                Some(now)
                    if !thread.is_runnable || before.is_some_and(|before| now.running > before.running) =>
                {
                    now.waiting
                }
                Some(now) => now.waiting.max(waited_before + guess),
                None if thread.is_runnable => waited_before + guess,
                None => waited_before,
            };
            total += waiting - waited_before;
            self.0.insert(thread.id, CoreTimes { waiting, ..thread.times.unwrap_or_default() });
        }
        total
    }
}

#[test]
fn a_guess_stands_only_until_the_kernel_tells_the_wait() {
    let mut waits = Waits::default();
    let mut sample = |is_runnable, times: Option<(f64, f64)>| {
        let times = times.map(|(running, waiting)| CoreTimes { running, waiting });
        waits.advance([Thread { id: 1, is_runnable, times }].into_iter(), 4.0)
    };
    assert_eq!(sample(false, Some((1.0, 2.0))), 2.0);
    assert_eq!(sample(true, Some((1.0, 2.0))), 4.0);
    assert_eq!(sample(true, Some((2.0, 5.0))), -1.0);
    assert_eq!([sample(true, None), sample(false, None)], [4.0, 0.0]);
}
