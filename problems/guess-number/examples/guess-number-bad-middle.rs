//! Verdict: WA. Always guesses the middle, the better one where there are two.

use proconio::input;

fn cost(low: u64, high: u64) -> u64 {
    if low >= high {
        return 0;
    }
    let worst = |guess| guess + cost(low, guess - 1).max(cost(guess + 1, high));
    worst((low + high) / 2).min(worst((low + high + 1) / 2))
}

fn main() {
    input! { n: u64 }
    println!("{}", cost(1, n));
}
