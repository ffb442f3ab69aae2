//! Every card's chance against a calculation in integers, which shares no step with the solver's
//! but the sum over the rounds: it builds both binomials from their modes, and convolves them.

use draw_cards::strategy::chances;
use draw_cards::{expected_score, three_decimals};
use itertools::iproduct;
use proptest::{prelude::*, test_runner::RngSeed};

/// What the manual promises of each chance.
const PROMISE: f64 = 1e-14;
/// Sums of chances are whole numbers of 2^-100.
const BITS: u32 = 100;

/// The first k that matters, and P(Bin(turns, percent) = k) from there on, in units of 2^-63.
fn binomial(turns: u128, percent: u128) -> (usize, Vec<u64>) {
    let mode = ((turns + 1) * percent / 100).min(turns);
    let outward = |steps: &mut dyn Iterator<Item = (u128, u128)>| {
        let masses = steps.scan(1u128 << 96, |mass, (times, over)| {
            *mass = *mass * times / over;
            Some(*mass)
        });
        masses.take_while(|&mass| mass >> 28 > 0).collect::<Vec<_>>()
    };
    let below = outward(&mut (1..=mode).rev().map(|k| (k * (100 - percent), (turns - k + 1) * percent)));
    let above = outward(&mut (mode..turns).map(|k| ((turns - k) * percent, (k + 1) * (100 - percent))));
    let masses: Vec<u128> = below.iter().rev().chain(&[1 << 96]).chain(&above).copied().collect();
    let unit = masses.iter().sum::<u128>() >> 32;
    let rounded = |mass: u128| ((mass << 31) + unit / 2) / unit;
    (mode as usize - below.len(), masses.into_iter().map(|mass| rounded(mass) as u64).collect())
}

/// Each card's chance of going to the first player by one end, counted from that end.
fn by_one_end(n: usize, p: u8, q: u8) -> Vec<i128> {
    let turns = (n - n / 2) as u128;
    let (first_p, first) = binomial(turns, p.into());
    let (first_q, second) = binomial(turns, q.into());
    let mut masses = vec![0u128; first.len() + second.len()];
    for (i, &a) in first.iter().enumerate() {
        for (mass, &b) in masses[i..].iter_mut().zip(&second) {
            *mass = mass.wrapping_add(u128::from(a).wrapping_mul(b.into()));
        }
    }

    let p = i128::from(p);
    let q = i128::from(q);
    let mut beyond = masses.iter().sum::<u128>();
    let mut rounds = 0;
    let chance = |card: usize| {
        beyond -= card.checked_sub(first_p + first_q).and_then(|k| masses.get(k)).unwrap_or(&0);
        rounds =
            ((beyond >> (126 - BITS)) as i128 * 10_000 - p * q * rounds) / (100 * (p + q) - p * q).max(1);
        p * rounds / 100
    };
    (0..n).map(chance).collect()
}

fn exact_chances(n: usize, p: u8, q: u8) -> Vec<i128> {
    let bottom = by_one_end(n, 100 - p, 100 - q);
    by_one_end(n, p, q).iter().zip(bottom.iter().rev()).map(|(top, bottom)| top + bottom).collect()
}

fn error(chance: f64, exact: i128) -> f64 {
    let scale = (1u128 << BITS) as f64;
    ((chance * scale) as i128 - exact).abs() as f64 / scale
}

fn assert_within_promise(n: usize, p: u8, q: u8) {
    let errors = chances(n, p, q).zip(exact_chances(n, p, q)).map(|(chance, exact)| error(chance, exact));
    let worst = errors.fold(0.0, f64::max);
    assert!(worst <= PROMISE, "{} {} {}: off by {:e}", n, p, q, worst);
}

#[test]
fn the_calculation_and_the_solver_agree_with_figures_in_113_bits() {
    for (n, p, q, card, chance) in [
        (9304, 58, 37, 4653, 0.400_000_069_433_829_43),
        (21_059, 47, 56, 10_530, 0.456_311_331_678_513_2),
        (255_054, 41, 58, 127_528, 0.584_158_390_058_887_8),
        (275_845, 55, 46, 137_923, 0.544_554_449_777_460_4),
    ] {
        assert!(error(chance, exact_chances(n, p, q)[card - 1]) < 2e-16);
        assert_within_promise(n, p, q);
    }
}

#[test]
fn one_large_card_in_the_middle_is_scored_to_the_last_digit() {
    let cards = (1..255_055).map(|card| if card == 127_528 { std::i32::MAX } else { 0 });
    assert_eq!(three_decimals(expected_score(cards, 41, 58)), "1254470589.909");
}

#[test]
fn extreme_percentages_keep_the_promise() {
    for (n, p, q) in
        iproduct!([1, 2, 61, 2001, 30_000], [0, 1, 2, 50, 98, 99, 100], [0, 1, 2, 50, 98, 99, 100])
    {
        assert_within_promise(n, p, q);
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_largest_decks_keep_the_promise() {
    for (p, q) in [(50, 50), (49, 50), (30, 70), (1, 99), (99, 100), (37, 12), (83, 18)] {
        assert_within_promise(10_000_000 - usize::from(q % 2), p, q);
    }
    for (sum, p, n) in iproduct!(97..=103, (5..96).step_by(15), (1..20).map(|i| 1000 * i * i + i)) {
        assert_within_promise(n, p, sum - p);
    }
}

/// The hard games: the mean of X lies a few deviations from the middle of the deck.
fn near_the_middle() -> impl Strategy<Value = (usize, u8, u8)> {
    (7..=93i32, -6..=6i32, 0.0..12.0f64).prop_map(|(p, excess, deviations)| {
        let q = 100 - p + excess;
        let variance = f64::from(p * (100 - p) + q * (100 - q));
        let turns = deviations.powi(2) * variance / f64::from(excess * excess).max(1.0);
        ((2.0 * turns) as usize % 400_000 + 1, p as u8, q as u8)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(120) })]

    #[test]
    fn every_chance_keeps_the_promise(
        game in prop_oneof![3 => near_the_middle(), 1 => (1..100_000usize, 0..=100u8, 0..=100u8)],
    ) {
        assert_within_promise(game.0, game.1, game.2);
    }
}
