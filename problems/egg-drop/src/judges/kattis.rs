//! Kattis powereggs: a count, then `floors eggs`.

use egg_drop::{min_drops, MAX};
use judge_io::Io;
use proconio::input;

pub fn answer(io: &Io) {
    input! { from io, count: with io.int("count", 0..=MAX) }
    for _ in 0..count {
        input! {
            from io,
            floors: with io.int("floors", 0..=MAX),
            eggs: with io.int("eggs", 1..=MAX),
        }
        match min_drops(floors, eggs) {
            drops @ 0..=32 => io.print(drops),
            _ => io.print("Impossible"),
        }
    }
    io.expect_end("question");
}
