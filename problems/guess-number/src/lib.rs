//! The numbers above a wrong guess all cost about the same, so they are searched as a complete
//! tree, whose price has a closed form. With a fixed budget the lowest affordable guess is best:
//! it leaves both fewer numbers and more money. The answer is the least budget that lasts.
//!
//! A tree's `width` is one more than its count of numbers: it follows the guess `n + 1 - width`.

#[cfg(test)]
mod facts;
#[cfg(feature = "local")]
pub mod strategy;
mod table;

pub use self::table::Table;

/// The largest `n` that this crate takes.
pub const MAX_N: u64 = 1_000_000_000_000_000_000;

/// The least money that finds any secret in `1..=n`. Polylogarithmic in `n`.
///
/// Panics above [`MAX_N`].
///
/// ```
/// assert_eq!(guess_number::min_cost(10), 16);
/// ```
pub fn min_cost(n: u64) -> u128 {
    assert!(n <= MAX_N, "n must be at most 10^18");
    least_budget(n, |budget| covers(n, budget)) as u128
}

/// Bisects for the least budget that is `enough`, given that 64 guesses of `n` are.
fn least_budget(n: u64, enough: impl Fn(i128) -> bool) -> i128 {
    let (mut low, mut high) = (0, 64 * i128::from(n));
    while low < high {
        let middle = (low + high) / 2;
        if enough(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}

/// Whether `budget` lasts when every guess is the lowest affordable, and every reply is "lower".
fn covers(mut n: u64, mut budget: i128) -> bool {
    while n > 1 {
        match widest_tree(n, budget) {
            Some(width) => n -= width,
            None => return false,
        }
        budget -= i128::from(n + 1);
    }
    true
}

/// The dearest path through a perfect tree of `height` guesses, on the numbers just below `top`.
/// It always hears "higher": `top - 2^height`, and so on up to `top - 2`.
fn perfect_price(height: u32, top: u64) -> i128 {
    i128::from(height) * i128::from(top) - i128::from((2u64 << height) - 2)
}

/// The widest tree at the top of `1..=n` that `budget` pays for, with the guess before it.
/// The price is not monotone in the width, so this fixes bits, highest first, and does not bisect.
fn widest_tree(n: u64, budget: i128) -> Option<u64> {
    let bits = 64 - n.leading_zeros();
    let height = (1..bits).rev().find(|&height| perfect_price(height, n + 1) <= budget)?;
    let mut width = 1 << height;

    // Only the deepest path can break the budget now, so follow it down. Its guesses so far cost
    // `paid`, `sliding` of them move down as the tree widens, and the rest lie below `top`.
    let mut paid = i128::from(n + 1 - width);
    let mut sliding = 1;
    let mut top = n + 1;
    for level in (0..height).rev() {
        let bit = 1 << level;
        let guess = top - bit;
        let paid_if_wider = paid - i128::from(sliding * bit);
        let price_if_wider = paid_if_wider + i128::from(guess) + perfect_price(level, guess);
        if price_if_wider <= budget && width + bit <= n {
            width += bit;
            paid = paid_if_wider;
            sliding += 1;
        } else {
            top = guess;
        }
        paid += i128::from(guess);
    }
    Some(width)
}
