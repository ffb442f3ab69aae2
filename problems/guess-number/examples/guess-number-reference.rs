//! The definition, in O(n³): try every guess in every range.

use proconio::{input, is_stdin_empty};

/// The costs of `1..=0` up to `1..=n`.
pub fn costs(n: usize) -> Vec<usize> {
    let mut cost = vec![vec![0; n + 1]; n + 2];
    for low in (1..n).rev() {
        for high in low + 1..=n {
            let worst = |guess: usize| guess + cost[low][guess - 1].max(cost[guess + 1][high]);
            cost[low][high] = (low..=high).map(worst).min().unwrap_or(0);
        }
    }
    cost.swap_remove(1)
}

fn main() {
    while !is_stdin_empty() {
        input! { n: usize }
        println!("{}", costs(n)[n]);
    }
}
