//! Seeded numbers for generators. Integers only, so every machine gets the same ones.

use crate::Io;

/// A 128-bit linear congruential generator, and the size of input wanted from it.
pub struct Random {
    state: u128,
    size: u64,
}

impl Random {
    /// From a generator's arguments: any SEED, and a SIZE from 1 (tiny) to 100 (the limits).
    pub fn from_arguments(io: &Io) -> Self {
        let argument = |i| std::env::args_os().nth(i)?.into_string().ok();
        match (argument(1), argument(2).and_then(|size| size.parse().ok())) {
            (Some(seed), Some(size @ 1..=100)) => Random::new(&seed, size),
            _ => io.fail("expected the arguments SEED and SIZE (1..100)".to_string()),
        }
    }

    fn new(seed: &str, size: u64) -> Self {
        Random { state: seed.bytes().fold(0, |state, byte| step(state ^ u128::from(byte))), size }
    }

    /// Any number in `min..=max`, all equally likely.
    pub fn uniform(&mut self, min: u64, max: u64) -> u64 {
        self.state = step(self.state);
        min + (((self.state >> 64) * (u128::from(max - min) + 1)) >> 64) as u64
    }

    /// A number in `min..=max`; each end comes up one time in eight.
    pub fn edgy(&mut self, min: u64, max: u64) -> u64 {
        match self.uniform(1, 8) {
            1 => min,
            2 => max,
            _ => self.uniform(min, max),
        }
    }

    /// A count from 1 up to a cap, which grows with the cube of SIZE until it is `limit`.
    pub fn count(&mut self, limit: u64) -> u64 {
        let share = (u128::from(limit) * u128::from(self.size.pow(3)) / 1_000_000) as u64;
        let cap = share.max(self.size / 2).max(1).min(limit);
        cap.min(self.uniform(1, cap.saturating_add(cap / 8).max(1)))
    }
}

/// The multiplier is that of O'Neill's PCG.
fn step(state: u128) -> u128 {
    state.wrapping_mul(0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645).wrapping_add(1)
}

#[cfg(test)]
mod tests {
    use super::Random;
    use std::collections::{BTreeMap, HashSet};

    /// How often each number comes in 100 draws, to the nearest whole.
    fn percents(size: u64, draw: impl Fn(&mut Random) -> u64) -> Vec<(u64, u64)> {
        let mut random = Random::new("1", size);
        let mut counts = BTreeMap::new();
        for _ in 0..1_000_000 {
            *counts.entry(draw(&mut random)).or_insert(0) += 1;
        }
        counts.into_iter().map(|(number, count)| (number, (count + 5000) / 10_000)).collect()
    }

    #[test]
    fn each_kind_of_number_comes_as_often_as_it_should() {
        assert_eq!(percents(1, |random| random.uniform(3, 6)), [(3, 25), (4, 25), (5, 25), (6, 25)]);
        assert_eq!(percents(1, |random| random.edgy(3, 6)), [(3, 31), (4, 19), (5, 19), (6, 31)]);
        // The cap is half the size here, and an eighth more of the draws come to it.
        let counts = percents(16, |random| random.count(100));
        assert_eq!((counts.len(), counts[0], counts[7]), (8, (1, 11), (8, 22)));
    }

    #[test]
    fn no_two_seeds_give_the_same_numbers() {
        let firsts = (0..1000).map(|seed| Random::new(&seed.to_string(), 1).uniform(0, u64::MAX));
        assert_eq!(firsts.collect::<HashSet<_>>().len(), 1000);
    }

    #[test]
    fn a_count_takes_any_limit() {
        for (limit, size, cap) in [(0, 100, 0), (10u64.pow(18), 10, 10u64.pow(15)), (u64::MAX, 100, u64::MAX)]
        {
            let mut random = Random { state: 1, size };
            let largest = (0..1000).map(|_| random.count(limit)).max().unwrap();
            assert!((cap / 2..=cap).contains(&largest), "{} of {}", largest, limit);
        }
    }
}
