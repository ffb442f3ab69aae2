//! The strategy behind [`min_cost`], as data.

use super::{min_cost, widest_tree};
use std::cmp::Ordering;
use std::iter::successors;

/// A node of the decision tree: the secret is known to lie in `low..=high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    /// The lowest number still possible.
    pub low: u64,
    /// The highest.
    pub high: u64,
    /// What to guess here.
    pub guess: u64,
    /// The most that is paid from here on.
    pub cost: u128,
}

/// One guess of a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// The number guessed.
    pub guess: u64,
    /// How the secret compares with the guess.
    pub reply: Ordering,
    /// The total so far, this guess included.
    pub paid: u128,
}

impl Node {
    /// The tree for `1..=n`, unless that is empty. Panics above [`MAX_N`](super::MAX_N).
    pub fn root(n: u64) -> Option<Node> {
        if n == 0 {
            return None;
        }
        // The budget is this range's own cost: money left over from above would be wasted here.
        let cost = min_cost(n);
        let guess = n + 1 - widest_tree(n, cost as i128).unwrap_or(1);
        Some(Node { low: 1, high: n, guess, cost })
    }

    /// The complete tree on `low..=high`, its last level filled from the left.
    fn complete(low: u64, high: u64) -> Option<Node> {
        if low > high {
            return None;
        }
        if low == high {
            return Some(Node { low, high, guess: low, cost: 0 });
        }
        let width = high - low + 2;
        let perfect = (width + 1).next_power_of_two() / 2;
        let guess = high + 1 - (width - perfect).max(perfect / 2);
        let node = Node { low, high, guess, cost: 0 };
        // In a perfect tree the two sides have one shape, so the higher is the dearer.
        let lower = if width == perfect { None } else { node.lower() };
        Some(Node { cost: u128::from(guess) + cost(lower).max(cost(node.higher())), ..node })
    }

    /// What is left after the reply "lower".
    pub fn lower(self) -> Option<Node> {
        match self.low {
            1 => Node::root(self.guess - 1),
            low => Node::complete(low, self.guess - 1),
        }
    }

    /// What is left after the reply "higher".
    pub fn higher(self) -> Option<Node> {
        Node::complete(self.guess + 1, self.high)
    }

    /// A secret that costs all of `self.cost`.
    pub fn dearest_secret(self) -> u64 {
        let as_dear = |child: &Node| u128::from(self.guess) + child.cost == self.cost;
        let child = self.higher().filter(as_dear).or_else(|| self.lower());
        child.map_or(self.guess, Node::dearest_secret)
    }
}

fn cost(node: Option<Node>) -> u128 {
    node.map_or(0, |node| node.cost)
}

/// The game on `1..=n` against `secret`. It ends with the right guess if `secret` is in range.
///
/// ```
/// let guesses: Vec<_> = guess_number::strategy::play(10, 8).map(|turn| turn.guess).collect();
/// assert_eq!(guesses, [7, 9, 8]);
/// ```
pub fn play(n: u64, secret: u64) -> impl Iterator<Item = Turn> {
    let nodes = successors(Node::root(n), move |node| match secret.cmp(&node.guess) {
        Ordering::Less => node.lower(),
        Ordering::Equal => None,
        Ordering::Greater => node.higher(),
    });
    nodes.scan(0, move |paid, Node { guess, .. }| {
        *paid += if guess == secret { 0 } else { u128::from(guess) };
        Some(Turn { guess, reply: secret.cmp(&guess), paid: *paid })
    })
}
