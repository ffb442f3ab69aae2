//! Each `floors eggs` in the input gets the fewest drops that find the lowest breaking floor.

#[cfg(feature = "local")]
mod cli;
#[cfg(feature = "local")]
mod judges;

use egg_drop::{Table, MAX};
use judge_io::Io;
use proconio::input;

fn question(io: &Io) -> (u64, u64) {
    input! {
        from io,
        floors: with io.int("floors", 0..=MAX),
        eggs: with io.int("eggs", 1..=MAX),
    }
    (floors, eggs)
}

fn answer(io: &Io) {
    let mut table = Table::default();
    io.each_question(|| {
        let (floors, eggs) = question(io);
        io.print_int(table.min_drops(floors, eggs));
    });
}

fn main() {
    #[cfg(feature = "local")]
    let answer = cli::answer;
    judge_io::run("egg-drop", answer);
}
