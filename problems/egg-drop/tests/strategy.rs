//! Replays the strategy, as a host who trusts none of its figures.

use egg_drop::strategy::{play, schedule};
use egg_drop::{min_drops, MAX};
use proptest::{prelude::*, test_runner::RngSeed};

/// The drops that the game takes. It must leave only `secret` possible, and never lack an egg.
fn replay(floors: u64, mut eggs: u64, secret: u128) -> u64 {
    let mut safe = 0;
    let mut broken = u128::from(floors) + 1;
    let mut drops = 0;
    let answer = min_drops(floors, eggs);
    for throw in play(floors, eggs, secret) {
        let floor = u128::from(throw.floor);
        drops += 1;
        assert!(safe < floor && floor < broken && eggs > 0 && drops <= answer, "{:?}", throw);
        assert_eq!(
            (throw.safe.into(), throw.spare_eggs, throw.spare_drops),
            (safe, eggs - 1, answer - drops)
        );
        assert_eq!(throw.breaks, floor >= secret);
        if throw.breaks {
            broken = floor;
            eggs -= 1;
        } else {
            safe = floor;
        }
    }
    assert_eq!((safe + 1, broken), (secret, secret));
    drops
}

#[test]
fn the_classic_schedule_closes_in_on_floor_100() {
    let floors: Vec<_> = schedule(100, 2).map(|throw| throw.floor).collect();
    assert_eq!(floors, [14, 27, 39, 50, 60, 69, 77, 84, 90, 95, 99, 100]);
    assert!(schedule(100, 2).all(|throw| !throw.breaks));
}

#[test]
fn every_secret_is_found_and_the_dearest_takes_the_answer() {
    for (floors, eggs) in itertools::iproduct!(0..=200, 1..=6) {
        let games = (1..=floors + 1).map(|secret| replay(floors, eggs, secret.into()));
        assert_eq!(games.max(), Some(min_drops(floors, eggs)));
    }
}

#[test]
fn the_tallest_building_has_a_game_that_takes_the_answer() {
    // The lowest branch is always full. With fewer than 3 eggs a game takes billions of drops.
    for eggs in (3..=65).chain(Some(MAX)) {
        let first = schedule(MAX, eggs).next().unwrap();
        assert_eq!(replay(MAX, eggs, first.floor.into()), min_drops(MAX, eggs));
        assert!(replay(MAX, eggs, 1 << 64) <= min_drops(MAX, eggs));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(500) })]

    #[test]
    fn no_secret_takes_more_than_the_answer(floors in prop_oneof![Just(MAX), any::<u64>()], eggs in 4..=70u64, secret: u128) {
        prop_assert!(replay(floors, eggs, 1 + secret % (u128::from(floors) + 1)) <= min_drops(floors, eggs));
    }
}
