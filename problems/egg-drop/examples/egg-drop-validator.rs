//! Accepts one question within LeetCode's limits.

use proconio::input;

fn main() {
    judge_io::local::validate(|io| {
        input! {
            from io,
            _floors: with io.int("floors", 1..=10_000),
            _eggs: with io.int("eggs", 1..=100),
        }
    });
}
