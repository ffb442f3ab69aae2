//! Times two programs in turns, so that a busy machine slows both alike.
//!
//! Takes `PROGRAM INPUT PROGRAM INPUT`, and prints each one's median milliseconds and peak MB.

use judge::process::worker::reap;
use std::fs::File;
use std::io::{Error, Result};
use std::process::{Command, Stdio};
use std::time::Instant;

const MIN_ROUNDS: usize = 3;
const MIN_SECONDS: u64 = 4;

fn measure(program: &str, input: &str) -> Result<[f64; 2]> {
    let (input, start) = (File::open(input)?, Instant::now());
    let id = Command::new(program).stdin(input).stdout(Stdio::null()).spawn()?.id();
    match reap::reap(id as i32) {
        (status, usage) if status.success() => {
            Ok([start.elapsed().as_secs_f64() * 1e3, usage.memory / f64::from(1 << 20)])
        }
        _ => Err(Error::other(format!("{program} failed"))),
    }
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [a, a_input, b, b_input] = &arguments[..] else {
        return Err(Error::other("expected PROGRAM INPUT PROGRAM INPUT"));
    };
    let (mut rounds, start) = (Vec::new(), Instant::now());
    while rounds.len() < MIN_ROUNDS || start.elapsed().as_secs() < MIN_SECONDS {
        rounds.push([measure(a, a_input)?, measure(b, b_input)?]);
    }
    for (program, figure) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        rounds.sort_by(|x, y| x[program][figure].total_cmp(&y[program][figure]));
        println!("{}", rounds[rounds.len() / 2][program][figure]);
    }
    Ok(())
}
