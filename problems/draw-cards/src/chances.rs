//! A card's chance of going to the first player: off the top, plus off the bottom.
//!
//! `p` and `q` are percentages, and X is the number of cards that leave by one end in all.

/// Chances are whole numbers of 2^-62, so sums are exact.
pub const ONE: f64 = (1u64 << 62) as f64;
/// A ripple shrinks by 1 % a card or more, or never. After this many cards it has settled.
const SETTLED: usize = 4096;
/// How many cards that share one chance are summed before they are multiplied by it.
const RUN: usize = 1024;
/// How many standard deviations from its mean X is followed. Nothing that far out matters, but
/// `climb` needs the distance to forget the guess that it starts from.
const DEVIATIONS: f64 = 16.0;

/// The chances of a deck of `n` cards.
pub struct Chances {
    n: usize,
    top: End,
    bottom: End,
}

impl Chances {
    /// O(√n) time and memory.
    pub fn new(n: usize, p: usize, q: usize) -> Self {
        Chances { n, top: End::new(n - n / 2, p, q), bottom: End::new(n - n / 2, 100 - p, 100 - q) }
    }

    /// The sum of each card times its chance.
    pub fn score(&self, mut cards: impl Iterator<Item = i32>) -> f64 {
        let mut total = 0;
        let mut i = 0;
        while i < self.n {
            // Most of the deck is long runs that share one chance.
            let settled = i + RUN < self.n && self.places(i) == self.places(i + RUN);
            let run = if settled && self.get(i) == self.get(i + 1) { RUN } else { 1 };
            let sum: i64 = cards.by_ref().take(run).map(i64::from).sum();
            total += i128::from(sum) * self.get(i);
            i += run;
        }
        total as f64 / ONE
    }

    /// The chance of card `i`, counted from 0 at the top, where [`ONE`] is certainty.
    pub fn get(&self, i: usize) -> i128 {
        let (top, bottom) = self.places(i);
        (self.top.chances[top] + self.bottom.chances[bottom]).into()
    }

    fn places(&self, i: usize) -> (usize, usize) {
        (self.top.place(i), self.bottom.place(self.n - 1 - i))
    }
}

/// The chances of leaving by one end: the first `SETTLED` cards', then those around the mean of X,
/// and then a 0 for all the rest. The `skipped` cards between the first two repeat in pairs.
struct End {
    chances: Vec<i64>,
    skipped: usize,
}

impl End {
    /// Card i's chance is p/(p+q) · (P(X > i) + ripple). Each ripple is the one before, plus
    /// P(X = i), times `-decay`.
    fn new(turns: usize, p: usize, q: usize) -> Self {
        let share = p as f64 / (p + q).max(1) as f64;
        let decay = (p * q) as f64 / (100 * (p + q) - p * q).max(1) as f64;
        let (least, masses) = distribution(turns, p, q);
        let skipped = least.saturating_sub(SETTLED) / 2 * 2;
        let total: i64 = masses.iter().sum();
        let mut beyond = total;
        let mut ripple = -1.0;
        let chances = (skipped..least + masses.len() + SETTLED).map(|i| {
            let mass = i.checked_sub(least).and_then(|k| masses.get(k)).copied().unwrap_or(0);
            beyond -= mass;
            ripple = -decay * (ripple + mass as f64 / total as f64);
            (share * (beyond as f64 / total as f64 + ripple) * ONE) as i64
        });
        End { chances: chances.chain(Some(0)).collect(), skipped }
    }

    /// Where card `i`, counted from this end, stands in `chances`.
    fn place(&self, i: usize) -> usize {
        if i < SETTLED + self.skipped {
            // A skipped card has the chance of the last settled one that is as odd or even.
            return i.min(SETTLED - 2 + i % 2);
        }
        (i - self.skipped).min(self.chances.len() - 1)
    }
}

/// The least X that matters, and P(X = k) from there up, in whole numbers that sum to about [`ONE`].
fn distribution(turns: usize, p: usize, q: usize) -> (usize, Vec<i64>) {
    let mean = turns * (p + q) / 100;
    let variance = turns as f64 * (p * (100 - p) + q * (100 - q)) as f64 / 10_000.0;
    // The 30 is for a small variance, whose tails are long for their deviation.
    let spread = (DEVIATIONS * variance.sqrt()) as usize + 30;
    // A player who always takes this end raises the least, and one who never does lowers the most.
    let least = mean.saturating_sub(spread).max(turns * (p / 100 + q / 100));
    let most = (mean + spread).min(turns * (p.min(1) + q.min(1)));

    // Above `turns`, climb the other end's count, 2·turns − X. The halves share X = turns.
    let lower = climb(turns, p, q, least, most);
    let upper = climb(turns, 100 - p, 100 - q, 2 * turns - most, 2 * turns - least);
    let masses = lower.iter().chain(upper.iter().rev().skip(if lower.is_empty() { 0 } else { 1 }));
    let total: f64 = masses.clone().sum();
    (least, masses.map(|mass| (mass / total * ONE).round() as i64).collect())
}

/// P(X = k) from `least` to `most` or `turns`, whichever is lower, scaled to end in 1. That far no
/// term of the recurrence is negative, so errors die out.
fn climb(turns: usize, p: usize, q: usize, least: usize, most: usize) -> Vec<f64> {
    // The chances, in ten-thousandths, that a round takes no card, two cards or one by this end.
    let none = ((100 - p) * (100 - q)) as f64;
    let two = (p * q) as f64;
    let one = 10_000.0 - none - two;
    let mut masses = Vec::new();
    let (mut previous, mut current) = (0.0, 1.0);
    for k in least..=most.min(turns) {
        masses.push(current);
        let sum = one * (turns - k) as f64 * current + two * (2 * turns - k + 1) as f64 * previous;
        previous = current;
        current = sum / (none * (k + 1) as f64);
    }
    masses.iter().map(|mass| mass / previous).collect()
}
