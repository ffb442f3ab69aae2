//! Prints a random input for the arguments SEED and SIZE.

use judge_io::local::Random;

const MOST_FLOORS: u64 = 10_000;

/// The most floors below `limit` that some number of drops just settles with `eggs`, by the recurrence.
fn reach_below(eggs: usize, limit: u64) -> u64 {
    let mut by_eggs = vec![0; eggs + 1];
    let mut reach = 0;
    while by_eggs[eggs] < limit {
        reach = by_eggs[eggs];
        for e in (1..=eggs).rev() {
            by_eggs[e] += by_eggs[e - 1] + 1;
        }
    }
    reach
}

fn main() {
    judge_io::run("generator", |io| {
        let mut random = Random::from_arguments(io);
        let height = random.count(MOST_FLOORS);
        let halvings = u64::from(64 - height.leading_zeros());
        // With more eggs than halving breaks, any solution finds the answer. So there are mostly
        // few, or just about enough.
        let eggs = match random.uniform(1, 8) {
            1 => random.count(100),
            2..=4 => random.count(6),
            _ => random.uniform(halvings.saturating_sub(2).max(1), halvings),
        };
        // The answer changes between a reach and the floor above it.
        let reach = reach_below(eggs as usize, height);
        let floors = match random.uniform(1, 4) {
            1 => height,
            2 => reach + 1,
            _ => reach.max(1),
        };
        io.print(format!("{} {}", floors, eggs));
    });
}
