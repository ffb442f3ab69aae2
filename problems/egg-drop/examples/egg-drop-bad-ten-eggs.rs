//! Verdict: WA. Takes ten eggs to be as good as more. They first fall short at 2,047 floors.

use proconio::input;

fn main() {
    input! { floors: u64, eggs: usize }
    let eggs = eggs.min(10);
    let mut reach = vec![0; eggs + 1];
    let mut drops = 0;
    while reach[eggs] < floors {
        for e in (1..=eggs).rev() {
            reach[e] += reach[e - 1] + 1;
        }
        drops += 1;
    }
    println!("{}", drops);
}
