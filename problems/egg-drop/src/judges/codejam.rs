//! Code Jam's Egg Drop: a count, then `F D B`. Each gets its best value given the other two.

use egg_drop::{max_floors, min_drops, min_eggs, MAX};
use judge_io::Io;
use proconio::input;

/// Answers every question in the input.
pub fn answer(io: &Io) {
    input! { from io.source(), count: with io.ranged("count", 0..=MAX) }
    for case in 1..=count {
        input! {
            from io.source(),
            floors: with io.ranged("F", 0..=MAX),
            drops: with io.ranged("D", 0..=MAX),
            breaks: with io.ranged("B", 1..=MAX),
        }
        let reach = max_floors(drops, breaks);
        let f_max = if reach < 1 << 32 { reach as i64 } else { -1 };
        let d_min = min_drops(floors, breaks);
        let b_min = min_eggs(floors, drops).unwrap_or_else(|| {
            let needed = min_drops(floors, MAX);
            io.refuse(format!("D must be at least {} when F is {}, found {}", needed, floors, drops))
        });
        io.print(format_args!("Case #{}: {} {} {}", case, f_max, d_min, b_min));
    }
    io.expect_end("question");
}
