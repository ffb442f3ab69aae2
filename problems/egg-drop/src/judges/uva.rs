//! UVa 10934: `eggs floors` until eggs is 0.

use egg_drop::{min_drops, MAX};
use judge_io::Io;
use proconio::input;

/// Answers every question in the input.
pub fn answer(io: &Io) {
    loop {
        input! { from io.source(), eggs: with io.ranged("eggs", 0..=MAX) }
        if eggs == 0 {
            return;
        }
        input! { from io.source(), floors: with io.ranged("floors", 0..=MAX) }
        match min_drops(floors, eggs) {
            drops @ 0..=63 => io.print(drops),
            _ => io.print("More than 63 trials needed."),
        }
        if io.at_end() {
            return;
        }
    }
}
