//! Times two programs in turns, as `scripts/docs/benchmark.md` describes.
//!
//! Takes `PROGRAM INPUT PROGRAM INPUT`. Prints each one's milliseconds, their ratio, its spread in per cent,
//! and each one's peak MB.

use itertools::Itertools;
use judge::process::wire::MB;
use judge::process::worker::reap;
use std::fs::File;
use std::io::{Error, Result};
use std::process::{Command, Stdio};
use std::time::Instant;

const MIN_ROUNDS: usize = 6;
const MIN_SECONDS: u64 = 6;
/// A pair that has taken this long may do with fewer rounds.
const LONG_SECONDS: u64 = 60;
/// The rounds are cut into so many parts, to see whether each gives the same ratio.
const PARTS: usize = 3;

struct Run {
    milliseconds: f64,
    megabytes: f64,
}

fn measure(program: &str, input: &str) -> Result<Run> {
    let input = File::open(input)?;
    let start = Instant::now();
    let id = Command::new(program).stdin(input).stdout(Stdio::null()).spawn()?.id();
    match reap::reap(id as i32) {
        (status, usage) if status.success() => {
            Ok(Run { milliseconds: start.elapsed().as_secs_f64() * 1e3, megabytes: usage.memory / MB })
        }
        _ => Err(Error::other(format!("{program} failed"))),
    }
}

fn median(figures: impl Iterator<Item = f64>) -> f64 {
    let sorted = figures.sorted_by(f64::total_cmp).collect_vec();
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

/// The two runs of a round follow each other, so a slow spell of the machine cancels out of their ratio.
fn ratio(rounds: &[[Run; 2]]) -> f64 {
    median(rounds.iter().map(|[a, b]| a.milliseconds / b.milliseconds))
}

fn are_enough(rounds: usize, seconds: u64) -> bool {
    let fills_parts = rounds.is_multiple_of(PARTS);
    fills_parts && (rounds >= MIN_ROUNDS && seconds >= MIN_SECONDS || seconds >= LONG_SECONDS)
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [a, a_input, b, b_input] = &arguments[..] else {
        return Err(Error::other("expected PROGRAM INPUT PROGRAM INPUT"));
    };
    let mut rounds = Vec::new();
    let start = Instant::now();
    while !are_enough(rounds.len(), start.elapsed().as_secs()) {
        rounds.push([measure(a, a_input)?, measure(b, b_input)?]);
    }
    let [a_time, b_time] = [0, 1].map(|side| median(rounds.iter().map(|round| round[side].milliseconds)));
    let [a_peak, b_peak] = [0, 1].map(|side| median(rounds.iter().map(|round| round[side].megabytes)));
    let parts = rounds.chunks(rounds.len() / PARTS).map(ratio);
    let (lowest, highest) = parts.minmax().into_option().unwrap_or_default();
    let spread = 100.0 * (highest - lowest) / ratio(&rounds);
    println!("{a_time} {b_time} {} {spread} {a_peak} {b_peak}", ratio(&rounds));
    Ok(())
}
