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
            (Some(seed), Some(size @ 1..=100)) => {
                Random { state: seed.bytes().fold(0, |state, byte| step(state ^ u128::from(byte))), size }
            }
            _ => io.fail("expected the arguments SEED and SIZE (1..100)".to_string()),
        }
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
