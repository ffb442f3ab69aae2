//! Kattis powereggs: a count, then `floors eggs`.

use egg_drop::{min_drops, MAX};
use judge_io::Io;
use proconio::input;

/// Answers every question in the input.
pub fn answer(io: &Io) {
    input! { from io.source(), count: with io.ranged("count", 0..=MAX) }
    for _ in 0..count {
        input! {
            from io.source(),
            floors: with io.ranged("floors", 0..=MAX),
            eggs: with io.ranged("eggs", 1..=MAX),
        }
        match min_drops(floors, eggs) {
            drops @ 0..=32 => io.print(drops),
            _ => io.print("Impossible"),
        }
    }
    io.expect_end("question");
}
