//! How the strategy is printed.

use guess_number::strategy::{play, Node, Turn};
use itertools::{chain, Itertools, Position};
use judge_io::local::{fold, Flags};
use judge_io::Io;
use std::cmp::Ordering;

/// A tree has a line for each number, so up to here all of it fits a listing.
const WHOLE_TREE: u64 = 200;
const TOP_LEVELS: u64 = 4;

/// Prints the answer for `n`, and then what the flags ask for.
pub fn show(io: &Io, flags: &Flags, n: u64) {
    io.check_secret(flags.secret, n.into());
    io.print(guess_number::min_cost(n));
    if flags.explain {
        explain(io, n);
    }
    if let Some(secret) = flags.secret {
        io.list(play(n, secret as u64).map(turn));
    }
}

fn turn(Turn { guess, reply, paid }: Turn) -> String {
    let reply = match reply {
        Ordering::Less => "lower",
        Ordering::Equal => "correct",
        Ordering::Greater => "higher",
    };
    format!("guess {}: {}, paid {}", guess, reply, paid)
}

fn explain(io: &Io, n: u64) {
    let Some(root) = Node::root(n) else { return io.print("there is nothing to guess") };
    let secret = root.dearest_secret();
    let levels = if n <= WHOLE_TREE { n } else { TOP_LEVELS };
    io.list(draw(root, levels, secret, "", ""));
    if levels < n {
        io.print(format!("... only the top {} levels are drawn", levels));
    }
    io.print(format!("* marks the dearest path: the secret is {}", secret));
}

/// The entries of `node` and those below it. Its own line opens with `branch`, the rest `indent`.
fn draw(node: Node, levels: u64, secret: u64, branch: &str, indent: &str) -> Vec<String> {
    let Node { low, high, guess, cost } = node;
    let mark = if (low..=high).contains(&secret) { "* " } else { "" };
    if low == high {
        return vec![format!("{}{}{}", branch, mark, low)];
    }
    let range = format!("{}{}{}..{}:", branch, mark, low, high);
    let choice = format!("guess {}, worst cost {}", guess, cost);
    let hanging = indent.to_string() + if levels > 1 { "│ " } else { "  " };
    let mut entries = vec![fold(&[&range, &choice], &hanging)];
    if levels > 1 {
        for (position, child) in chain(node.lower(), node.higher()).with_position() {
            let (fork, trunk) = match position {
                Position::First | Position::Middle => ("├─ ", "│  "),
                Position::Last | Position::Only => ("└─ ", "   "),
            };
            entries.extend(draw(
                child,
                levels - 1,
                secret,
                &[indent, fork].concat(),
                &[indent, trunk].concat(),
            ));
        }
    }
    entries
}
