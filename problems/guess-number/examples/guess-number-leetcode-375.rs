//! Stands in for LeetCode: calls the submission on one question in the default format.

struct Solution;
include!("../leetcode/375.rs");

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    println!("{}", Solution::get_money_amount(line.trim().parse().unwrap()));
}
