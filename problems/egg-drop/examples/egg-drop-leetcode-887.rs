//! Stands in for LeetCode: calls the submission on one question in the default format.

struct Solution;
include!("../leetcode/887.rs");

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let numbers: Vec<i32> = line.split_whitespace().map(|token| token.parse().unwrap()).collect();
    println!("{}", Solution::super_egg_drop(numbers[1], numbers[0]));
}
