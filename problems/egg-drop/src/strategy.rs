//! The strategy behind [`min_drops`], as data.

use super::{max_floors, min_drops};
use std::iter::successors;

/// One drop, and what it leaves. If the egg breaks, the floors between `safe` and `floor` remain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Throw {
    /// The highest floor known to be safe before this drop, or 0.
    pub safe: u64,
    /// The floor to drop from.
    pub floor: u64,
    /// Whether the egg breaks there.
    pub breaks: bool,
    /// The eggs left after this drop if it breaks.
    pub spare_eggs: u64,
    /// The drops left after this one.
    pub spare_drops: u64,
    /// The highest floor in doubt before this drop.
    top: u64,
}

/// The game in which `secret` is the lowest breaking floor; above `floors`, none breaks.
/// Panics without an egg.
///
/// ```
/// let floors: Vec<_> = egg_drop::strategy::play(100, 2, 17).map(|throw| throw.floor).collect();
/// assert_eq!(floors, [14, 27, 15, 16, 17]);
/// ```
pub fn play(floors: u64, eggs: u64, secret: u128) -> impl Iterator<Item = Throw> {
    // Go as high as leaves, after a break, no more floors than the rest can settle.
    let throw = move |safe: u64, top: u64, eggs: u64, drops: u64| {
        let most_skipped = (top - safe).checked_sub(1)?;
        let (spare_eggs, spare_drops) = (eggs - 1, drops - 1);
        let floor = safe + max_floors(spare_drops, spare_eggs).min(most_skipped) + 1;
        let breaks = u128::from(floor) >= secret;
        Some(Throw { safe, floor, breaks, spare_eggs, spare_drops, top })
    };
    successors(throw(0, floors, eggs, min_drops(floors, eggs)), move |last| {
        if last.breaks {
            throw(last.safe, last.floor - 1, last.spare_eggs, last.spare_drops)
        } else {
            throw(last.floor, last.top, last.spare_eggs + 1, last.spare_drops)
        }
    })
}

/// The first egg's drops, for as long as it survives.
pub fn schedule(floors: u64, eggs: u64) -> impl Iterator<Item = Throw> {
    play(floors, eggs, u128::from(floors) + 1)
}
