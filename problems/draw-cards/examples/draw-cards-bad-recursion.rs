//! Verdict: TLE. The right recurrence without its table, in 2^n steps.

use proconio::input;

/// The first player's score, when `chances[turn % 2]` is the drawer's chance of the top card.
fn score(cards: &[f64], chances: [f64; 2], turn: usize) -> f64 {
    let last = match cards.len() {
        0 => return 0.0,
        n => n - 1,
    };
    let counts = (1 - turn % 2) as f64;
    let top = counts * cards[0] + score(&cards[1..], chances, turn + 1);
    let bottom = counts * cards[last] + score(&cards[..last], chances, turn + 1);
    chances[turn % 2] * top + (1.0 - chances[turn % 2]) * bottom
}

fn main() {
    input! { n: usize, p: f64, q: f64, cards: [f64; n] }
    println!("{:.3}", score(&cards, [p / 100.0, q / 100.0], 0));
}
