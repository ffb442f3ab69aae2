//! The score is the sum of each card times its chance, and chances do not depend on values.
//! Small decks often land on a rounding tie, so they keep the published solution's arithmetic.

mod chances;
#[cfg(feature = "local")]
pub mod strategy;

/// The largest deck that the program takes.
pub const MAX_CARDS: u32 = 10_000_000;

/// The first player's expected sum. Above 2,000 cards, O(n) time and O(√n) memory.
/// Panics if `p` or `q` is above 100.
///
/// ```
/// assert_eq!(draw_cards::expected_score(1..3, 25, 90), 1.75);
/// ```
pub fn expected_score(cards: impl ExactSizeIterator<Item = i32>, p: u8, q: u8) -> f64 {
    assert!(p <= 100 && q <= 100);
    match cards.len() {
        0..=2000 => recurrence(cards.map(f64::from).collect(), p as f64 / 100.0, q as f64 / 100.0),
        n => chances::Chances::new(n, p.into(), q.into()).score(cards),
    }
}

/// One diagonal at a time: `score[i]` is for the `size` cards from `i` on.
fn recurrence(cards: Vec<f64>, p: f64, q: f64) -> f64 {
    let mut size = 2 - cards.len() % 2;
    let pairs = cards.windows(2).map(|pair| p * pair[0] + (1.0 - p) * pair[1]);
    let mut score = if size == 2 { pairs.collect() } else { cards.clone() };
    while size < cards.len() {
        size += 2;
        let longer = score.windows(3).zip(&cards).zip(&cards[size - 1..]).map(|((rest, top), bottom)| {
            p * q * (top + rest[2])
                + p * (1.0 - q) * (top + rest[1])
                + (1.0 - p) * q * (bottom + rest[1])
                + (1.0 - p) * (1.0 - q) * (bottom + rest[0])
        });
        score = longer.collect();
    }
    score.pop().unwrap_or(0.0)
}

/// C's `%.3f`. Old Rust would round an exact tie up, not to even.
pub fn three_decimals(score: f64) -> String {
    // The exact ties are the odd sixteenths. Of those, .0625, .3125, .5625 and .8125 must go down.
    let tie_after_even_digit = score.abs() * 16.0 % 4.0 == 1.0;
    if tie_after_even_digit {
        return format!("{:.4}", score).trim_end_matches('5').into();
    }
    format!("{:.3}", score)
}
