//! How the strategy is printed.

use egg_drop::strategy::{play, schedule, Throw};
use judge_io::local::{fold, Flags};
use judge_io::Io;

/// Prints the answer, and then what the flags ask for.
pub fn show(io: &Io, flags: &Flags, floors: u64, eggs: u64) {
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
    let mut lowest = u128::from(floors) + 1;
    let mut count = 0;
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
