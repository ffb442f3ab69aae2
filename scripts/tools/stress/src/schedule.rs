//! The generator's arguments for each case of a run.

/// The largest SIZE.
pub const FULL_SIZE: usize = 100;
/// How many inputs in a row the validator may refuse.
pub const DRAWS: usize = 100;
/// SIZE grows over at most this many cases, and then starts again. So a longer run opens as one of this length does.
const LONGEST_CYCLE: usize = 200;

#[derive(Clone, Copy)]
pub struct Schedule {
    /// Where the sequence of seeds starts.
    origin: u64,
    /// How many cases are made.
    pub count: usize,
    first_size: usize,
    pub max_size: usize,
}

/// What the generator is called with.
#[derive(Clone, Copy)]
pub struct Arguments {
    pub seed: u64,
    pub size: usize,
}

impl std::fmt::Display for Arguments {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "SEED {}, SIZE {}", self.seed, self.size)
    }
}

impl Schedule {
    /// SIZE grows from 1 to `max_size`, or else to the largest.
    pub fn growing(seed: &str, count: usize, max_size: Option<usize>) -> Schedule {
        // FNV-1a, which is the same on every machine.
        let origin = seed.bytes().fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        Schedule { origin, count, first_size: 1, max_size: max_size.unwrap_or(FULL_SIZE) }
    }

    /// The same, with the largest SIZE for every case.
    pub fn at_max_size(self) -> Schedule {
        Schedule { first_size: self.max_size, ..self }
    }

    /// For case `index`, once the validator has `refused` so many inputs in its place.
    pub fn arguments(&self, index: usize, refused: usize) -> Arguments {
        let cycle = self.cycle();
        let step = index % cycle;
        // Each cycle has a row of seeds for every draw, and one more row for spare inputs.
        let row = index / cycle * (DRAWS + 1) + refused;
        let growth_left = ((self.max_size - self.first_size) * (cycle - 1 - step)).checked_div(cycle - 1);
        Arguments { seed: self.seed(row * cycle + step), size: self.max_size - growth_left.unwrap_or(0) }
    }

    /// For one more input, on a seed that no case has.
    pub fn spare(&self, number: usize, size: usize) -> Arguments {
        Arguments { seed: self.seed(DRAWS * self.cycle() + number), size: size.min(self.max_size) }
    }

    fn cycle(&self) -> usize {
        self.count.min(LONGEST_CYCLE)
    }

    /// An odd multiplier scatters neighbours, and repeats none of the first 2^31.
    fn seed(&self, number: usize) -> u64 {
        self.origin.wrapping_add(number as u64).wrapping_mul(0x9e37_79b1) % (1 << 31)
    }
}

#[test]
fn a_long_run_opens_as_one_of_200_does_and_repeats_its_sizes_on_new_seeds() {
    use itertools::Itertools;
    let [usual, long] = [200, 1_000_000].map(|count| Schedule::growing("1", count, None));
    for (index, refused) in (0..200).cartesian_product(0..3) {
        assert_eq!(usual.arguments(index, refused).to_string(), long.arguments(index, refused).to_string());
        assert_eq!(usual.arguments(index, 0).size, long.arguments(index + 600, 0).size);
    }
    let draws = (0..1000).cartesian_product(0..DRAWS).map(|(index, refused)| long.arguments(index, refused));
    assert!(draws.chain((0..200).map(|number| long.spare(number, 1))).map(|draw| draw.seed).all_unique());
}
