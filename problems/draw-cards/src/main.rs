//! `n p q` and a deck of `n` cards get the first player's expected score.

#[cfg(feature = "local")]
mod cli;

use draw_cards::{expected_score, three_decimals};
use judge_io::Io;
use proconio::input;

fn question(io: &Io) -> (impl ExactSizeIterator<Item = i32> + '_, u8, u8) {
    input! {
        from io,
        n: with io.int("n", 1..=10_000_000),
        p: with io.int("p", 0..=100),
        q: with io.int("q", 0..=100),
        cards: with io.stream("card", n, std::i32::MIN..=std::i32::MAX),
    }
    (cards, p, q)
}

fn answer(io: &Io) {
    let (cards, p, q) = question(io);
    io.print(three_decimals(expected_score(cards, p, q)));
    io.expect_end("card");
}

fn main() {
    #[cfg(feature = "local")]
    let answer = cli::answer;
    judge_io::run("draw-cards", answer);
}
