//! A card's chance of going to the first player: off the top, plus off the bottom.

/// Chances are whole numbers of 2^-62, so sums are exact.
pub const ONE: f64 = (1u64 << 62) as f64;
/// A ripple shrinks by 1 % a card or more, or never. By here it has settled.
const SETTLED: usize = 4096;
const RUN: usize = 1024;

pub struct Chances {
    n: usize,
    top: End,
    bottom: End,
}

impl Chances {
    pub fn new(n: usize, p: usize, q: usize) -> Self {
        Chances { n, top: End::new(n - n / 2, p, q), bottom: End::new(n - n / 2, 100 - p, 100 - q) }
    }

    pub fn score(&self, mut cards: impl Iterator<Item = i32>) -> f64 {
        let (mut i, mut total) = (0, 0);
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

    pub fn get(&self, i: usize) -> i128 {
        let (top, bottom) = self.places(i);
        (self.top.chances[top] + self.bottom.chances[bottom]).into()
    }

    fn places(&self, i: usize) -> (usize, usize) {
        (self.top.place(i), self.bottom.place(self.n - 1 - i))
    }
}

/// One end's chances, less `skipped` settled ones that repeat in pairs.
struct End {
    chances: Vec<i64>,
    skipped: usize,
}

impl End {
    /// If X cards leave by this end, card i's chance is p/(p+q) · (P(X > i) + ripple).
    fn new(turns: usize, p: usize, q: usize) -> Self {
        let share = p as f64 / (p + q).max(1) as f64;
        let decay = (p * q) as f64 / (100 * (p + q) - p * q).max(1) as f64;
        let (least, masses) = distribution(turns, p, q);
        let skipped = least.saturating_sub(SETTLED) / 2 * 2;
        let (mut beyond, mut ripple) = (1.0, -1.0);
        let chances = (skipped..least + masses.len() + SETTLED).map(|i| {
            let mass = masses.get(i.wrapping_sub(least)).unwrap_or(&0.0);
            beyond -= mass;
            ripple = -decay * (ripple + mass);
            (share * (beyond + ripple) * ONE) as i64
        });
        End { chances: chances.chain(Some(0)).collect(), skipped }
    }

    fn place(&self, i: usize) -> usize {
        let early = i.min(SETTLED - 2 + i % 2);
        i.saturating_sub(self.skipped).max(early).min(self.chances.len() - 1)
    }
}

/// P(X = k) from k = `least` up, within 10σ + 30 of the mean.
fn distribution(turns: usize, p: usize, q: usize) -> (usize, Vec<f64>) {
    let mean = turns * (p + q) / 100;
    let spread = (turns as f64 * (p * (100 - p) + q * (100 - q)) as f64).sqrt() as usize / 10 + 30;
    let least = mean.saturating_sub(spread).max(turns * (p / 100 + q / 100));
    let most = (mean + spread).min(turns * (p.min(1) + q.min(1)));
    let mut masses = climb(turns, p, q, least, most);
    let mirrored = climb(turns, 100 - p, 100 - q, 2 * turns - most, 2 * turns - least);
    masses.extend(mirrored.iter().rev().skip(masses.len().min(1)));
    let total: f64 = masses.iter().sum();
    (least, masses.iter().map(|mass| mass / total).collect())
}

/// Those up to k = `turns`, scaled to end in 1. That far no term is negative, so errors die out.
fn climb(turns: usize, p: usize, q: usize, least: usize, most: usize) -> Vec<f64> {
    let (neither, both) = (((100 - p) * (100 - q)) as f64, (p * q) as f64);
    let one = 10_000.0 - neither - both;
    let (mut masses, mut before, mut mass) = (Vec::new(), 0.0, 1.0);
    for k in least..=most.min(turns) {
        masses.push(mass);
        let next = one * (turns - k) as f64 * mass + both * (2 * turns - k + 1) as f64 * before;
        before = mass;
        mass = next / (neither * (k + 1) as f64);
    }
    masses.iter().map(|mass| mass / before).collect()
}
