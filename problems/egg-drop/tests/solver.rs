//! The fast methods against the recurrence, and beyond it against the definition of reach.

#[allow(dead_code)]
#[path = "../examples/egg-drop-reference.rs"]
mod reference;

use egg_drop::{max_floors, min_drops, min_eggs, Table, MAX};
use proptest::{prelude::*, test_runner::RngSeed};

/// Σ binomial(drops, 1..=eggs), or 2^64 if more. Pascal's rows multiply as polynomials, so this
/// squares its way up and never divides.
fn reach(drops: u64, eggs: u64) -> u128 {
    let cap = |value: u128| value.min(1 << 64);
    let mut row = vec![0u128; eggs.min(65) as usize + 1];
    row[0] = 1;
    for bit in (0..64).rev() {
        let squared = |k: usize| cap((0..=k).map(|i| cap(row[i].saturating_mul(row[k - i]))).sum());
        row = (0..row.len()).map(squared).collect();
        for k in (1..row.len()).rev().filter(|_| drops >> bit & 1 == 1) {
            row[k] = cap(row[k] + row[k - 1]);
        }
    }
    cap(row[1..].iter().sum())
}

fn any_size() -> impl Strategy<Value = u64> {
    prop_oneof![1 => Just(MAX), 9 => (any::<u64>(), 0..64).prop_map(|(value, shift)| value >> shift)]
}

fn any_eggs() -> impl Strategy<Value = u64> {
    prop_oneof![1..=8u64, 1..=70u64, any_size().prop_map(|eggs| eggs.max(1))]
}

#[test]
fn all_three_questions_agree_with_the_recurrence() {
    let drops = reference::table(2100, 13);
    let mut table = Table::default();
    for (eggs, floors) in itertools::iproduct!(1..=13, 0..=2100) {
        let f = floors as u64;
        let e = eggs as u64;
        let expected = drops[eggs][floors] as u64;
        assert_eq!((min_drops(f, e), table.min_drops(f, e)), (expected, expected), "{} {}", f, e);
        assert!(max_floors(expected, e) >= f && (f == 0 || max_floors(expected - 1, e) < f));
        let fewest = (1..=13).find(|&eggs| drops[eggs][floors] as u64 <= expected).unwrap();
        assert_eq!(min_eggs(f, expected), Some(if f == 0 { 0 } else { fewest as u64 }));
    }
}

#[test]
fn the_answer_changes_just_where_the_reach_does() {
    let mut table = Table::default();
    for (eggs, drops) in itertools::iproduct!(2..=64, (0..90).map(|power| 1.3f64.powi(power) as u64)) {
        let floors = max_floors(drops, eggs);
        if floors < MAX {
            assert_eq!([floors, floors + 1].map(|floors| min_drops(floors, eggs)), [drops, drops + 1]);
            assert_eq!([floors, floors + 1].map(|floors| table.min_drops(floors, eggs)), [drops, drops + 1]);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(3000) })]

    #[test]
    fn the_answer_is_the_first_to_reach_the_top(floors in any_size(), eggs in any_eggs()) {
        let drops = min_drops(floors, eggs);
        prop_assert!(reach(drops, eggs) >= floors.into());
        prop_assert!(drops == 0 || reach(drops - 1, eggs) < floors.into());
        prop_assert_eq!(Table::default().min_drops(floors, eggs), drops);
    }

    #[test]
    fn the_most_floors_stop_at_64_bits(drops in any_size(), eggs in any_eggs()) {
        prop_assert_eq!(u128::from(max_floors(drops, eggs)), reach(drops, eggs).min(MAX.into()));
    }

    #[test]
    fn one_egg_below_the_fewest_falls_short(floors in any_size(), drops in prop_oneof![0..99u64, any_size()]) {
        let eggs = min_eggs(floors, drops).unwrap_or(MAX);
        prop_assert_eq!(reach(drops, eggs) >= floors.into(), eggs != MAX);
        prop_assert!(eggs == 0 || reach(drops, eggs - 1) < floors.into());
    }

    #[test]
    fn extra_eggs_never_cost_a_drop(floors in any_size(), eggs in any_eggs()) {
        prop_assert!(min_drops(floors, eggs.saturating_add(1)) <= min_drops(floors, eggs));
    }
}
