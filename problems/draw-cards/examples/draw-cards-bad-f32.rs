//! Verdict: WA. A right method in single precision, which has too few digits.

use proconio::input;

fn main() {
    input! { n: usize, p: f32, q: f32, cards: [f32; n] }
    let mut score = vec![0.0; n + 1];
    for size in 1..=n {
        let (chance, counts) = if (n - size) % 2 == 0 { (p / 100.0, 1.0) } else { (q / 100.0, 0.0) };
        for top in 0..=n - size {
            score[top] = chance * (counts * cards[top] + score[top + 1])
                + (1.0 - chance) * (counts * cards[top + size - 1] + score[top]);
        }
    }
    println!("{:.3}", score[0]);
}
