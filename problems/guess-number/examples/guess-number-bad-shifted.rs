//! Verdict: WA. Prices the numbers above a guess as if only one guess among them cost extra.

use proconio::input;

fn main() {
    input! { n: usize }
    let mut cost = vec![0; n + 1];
    for size in 2..=n {
        let higher = |guess| cost[size - guess] + if size - guess < 2 { 0 } else { guess };
        let worst = |guess: usize| guess + higher(guess).max(cost[guess - 1]);
        cost[size] = (1..=size).map(worst).min().unwrap_or(0);
    }
    println!("{}", cost[n]);
}
