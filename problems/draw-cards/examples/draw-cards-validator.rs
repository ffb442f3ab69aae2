//! Accepts up to 1,000 cards of 1..1,000, unless correct programs could round the score apart.

use proconio::input;

#[allow(dead_code)]
#[path = "draw-cards-reference.rs"]
mod reference;

fn main() {
    judge_io::local::validate(|io| {
        input! {
            from io.source(),
            n: with io.ranged("n", 1..=1000),
            p: with io.ranged("p", 0..=100),
            q: with io.ranged("q", 0..=100),
            cards: with io.stream("card", n, 1u16..=1000),
        }
        let score = reference::score(&cards.map(f64::from).collect::<Vec<_>>(), p, q);
        if ((score * 1000.0).fract() - 0.5).abs() < 1e-4 {
            io.fail(format!("the score {} is a rounding tie", score));
        }
    });
}
