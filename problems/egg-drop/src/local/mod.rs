//! The command line, which a judge never uses.

// Each of its files is a submission's program too, so they stand beside `main.rs`.
#[path = "../judges/mod.rs"]
mod judges;
mod listing;

use self::judges::{DEFAULT, OTHERS};
use egg_drop::MAX;
use itertools::Itertools;
use judge_io::local::{Flag, Flags};
use judge_io::Io;
use proconio::input;

const HELP: &str = "\
Usage: egg-drop [--explain] [--secret F] < INPUT
       egg-drop --judge NAME < INPUT

For each `floors eggs` in the input, prints the fewest drops that always find
the lowest floor that breaks an egg. Both go up to 2^64 - 1.

  --explain      list the first egg's drops, and what a break at each leaves
  --secret F     play one game: F is the lowest floor that breaks an egg,
                 and floors + 1 means that none does
  --help         print this text
  --version      print the version
  --judge NAME   use the format of";

/// Answers the input if the flags ask for a strategy, or for another judge's format. Returns whether they did.
pub fn answer_as_flags_ask(io: &Io) -> bool {
    let others = OTHERS.iter().map(|(name, _)| name).join(", ");
    let help = format!("{} {} (the default), or one of\n{:17}{}", HELP, DEFAULT, "", others);
    let flags = io.read_flags(&[Flag::Explain, Flag::Secret, Flag::Judge], &help, env!("CARGO_PKG_VERSION"));
    match flags.judge.as_deref() {
        Some(_) if flags.show_strategy() => {
            io.fail("--judge cannot be used with --explain or --secret".to_string())
        }
        None if flags.show_strategy() => show_strategies(io, &flags),
        None | Some(DEFAULT) => return false,
        Some(judge) => match OTHERS.iter().find(|(name, _)| *name == judge) {
            Some((_, answer)) => answer(io),
            None => io.fail(format!("unknown judge {:?}; choose from {}, {}", judge, DEFAULT, others)),
        },
    }
    true
}

fn show_strategies(io: &Io, flags: &Flags) {
    io.each_question(|| {
        input! {
            from io.source(),
            floors: with io.ranged("floors", 0..=MAX),
            eggs: with io.ranged("eggs", 1..=MAX),
        }
        listing::show(io, flags, floors, eggs);
    });
}
