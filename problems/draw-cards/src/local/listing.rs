//! How the chances are printed.

use draw_cards::{expected_score, strategy::chances, three_decimals};
use itertools::izip;

/// The width of the bar for a chance of 1.
const BAR: usize = 30;

/// Prints the answer, each card's chance, and both players' scores.
pub fn show(io: &judge_io::Io, cards: &[i32], p: u8, q: u8) {
    let first = expected_score(cards.iter().copied(), p, q);
    let total: i64 = cards.iter().map(|&card| i64::from(card)).sum();

    io.print(three_decimals(first));
    io.print("card        value  chance of going to the first player");
    io.list(izip!(1.., cards, chances(cards.len(), p, q)).map(|(number, card, chance)| {
        let bar = "█".repeat((chance * BAR as f64).round() as usize);
        format!("{:4} {:12}  {:.4} {:·<width$}", number, card, chance, bar, width = BAR)
    }));
    io.print(format!("first player:  {}", three_decimals(first)));
    io.print(format!("second player: {}", three_decimals(total as f64 - first)));
}
