//! Verdict: WA. Halves the building as if eggs never ran out.

use proconio::input;

fn main() {
    input! { floors: u64, _eggs: u64 }
    println!("{}", 64 - floors.leading_zeros());
}
