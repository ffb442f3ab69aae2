//! The fast methods against the recurrence, and beyond it against exact sums.

#[allow(dead_code)]
#[path = "../examples/draw-cards-reference.rs"]
mod reference;

use draw_cards::strategy::chances;
use draw_cards::{expected_score, three_decimals};
use itertools::iproduct;
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

const PERCENTS: [u8; 6] = [0, 1, 37, 50, 99, 100];

fn score(cards: &[i32], p: u8, q: u8) -> f64 {
    expected_score(cards.iter().copied(), p, q)
}

fn recurrence(cards: &[i32], p: u8, q: u8) -> f64 {
    reference::score(&cards.iter().map(|&card| card.into()).collect::<Vec<_>>(), p, q)
}

fn total(cards: &[i32]) -> f64 {
    cards.iter().map(|&card| f64::from(card).abs()).sum()
}

fn percent() -> impl Strategy<Value = u8> {
    prop_oneof![proptest::sample::select(&PERCENTS[..]), 0..=100u8]
}

/// On both sides of 2,000 cards.
fn deck() -> impl Strategy<Value = Vec<i32>> {
    prop_oneof![vec(1..=1000, 1..9), vec(any::<i32>(), 1..300), vec(-1000..=1000, 1998..=2003)]
}

/// Each card's chance, in O(n²): `gone[i]` is the chance that `i` cards have left the top.
fn dealt_chances(n: usize, p: u8, q: u8) -> Vec<f64> {
    let mut chances = vec![0.0; n];
    let mut gone = vec![1.0];
    for turn in 0..n {
        let top = f64::from([p, q][turn % 2]) / 100.0;
        let mut next = vec![0.0; turn + 2];
        for (i, &mass) in gone.iter().enumerate().filter(|(_, &mass)| mass > 1e-30) {
            next[i + 1] += mass * top;
            next[i] += mass * (1.0 - top);
            if turn % 2 == 0 {
                chances[i] += mass * top;
                chances[n - 1 - (turn - i)] += mass * (1.0 - top);
            }
        }
        gone = next;
    }
    chances
}

#[test]
fn ties_round_as_in_c() {
    for (cards, p, q, printed) in [
        (&[382, 804, 237][..], 33, 55, "858.706"),
        (&[628, 484, 903, 355], 55, 28, "1139.783"),
        (&[47, 90, 25, 89, 73, 44], 0, 75, "186.062"),
    ] {
        assert_eq!(three_decimals(score(cards, p, q)), printed);
    }
    for sixteenths in -2000..2000 {
        let value = f64::from(sixteenths) / 16.0;
        assert_eq!(three_decimals(value), format!("{:.3}", value));
    }
}

fn each_chance_is_that_of_dealing(sizes: impl Iterator<Item = usize>) {
    for (n, p, q) in iproduct!(sizes, PERCENTS, PERCENTS) {
        let dealt = dealt_chances(n, p, q);
        assert!(chances(n, p, q).zip(&dealt).all(|(a, b)| (a - b).abs() < 1e-11), "{} {} {}", n, p, q);
        let cards: Vec<_> = (0..n as i32).map(|i| i * i % 1009).collect();
        let sum: f64 = cards.iter().zip(dealt).map(|(&card, chance)| f64::from(card) * chance).sum();
        assert!((score(&cards, p, q) - sum).abs() <= 1e-11 * total(&cards), "{} {} {}", n, p, q);
    }
}

fn evenly_rising_decks_score_within_the_promise(sizes: [i32; 2]) {
    for (n, p, q) in iproduct!(sizes, PERCENTS, PERCENTS) {
        // On the deck 1..=n, in ten-thousandths.
        let size = i128::from(n);
        let a = i128::from(p);
        let b = i128::from(q);
        let turns = (size + 1) / 2;
        let earlier = (size + 1) / 2 * ((size - 1) / 2) / 2;
        let rising = a * (100 * turns + earlier * (a + b))
            + (100 - a) * (100 * size * turns - earlier * (200 - a - b));
        for (start, step) in [(std::i32::MAX, 0), (0, 200), (-n / 2, 1)] {
            let cards = (1..n + 1).map(|i| start + step * i);
            let exact = (i128::from(start) * turns * 10_000 + i128::from(step) * rising) as f64 / 1e4;
            let promise = 1e-14 * cards.clone().map(|card| i64::from(card).abs()).sum::<i64>() as f64;
            assert!((expected_score(cards, p, q) - exact).abs() <= promise, "{} {} {} {}", n, p, q, step);
        }
    }
}

#[test]
fn modest_decks_agree_with_dealing_and_with_exact_sums() {
    each_chance_is_that_of_dealing((1..=40).chain([777, 2001]));
    evenly_rising_decks_score_within_the_promise([2001, 65_536]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn large_decks_agree_with_dealing_and_with_exact_sums() {
    each_chance_is_that_of_dealing(20_001..=20_001);
    evenly_rising_decks_score_within_the_promise([9_999_999, 10_000_000]);
}

#[test]
fn a_deck_of_exactly_2000_cards_has_the_recurrences_bits() {
    let cards: Vec<_> = (0..2000).map(|place| place * place % 1009).collect();
    assert_eq!(score(&cards, 37, 41).to_bits(), recurrence(&cards, 37, 41).to_bits());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(300) })]

    #[test]
    #[ignore = "slow; .ci/run runs it"]
    fn up_to_2000_cards_every_bit_is_the_recurrences(cards in deck(), p in percent(), q in percent()) {
        let allowed = if cards.len() <= 2000 { 0.0 } else { 1e-14 * total(&cards) };
        prop_assert!((score(&cards, p, q) - recurrence(&cards, p, q)).abs() <= allowed);
    }

    #[test]
    fn the_mirrored_game_scores_the_same(cards in deck(), p in percent(), q in percent()) {
        let mirrored = expected_score(cards.iter().copied().rev(), 100 - p, 100 - q);
        prop_assert!((score(&cards, p, q) - mirrored).abs() <= 1e-13 * total(&cards));
    }

    #[test]
    fn the_chances_sum_to_the_first_players_turns(n in 1..100_000usize, p in percent(), q in percent()) {
        prop_assert!((chances(n, p, q).sum::<f64>() - (n - n / 2) as f64).abs() < 1e-6);
    }

    #[test]
    fn chances_times_values_give_the_score(cards in deck(), p in percent(), q in percent()) {
        let sum: f64 = chances(cards.len(), p, q).zip(&cards).map(|(chance, &card)| chance * f64::from(card)).sum();
        prop_assert!((sum - score(&cards, p, q)).abs() <= 1e-13 * total(&cards));
    }
}
