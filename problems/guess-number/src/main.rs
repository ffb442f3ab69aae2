//! Each `n` in the input gets the least money that finds any secret in `1..=n`.

#[cfg(feature = "local")]
mod cli;

use guess_number::{Table, MAX_N};
use judge_io::Io;
use proconio::input;

fn question(io: &Io) -> u64 {
    input! { from io, n: with io.int("n", 0..=MAX_N) }
    n
}

fn answer(io: &Io) {
    let mut table = Table::default();
    io.each_question(|| io.print_int(table.min_cost(question(io))));
}

fn main() {
    #[cfg(feature = "local")]
    let answer = cli::answer;
    judge_io::run("guess-number", answer);
}
