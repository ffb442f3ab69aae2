//! A benchmark floor: the solvers' own reading and printing, with nothing between. It prints the
//! last value of each question, and the variable `VALUES` says how many a question has.

use proconio::read_value;

fn main() {
    judge_io::run("echo", |io| {
        let values = std::env::var("VALUES").ok().and_then(|text| text.parse::<usize>().ok());
        let values = values.unwrap_or_else(|| io.fail("VALUES must be a count".to_string()));
        io.each_question(|| {
            let (mut source, mut last) = (io.source(), 0);
            for _ in 0..values {
                last = read_value!(from &mut source, with io.ranged("value", 0..=u64::MAX));
            }
            io.print_int(last);
        })
    });
}
