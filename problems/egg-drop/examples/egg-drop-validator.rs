//! Accepts one question within LeetCode's limits.

use proconio::input;

fn main() {
    judge_io::local::validate(|io| {
        input! {
            from io.source(),
            _floors: with io.ranged("floors", 1..=10_000),
            _eggs: with io.ranged("eggs", 1..=100),
        }
    });
}
