//! Prints a random input for the arguments SEED and SIZE.

use itertools::Itertools;
use judge_io::local::Random;

fn main() {
    judge_io::run("generator", |io| {
        let mut random = Random::from_arguments(io);
        let (n, top_card) = (random.count(1000), random.count(1000));
        io.print(format!("{} {} {}", n, random.edgy(0, 100), random.edgy(0, 100)));
        io.print((0..n).map(|_| random.uniform(1, top_card.max(9))).join(" "));
    });
}
