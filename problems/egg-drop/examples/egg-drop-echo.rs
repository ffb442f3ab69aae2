//! A benchmark floor: the solver's own reading and printing, with nothing between.

use proconio::input;

fn main() {
    judge_io::run("echo", |io| {
        io.each_question(|| {
            input! {
                from io,
                _floors: with io.int("floors", 0..=std::u64::MAX),
                eggs: with io.int("eggs", 1..=std::u64::MAX),
            }
            io.print_int(eggs);
        })
    });
}
