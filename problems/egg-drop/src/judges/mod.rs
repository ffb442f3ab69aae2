//! The judges' own formats. Each file is also the program of that judge's submission.

mod codejam;
mod kattis;
mod poj;
mod timus;
mod uva;

use judge_io::Io;

type Format = fn(&Io);

pub const FORMATS: [(&str, Format); 6] = [
    ("nowcoder", super::answer),
    ("timus", timus::answer),
    ("uva", uva::answer),
    ("poj", poj::answer),
    ("kattis", kattis::answer),
    ("codejam", codejam::answer),
];
