//! `n p q` and a deck of `n` cards get the first player's expected score.

#[cfg(feature = "local")]
mod local;

use draw_cards::{expected_score, three_decimals, MAX_CARDS};
use proconio::input;

fn main() {
    judge_io::run("draw-cards", |io| {
        #[cfg(feature = "local")]
        if local::answer_as_flags_ask(io) {
            return;
        }
        input! {
            from io.source(),
            n: with io.ranged("n", 1..=MAX_CARDS),
            p: with io.ranged("p", 0..=100),
            q: with io.ranged("q", 0..=100),
            cards: with io.stream("card", n, std::i32::MIN..=std::i32::MAX),
        }
        io.print(three_decimals(expected_score(cards, p, q)));
        io.expect_end("card");
    });
}
