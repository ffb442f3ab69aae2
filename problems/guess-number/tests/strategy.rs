//! Replays the strategy, as a host who trusts none of its figures.

use guess_number::strategy::{play, Node};
use guess_number::{min_cost, MAX_N};
use proptest::{prelude::*, test_runner::RngSeed};

/// What the game costs. Each guess must be one that is still possible, and the last one right.
fn replay(n: u64, secret: u64) -> u128 {
    let mut possible = 1..=n;
    let mut paid = 0;
    let mut found = false;
    for turn in play(n, secret) {
        assert!(!found && possible.contains(&turn.guess), "n = {}, secret = {}", n, secret);
        found = turn.guess == secret;
        paid += if found { 0 } else { u128::from(turn.guess) };
        possible = if secret < turn.guess {
            *possible.start()..=turn.guess - 1
        } else {
            turn.guess + 1..=*possible.end()
        };
        assert_eq!((turn.reply, turn.paid), (secret.cmp(&turn.guess), paid));
    }
    assert!(found, "n = {}, secret = {}", n, secret);
    paid
}

/// The dearest game below `node`, by visiting every node.
fn worst_cost(node: Node) -> u128 {
    let children = node.lower().into_iter().chain(node.higher());
    let worst = children.map(|child| u128::from(node.guess) + worst_cost(child)).max().unwrap_or(0);
    assert_eq!(node.cost, worst, "{:?}", node);
    worst
}

#[test]
fn every_secret_is_found_and_the_dearest_costs_the_answer() {
    for n in 1..=300 {
        assert_eq!((1..=n).map(|secret| replay(n, secret)).max(), Some(min_cost(n)));
    }
}

#[test]
fn every_branch_states_its_worst_cost() {
    for n in (1..=300).chain(vec![5000, 200_000]) {
        assert_eq!(worst_cost(Node::root(n).unwrap()), min_cost(n));
    }
}

/// The marked secret costs the answer, and those `offset` from either end cost no more.
fn marked_path_is_dearest(n: u64, offset: u64) {
    assert_eq!(replay(n, Node::root(n).unwrap().dearest_secret()), min_cost(n));
    assert!(replay(n, 1 + offset).max(replay(n, n - offset)) <= min_cost(n));
}

#[test]
fn the_marked_path_is_dearest_at_a_few_sizes() {
    for n in [1, 12, 200_001, 987_654_321_012, MAX_N] {
        marked_path_is_dearest(n, n / 3);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(200) })]

    #[test]
    #[ignore = "slow; .ci/run runs it"]
    fn the_marked_path_costs_the_answer_and_no_secret_more(
        n in prop_oneof![1 => Just(MAX_N), 9 => (1..=MAX_N, 0..60u32).prop_map(|(n, shift)| (n >> shift).max(1))],
        offset: u64,
        shift in 0..64u32,
    ) {
        marked_path_is_dearest(n, (offset >> shift) % n);
    }
}
