//! A benchmark floor: sums a list with proconio's stock `input!`.

use proconio::input;

fn main() {
    input! { n: usize, terms: [i64; n] }
    println!("{}", terms.iter().sum::<i64>());
}
