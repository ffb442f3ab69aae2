//! The command line, which a judge never uses.

mod listing;

use draw_cards::MAX_CARDS;
use itertools::Itertools;
use judge_io::local::Flag;
use judge_io::Io;
use proconio::input;

const HELP: &str = "\
Usage: draw-cards [--explain] < INPUT

Reads `n p q`, then n cards from the top. Two players draw in turn, from the
top p % and q % of the time, else from the bottom. Prints the first player's
expected sum. n is 1..10^7, p and q 0..100, and a card any 32-bit integer.

  --explain   list each card's chance of going to the first player
  --help      print this text
  --version   print the version";

/// Answers the input if the flags ask for more than the score. Returns whether they did.
pub fn answer_as_flags_ask(io: &Io) -> bool {
    if !io.read_flags(&[Flag::Explain], HELP, env!("CARGO_PKG_VERSION")).explain {
        return false;
    }
    input! {
        from io.source(),
        n: with io.ranged("n", 1..=MAX_CARDS),
        p: with io.ranged("p", 0..=100),
        q: with io.ranged("q", 0..=100),
        cards: with io.stream("card", n, std::i32::MIN..=std::i32::MAX),
    }
    listing::show(io, &cards.collect_vec(), p, q);
    io.expect_end("card");
    true
}
