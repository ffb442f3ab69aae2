//! Stands in for LeetCode: calls the submission on one question in the default format.

struct Solution;
include!("../leetcode/1884.rs");

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let numbers: Vec<i32> = line.split_whitespace().map(|token| token.parse().unwrap()).collect();
    assert_eq!(numbers[1], 2, "eggs");
    println!("{}", Solution::two_egg_drop(numbers[0]));
}
