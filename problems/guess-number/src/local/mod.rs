//! The command line, which a judge never uses.

mod listing;

use guess_number::MAX_N;
use judge_io::local::Flag;
use judge_io::Io;
use proconio::input;

const HELP: &str = "\
Usage: guess-number [--explain] [--secret S] < INPUT

For each n (0..10^18) in the input, prints the least money that finds any
secret in 1..n, when a wrong guess x costs x and says higher or lower.

  --explain    draw the decision tree, with the dearest path marked
  --secret S   play one game against the secret S (1..n)
  --help       print this text
  --version    print the version";

/// Answers the input if the flags ask for a strategy. Returns whether they did.
pub fn answer_as_flags_ask(io: &Io) -> bool {
    let flags = io.read_flags(&[Flag::Explain, Flag::Secret], HELP, env!("CARGO_PKG_VERSION"));
    if !flags.show_strategy() {
        return false;
    }
    io.each_question(|| {
        input! { from io.source(), n: with io.ranged("n", 0..=MAX_N) }
        listing::show(io, &flags, n);
    });
    true
}
