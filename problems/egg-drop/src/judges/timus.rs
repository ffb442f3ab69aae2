//! Timus 1223 and 1597: `eggs floors` until `0 0`.

use egg_drop::{min_drops, MAX};
use judge_io::Io;
use proconio::input;

/// Answers every question in the input.
pub fn answer(io: &Io) {
    loop {
        input! {
            from io.source(),
            eggs: with io.ranged("eggs", 0..=MAX),
            floors: with io.ranged("floors", 0..=MAX),
        }
        match (eggs, floors) {
            (0, 0) => return,
            (0, _) => io.refuse("eggs must be at least 1, found 0".to_string()),
            _ => io.print(min_drops(floors, eggs)),
        }
        if io.at_end() {
            return;
        }
    }
}
