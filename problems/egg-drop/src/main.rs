//! Each `floors eggs` in the input gets the fewest drops that find the lowest breaking floor.

#[cfg(feature = "local")]
mod local;

use egg_drop::{Table, MAX};
use proconio::input;

fn main() {
    judge_io::run("egg-drop", |io| {
        #[cfg(feature = "local")]
        if local::answer_as_flags_ask(io) {
            return;
        }
        let mut table = Table::default();
        io.each_question(|| {
            input! {
                from io.source(),
                floors: with io.ranged("floors", 0..=MAX),
                eggs: with io.ranged("eggs", 1..=MAX),
            }
            io.print(table.min_drops(floors, eggs));
        });
    });
}
