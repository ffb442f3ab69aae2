//! The judges' own formats. Each file is also the program of that judge's submission.

mod codejam;
mod kattis;
mod poj;
mod timus;
mod uva;

/// Answers a whole input in one format.
pub type Format = fn(&judge_io::Io);

/// The judge of the default format.
pub const DEFAULT: &str = "nowcoder";

/// Every other judge that `--judge` takes.
pub const OTHERS: [(&str, Format); 5] = [
    ("timus", timus::answer),
    ("uva", uva::answer),
    ("poj", poj::answer),
    ("kattis", kattis::answer),
    ("codejam", codejam::answer),
];
