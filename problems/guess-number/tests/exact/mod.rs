//! The recurrence's table in O(n²), which shares nothing with the fast method.
//!
//! On `low..=high`, the cost below a guess never falls as the guess rises, and the cost above never
//! rises. Call the last guess that is no dearer below than above the crossing. The best guess is
//! either the next one, or the cheapest up to the crossing. The crossing never falls as `low` or `high`
//! rises, so a row of the table is needed only from there on.

use std::collections::VecDeque;

/// The costs of `low..=crossing - 1`, `low..=crossing`, and so on up to `low..=high - 1`.
struct Row {
    crossing: usize,
    costs: VecDeque<u32>,
}

/// The costs of `1..=0` up to `1..=n`.
pub fn costs(n: usize) -> Vec<u32> {
    let mut rows: Vec<_> = (0..n).map(|low| Row { crossing: low, costs: [0, 0].into() }).collect();
    // `column[low]` is the cost of `low..=high`.
    let mut answers = vec![0, 0];
    let mut column = vec![0; n + 2];
    for high in 2..=n {
        // The guesses up to the crossing that may yet be the cheapest, with their prices, the cheapest first.
        let mut queue = VecDeque::<(usize, u32)>::new();
        for low in (1..high).rev() {
            let Row { crossing, costs } = &mut rows[low];
            while *crossing + 1 < high && costs[1] <= column[*crossing + 2] {
                costs.pop_front();
                *crossing += 1;
            }
            let price = low as u32 + column[low + 1];
            while queue.back().map(|&(_, other)| other) >= Some(price) {
                queue.pop_back();
            }
            queue.push_back((low, price));
            while queue[0].0 > *crossing {
                queue.pop_front();
            }
            column[low] = queue[0].1.min(*crossing as u32 + 1 + costs[1]);

            // Doubling would waste a third of the memory.
            if costs.len() == costs.capacity() {
                costs.reserve_exact(256);
            }
            costs.push_back(column[low]);
        }
        answers.push(column[1]);
    }
    answers
}
