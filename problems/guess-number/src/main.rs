//! Each `n` in the input gets the least money that finds any secret in `1..=n`.

#[cfg(feature = "local")]
mod local;

use guess_number::{Table, MAX_N};
use proconio::input;

fn main() {
    judge_io::run("guess-number", |io| {
        #[cfg(feature = "local")]
        if local::answer_as_flags_ask(io) {
            return;
        }
        let mut table = Table::default();
        io.each_question(|| {
            input! { from io.source(), n: with io.ranged("n", 0..=MAX_N) }
            io.print(table.min_cost(n));
        });
    });
}
