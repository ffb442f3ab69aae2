//! POJ 3783: a count, then `id eggs floors`.

use egg_drop::{min_drops, MAX};
use judge_io::Io;
use proconio::input;

pub fn answer(io: &Io) {
    input! { from io, count: with io.int("count", 0..=MAX) }
    for _ in 0..count {
        input! {
            from io,
            id: with io.int("id", 0..=MAX),
            eggs: with io.int("eggs", 1..=MAX),
            floors: with io.int("floors", 0..=MAX),
        }
        io.print(format_args!("{} {}", id, min_drops(floors, eggs)));
    }
    io.expect_end("question");
}
