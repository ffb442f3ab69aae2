//! The fast methods against the recurrence and the published figures.

mod exact;
#[allow(dead_code)]
#[path = "../examples/guess-number-reference.rs"]
mod reference;

use guess_number::{min_cost, Table, MAX_N};
use proptest::{prelude::*, test_runner::RngSeed};

#[test]
fn every_cost_up_to_5000_is_the_recurrences() {
    let costs = exact::costs(5000);
    assert!(costs[..=400].iter().map(|&cost| cost as usize).eq(reference::costs(400)));
    for (n, &cost) in costs.iter().enumerate() {
        assert_eq!(min_cost(n as u64), cost.into(), "n = {}", n);
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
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
