//! The fast methods against the recurrence and the published figures.

#[allow(dead_code)]
#[path = "../examples/guess-number-reference.rs"]
mod reference;

use guess_number::{min_cost, Table, MAX_N};
use proptest::{prelude::*, test_runner::RngSeed};
use std::collections::VecDeque;

/// The reference's table in O(n²). Guesses up to `cross` are dearer above, the rest below.
fn quadratic_costs(n: usize) -> Vec<usize> {
    let mut cost = vec![vec![0u32; n + 1]; n + 2];
    for high in 2..=n {
        let (mut cross, mut queue) = (high - 1, VecDeque::<(usize, u32)>::new());
        for low in (1..high).rev() {
            let above = low as u32 + cost[low + 1][high];
            while queue.back().map(|last| last.1) >= Some(above) {
                queue.pop_back();
            }
            queue.push_back((low, above));
            while cost[low][cross - 1] > cost[cross + 1][high] {
                cross -= 1;
            }
            while queue[0].0 > cross {
                queue.pop_front();
            }
            cost[low][high] = queue[0].1.min(cross as u32 + 1 + cost[low][cross]);
        }
    }
    cost[1].iter().map(|&cost| cost as usize).collect()
}

#[test]
fn every_cost_up_to_5000_is_the_recurrences() {
    let costs = quadratic_costs(5000);
    assert_eq!(costs[..=400], reference::costs(400));
    for (n, &cost) in costs.iter().enumerate() {
        assert_eq!(min_cost(n as u64), cost as u128, "n = {}", n);
    }
}

#[test]
fn the_sums_are_project_eulers() {
    assert_eq!((1..=100).map(min_cost).sum::<u128>(), 17575);
    assert_eq!((1..=200_000).map(min_cost).sum::<u128>(), 260_511_850_222);
}

/// Compares every `step`th entry, from just beyond the table down.
fn table_is_bisection(step: usize) {
    let mut table = Table::default();
    for n in (0..=Table::LIMIT + 1).rev().step_by(step) {
        assert_eq!(table.min_cost(n), min_cost(n), "n = {}", n);
    }
}

#[test]
fn a_spread_of_the_table_is_the_bisections() {
    table_is_bisection(37);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn every_entry_of_the_table_is_the_bisections() {
    table_is_bisection(1);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(2000) })]

    #[test]
    fn the_cost_never_falls(n in 0..MAX_N, shift in 0..60u32) {
        prop_assert!(min_cost(n >> shift) <= min_cost((n >> shift) + 1));
    }
}
