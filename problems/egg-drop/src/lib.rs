//! Turn the question round: some drops and eggs settle a sum of binomials' worth of floors,
//! their reach. The answer is the fewest drops whose reach covers the building.

#[cfg(feature = "local")]
pub mod strategy;
mod table;

pub use self::table::Table;

/// The most floors or eggs that this crate takes: all that a `u64` holds.
pub const MAX: u64 = std::u64::MAX;

/// The most floors that `drops` and `eggs` settle, or [`MAX`] if more. O(min(eggs, 64)).
///
/// ```
/// assert_eq!(egg_drop::max_floors(14, 2), 105);
/// ```
pub fn max_floors(drops: u64, eggs: u64) -> u64 {
    let mut binomial = 1;
    let mut reach = 0;
    for broken in 1..=eggs.min(drops) {
        binomial = binomial * u128::from(drops - broken + 1) / u128::from(broken);
        reach += binomial;
        if reach >= u128::from(MAX) {
            return MAX;
        }
    }
    reach as u64
}

/// The fewest drops that always find the lowest breaking floor. O(min(eggs, 64) · log eggs).
/// Panics without an egg.
///
/// ```
/// assert_eq!(egg_drop::min_drops(100, 2), 14);
/// ```
pub fn min_drops(floors: u64, eggs: u64) -> u64 {
    assert!(eggs > 0, "eggs must be at least 1");
    // No search beats halving, which breaks at most one egg for each bit.
    let bits = u64::from(64 - floors.leading_zeros());
    if eggs >= bits {
        return bits;
    }
    if eggs == 1 {
        return floors;
    }
    // The reach lies between (drops ± eggs)^eggs / eggs!, so the answer is within `eggs` of this root.
    let factorial: f64 = (1..=eggs).map(|factor| factor as f64).product();
    let root = (floors as f64 * factorial).powf(1.0 / eggs as f64) as u64;
    // One more on each side allows for rounding.
    least(root.saturating_sub(eggs + 1), root + eggs + 1, |drops| max_floors(drops, eggs) >= floors)
}

/// The fewest eggs that settle `floors` in `drops`, if any number does. O(1): 64 eggs always do
/// as well as more.
///
/// ```
/// assert_eq!(egg_drop::min_eggs(7, 5), Some(2));
/// assert_eq!(egg_drop::min_eggs(8, 3), None);
/// ```
pub fn min_eggs(floors: u64, drops: u64) -> Option<u64> {
    let enough = |eggs| max_floors(drops, eggs) >= floors;
    Some(least(0, 64, enough)).filter(|&eggs| enough(eggs))
}

/// Bisects `low..high` for the least number that is `enough`, or gives `high`.
fn least(mut low: u64, mut high: u64, enough: impl Fn(u64) -> bool) -> u64 {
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
