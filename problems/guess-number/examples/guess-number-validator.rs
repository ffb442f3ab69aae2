//! Accepts one question within LeetCode's limits.

use proconio::input;

fn main() {
    judge_io::local::validate(|io| {
        input! { from io, _n: with io.int("n", 1..=200) }
    });
}
