//! POJ 3783 and SPOJ PRUBALL: a count, then `id eggs floors`.

use egg_drop::{min_drops, MAX};
use judge_io::Io;
use proconio::input;

/// Answers every question in the input.
pub fn answer(io: &Io) {
    input! { from io.source(), count: with io.ranged("count", 0..=MAX) }
    for _ in 0..count {
        input! {
            from io.source(),
            id: with io.ranged("id", 0..=MAX),
            eggs: with io.ranged("eggs", 1..=MAX),
            floors: with io.ranged("floors", 0..=MAX),
        }
        io.print(format_args!("{} {}", id, min_drops(floors, eggs)));
    }
    io.expect_end("question");
}
