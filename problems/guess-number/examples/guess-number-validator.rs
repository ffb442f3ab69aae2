//! Accepts one question within LeetCode's limits.

use proconio::input;

fn main() {
    judge_io::local::validate(|io| {
        input! { from io.source(), _n: with io.ranged("n", 1..=200) }
    });
}
