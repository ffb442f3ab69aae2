//! The flags, and how the chances are printed.

use draw_cards::strategy::chances;
use draw_cards::{expected_score, three_decimals};
use judge_io::Io;

const HELP: &str = "\
Usage: draw-cards [--explain] < INPUT

Reads `n p q`, then n cards from the top. Two players draw in turn, from the
top p % and q % of the time, else from the bottom. Prints the first player's
expected sum. n is 1..10^7, p and q 0..100, and a card any 32-bit integer.

  --explain   list each card's chance of going to the first player
  --help      print this text
  --version   print the version";

const BAR: f64 = 30.0;

pub fn answer(io: &Io) {
    if !io.flags(HELP, env!("CARGO_PKG_VERSION")).explain {
        return super::answer(io);
    }
    let (cards, p, q) = super::question(io);
    let cards: Vec<i32> = cards.collect();
    let first = expected_score(cards.iter().copied(), p, q);
    let total: i64 = cards.iter().map(|&card| i64::from(card)).sum();

    io.print(three_decimals(first));
    io.print("card        value  chance of going to the first player");
    io.list(cards.iter().zip(chances(cards.len(), p, q)).enumerate().map(|(i, (card, chance))| {
        let bar = "█".repeat((chance * BAR).round() as usize);
        format!("{:4} {:12}  {:.4} {:·<4$}", i + 1, card, chance, bar, BAR as usize)
    }));
    io.print(format!("first player:  {}", three_decimals(first)));
    io.print(format!("second player: {}", three_decimals(total as f64 - first)));
    io.expect_end("card");
}
