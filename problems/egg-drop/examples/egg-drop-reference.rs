//! The definition, in O(eggs · floors²): try every floor in every building.

use proconio::{input, is_stdin_empty};

/// The fewest drops, as `table[eggs][floors]`.
pub fn table(floors: usize, eggs: usize) -> Vec<Vec<usize>> {
    let mut drops = vec![(0..=floors).collect::<Vec<_>>(); eggs + 1];
    for e in 2..=eggs {
        for f in 1..=floors {
            let worst = |floor: usize| drops[e - 1][floor - 1].max(drops[e][f - floor]);
            drops[e][f] = 1 + (1..=f).map(worst).min().unwrap_or(0);
        }
    }
    drops
}

fn main() {
    while !is_stdin_empty() {
        input! { floors: usize, eggs: usize }
        println!("{}", table(floors, eggs)[eggs][floors]);
    }
}
