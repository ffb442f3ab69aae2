//! The lines that tell of one case.

use crate::excerpt::labelled;
use crate::judge::{Judgement, Verdict};
use crate::wire::MB;
use std::fs::File;
use std::io::{IsTerminal, Read, stdout};
use std::path::Path;

/// An input is shown if it has at most this many lines and bytes.
const SHORT: (usize, usize) = (8, 400);
/// How far into an input carriage returns are looked for.
const SEARCHED: u64 = 1 << 20;

/// The verdict's line, and for a failure what is needed to start debugging, within a screen.
/// `input` is left out when the caller has shown the input and the output already.
pub fn describe(name: &str, judgement: &Judgement, input: Option<&Path>) -> String {
    let Judgement { verdict, cause, solution, compared } = judgement;
    let (seconds, megabytes) = (solution.ending.seconds, solution.ending.memory / MB);
    let mut report = format!("{} {name:48} {seconds:7.3} s {megabytes:7.1} MB\n", paint(*verdict));
    if *verdict == Verdict::AC {
        return report;
    }
    let output =
        if *compared || input.is_none() { String::new() } else { labelled("stdout", &solution.output, 1, 2) };
    let errors = labelled("stderr", &solution.errors, 3, 3);
    let input = input.map(beginning).unwrap_or_default();
    let (oddity, mut input) = (oddity(&input), short_input(&input));

    // The input gives way, as it can be read in its file.
    let lines = |parts: &[&String]| parts.iter().map(|part| part.lines().count()).sum::<usize>();
    if lines(&[cause, &oddity, &input, &output, &errors]) > 21 {
        input.clear();
    }
    for part in [cause, &oddity, &input, &output, &errors] {
        report.extend(part.lines().map(|line| format!("    {line}\n")));
    }
    report
}

fn beginning(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(SEARCHED).read_to_end(&mut bytes));
    bytes
}

fn short_input(input: &[u8]) -> String {
    let (most_lines, most_bytes) = SHORT;
    let lines = input.trim_ascii_end().split(|&byte| byte == b'\n').count();
    if lines <= most_lines && input.len() <= most_bytes && !input.contains(&0) {
        labelled("input", input, most_lines, 0)
    } else {
        String::new()
    }
}

/// What an editor may have done to an input, which a solution may not expect.
fn oddity(input: &[u8]) -> String {
    let oddity = match (input, input.contains(&b'\r')) {
        ([0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [_, 0, _, 0, ..] | [0, _, 0, _, ..], _) => "is in UTF-16",
        ([0xEF, 0xBB, 0xBF, ..], true) => "has a byte order mark and carriage returns",
        ([0xEF, 0xBB, 0xBF, ..], false) => "has a byte order mark",
        (_, true) => "has carriage returns",
        (_, false) => return String::new(),
    };
    format!("note: the input {oddity}, and reaches the program as it is")
}

fn paint(verdict: Verdict) -> String {
    let text = format!("{:3}", format!("{verdict:?}"));
    if stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) {
        format!("\x1b[{}m{text}\x1b[0m", if verdict == Verdict::AC { 32 } else { 31 })
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_editors_marks_are_named() {
        for (input, named) in [
            (&b"1\r\n"[..], "has carriage returns,"),
            (b"\xef\xbb\xbf1\n", "has a byte order mark,"),
            (b"\xef\xbb\xbf1\r\n", "has a byte order mark and carriage returns,"),
            (b"\xff\xfe1\0\r\0", "UTF-16"),
            (b"\xfe\xff\x001", "UTF-16"),
            (b"1\0\n\0", "UTF-16"),
        ] {
            assert!(oddity(input).contains(named), "{named}");
        }
        assert_eq!(oddity("1 é\n".as_bytes()), "");
    }

    #[test]
    fn only_a_short_input_is_shown() {
        assert_eq!(short_input("1\n".repeat(8).as_bytes()), "input: 1\n".repeat(8));
        assert_ne!(short_input(&[b'1'; 400]), "");
        for long_or_binary in ["1\n".repeat(9), "1".repeat(401), "1\0".into()] {
            assert_eq!(short_input(long_or_binary.as_bytes()), "");
        }
    }
}
