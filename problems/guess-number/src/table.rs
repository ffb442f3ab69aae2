//! Many questions at once. As `n` grows the best tree only ever widens, and seldom, so each new
//! cost is a choice between two trees: the last one used and the cheapest that is wider.

use super::{least_budget, min_cost, widest_tree};

/// Remembers costs up to [`Table::LIMIT`], in amortised O(1) time and 4 bytes each.
pub struct Table {
    costs: Vec<u32>,
    tree: Tree,
    wider: Tree,
}

/// On `1..=n` its dearest path costs `guesses * n - discount`.
#[derive(Clone, Copy)]
struct Tree {
    width: usize,
    guesses: i64,
    discount: i64,
}

impl Default for Table {
    fn default() -> Self {
        let tree = Tree::wider_than(1);
        Table { costs: vec![0, 0], tree, wider: Tree::wider_than(tree.width) }
    }
}

impl Table {
    /// Up to here every entry is tested against the bisection.
    pub const LIMIT: u64 = 1 << 20;

    /// The same as [`min_cost`].
    #[inline]
    pub fn min_cost(&mut self, n: u64) -> u128 {
        if n > Self::LIMIT {
            return min_cost(n);
        }
        while self.costs.len() <= n as usize {
            self.add_cost();
        }
        self.costs[n as usize].into()
    }

    #[inline]
    fn add_cost(&mut self) {
        let next = self.costs.len();
        while self.wider.width <= next && self.cost(next, self.wider) <= self.cost(next, self.tree) {
            self.tree = self.wider;
            self.wider = Tree::wider_than(self.tree.width);
        }
        self.costs.push(self.cost(next, self.tree));
    }

    /// The cost of `1..=n` when the numbers above the first guess are searched as `tree`.
    #[inline]
    fn cost(&self, n: usize, tree: Tree) -> u32 {
        let guess = n + 1 - tree.width;
        let higher = tree.guesses * n as i64 - tree.discount;
        higher.max(guess as i64 + i64::from(self.costs[guess - 1])) as u32
    }
}

impl Tree {
    /// The cheapest tree wider than `width`. Any `n` that leaves room ranks the trees alike.
    fn wider_than(width: usize) -> Tree {
        let n = 64 * width as u64;
        let widest = |budget| widest_tree(n, budget).unwrap_or(0) as usize;
        let price = least_budget(n, |budget| widest(budget) > width);
        let width = widest(price);
        let guesses = i64::from(width.next_power_of_two().trailing_zeros());
        Tree { width, guesses, discount: guesses * n as i64 - price as i64 }
    }
}
