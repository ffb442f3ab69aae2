//! Prints a random input for the arguments SEED and SIZE.

use judge_io::local::Random;

fn main() {
    judge_io::run("generator", |io| io.print(Random::from_arguments(io).count(200)));
}
