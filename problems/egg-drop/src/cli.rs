//! The flags, and how the strategy is printed.

use super::judges::FORMATS;
use egg_drop::strategy::{play, schedule, Throw};
use judge_io::local::fold;
use judge_io::Io;

const HELP: &str = "\
Usage: egg-drop [--explain] [--secret F] < INPUT
       egg-drop --judge NAME < INPUT

For each `floors eggs` in the input, prints the fewest drops that always find
the lowest floor that breaks an egg. Both go up to 2^64 - 1.

  --explain      list the first egg's drops, and what a break at each leaves
  --secret F     play one game: F is the lowest floor that breaks an egg,
                 and floors + 1 means that none does
  --judge NAME   use the format of nowcoder (the default), timus, uva, poj,
                 kattis or codejam
  --help         print this text
  --version      print the version";

pub fn answer(io: &Io) {
    let flags = io.flags(HELP, env!("CARGO_PKG_VERSION"));
    if !flags.explain && flags.secret.is_none() {
        return judge(io, flags.judge.as_deref().unwrap_or("nowcoder"));
    }
    if flags.judge.is_some() {
        io.fail("--judge cannot be used with --explain or --secret".to_string());
    }
    io.each_question(|| {
        let (floors, eggs) = super::question(io);
        io.check_secret(flags.secret, i128::from(floors) + 1);
        io.print(egg_drop::min_drops(floors, eggs));
        if flags.explain && floors == 0 {
            io.print("there is no floor to drop from");
        } else if flags.explain {
            io.list(schedule(floors, eggs).map(plan));
        }
        if let Some(secret) = flags.secret {
            game(io, floors, eggs, secret as u128);
        }
    });
}

fn judge(io: &Io, name: &str) {
    match FORMATS.iter().find(|format| format.0 == name) {
        Some((_, answer)) => answer(io),
        None => {
            let names: Vec<_> = FORMATS.iter().map(|format| format.0).collect();
            io.fail(format!("unknown judge {:?}; choose from {}", name, names.join(", ")))
        }
    }
}

fn plan(Throw { safe, floor, spare_eggs, spare_drops, .. }: Throw) -> String {
    let head = format!("drop from {}: if it breaks,", floor);
    let count = |count, noun| format!("{} {}{}", count, noun, if count == 1 { "" } else { "s" });
    if safe + 1 == floor {
        return format!("{} no floor is left to search", head);
    }
    let search = format!("search {}..{}", safe + 1, floor - 1);
    let means = format!("with {} and {}", count(spare_eggs, "egg"), count(spare_drops, "drop"));
    fold(&[&head, &search, &means], "  ")
}

fn game(io: &Io, floors: u64, eggs: u64, secret: u128) {
    let (mut lowest, mut count) = (u128::from(floors) + 1, 0);
    let whole = io.list(play(floors, eggs, secret).map(|Throw { floor, breaks, .. }| {
        count += 1;
        if breaks {
            lowest = floor.into();
        }
        format!("drop from {}: {}", floor, if breaks { "breaks" } else { "survives" })
    }));
    if whole {
        io.print(format!("lowest breaking floor: {}, after {} drops", lowest, count));
    }
}
