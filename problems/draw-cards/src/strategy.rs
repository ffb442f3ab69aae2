//! Where [`expected_score`](super::expected_score) comes from, as data.

use super::chances::{Chances, ONE};

/// Each of `n` cards' chance of going to the first player, from the top down. O(√n) memory.
/// Panics if `p` or `q` is above 100.
///
/// ```
/// assert!(draw_cards::strategy::chances(3, 100, 100).eq(vec![1.0, 0.0, 1.0]));
/// ```
pub fn chances(n: usize, p: u8, q: u8) -> impl Iterator<Item = f64> {
    assert!(p <= 100 && q <= 100);
    let chances = Chances::new(n, p.into(), q.into());
    (0..n).map(move |i| (chances.get(i).max(0) as f64 / ONE).min(1.0))
}
