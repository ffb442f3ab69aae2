//! The two computed facts on which PROOF.md rests. They are tested here, as `widest_tree` is private.

#[path = "../tests/exact/mod.rs"]
mod exact;

use super::widest_tree;

const LAST: usize = 30_000;

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_proofs_two_facts_hold() {
    let costs = exact::costs(LAST);
    for n in 2..=LAST {
        let guess = n + 1 - widest_tree(n as u64, costs[n].into()).unwrap() as usize;
        assert!(guess as u32 + costs[guess - 1] <= costs[n], "fact A fails at n = {}", n);
    }
    assert_eq!(costs[LAST], 335_664, "fact B fails");
}
