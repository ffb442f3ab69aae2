//! Stands in for LeetCode: it asks the adapter one question of the default format.

include!("../leetcode/887.rs");

struct Solution;

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let mut numbers = line.split_whitespace().map(|token| token.parse().unwrap());
    let floors = numbers.next().unwrap();
    let eggs = numbers.next().unwrap();
    println!("{}", Solution::super_egg_drop(eggs, floors));
}
