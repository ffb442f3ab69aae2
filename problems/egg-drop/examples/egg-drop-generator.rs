//! Prints a random input for the arguments SEED and SIZE.

use judge_io::local::Random;

fn main() {
    judge_io::run("generator", |io| {
        let mut random = Random::from_arguments(io);
        let floors = random.count(10_000);
        // Mostly few eggs: with many, halving is best and any solution finds it.
        let most_eggs = if random.uniform(1, 8) == 1 { 100 } else { 6 };
        io.print(format!("{} {}", floors, random.count(most_eggs)));
    });
}
