//! The definition, in O(n²) time and memory: the score of every run of cards.

use proconio::input;

pub fn score(a: &[f64], p: u8, q: u8) -> f64 {
    let n = a.len();
    let p = f64::from(p) / 100.0;
    let q = f64::from(q) / 100.0;
    let mut f = vec![vec![0.0; n]; n];
    for b in (0..n).rev() {
        for e in b..n {
            f[b][e] = match e - b {
                0 => a[b],
                1 => p * a[b] + (1.0 - p) * a[e],
                _ => {
                    p * q * (a[b] + f[b + 2][e])
                        + p * (1.0 - q) * (a[b] + f[b + 1][e - 1])
                        + (1.0 - p) * q * (a[e] + f[b + 1][e - 1])
                        + (1.0 - p) * (1.0 - q) * (a[e] + f[b][e - 2])
                }
            };
        }
    }
    f[0][n - 1]
}

fn main() {
    input! { n: usize, p: u8, q: u8, cards: [f64; n] }
    println!("{:.3}", score(&cards, p, q));
}
