//! The lines that tell of one case.

mod show;

use self::show::{DIALOGUE, spoken_lines};
use crate::cases::Case;
use crate::process::wire::MB;
use crate::verdict::excerpt::{fitted, labelled};
use crate::verdict::{Judgement, Speech, Verdict};
use compare::Rules;
use itertools::Itertools;
use std::fs::File;
use std::io::{IsTerminal, Read, stdout};
use std::path::Path;
use support::{console, text};

/// An input is shown if it has at most this many lines and bytes.
const SHORT: (usize, usize) = (8, 400);
/// How far into an input carriage returns are looked for.
const SEARCHED: u64 = 1 << 20;
/// The lines that a screen has for the details of a failure.
const SCREEN: usize = 21;

/// The verdict's line, and for a failure what is needed to start debugging, within a screen.
/// The case and its rules are left out when the caller has shown the input and the output already.
pub fn in_brief(name: &str, judgement: &Judgement, case: Option<(&Case, Rules)>) -> String {
    let Judgement { verdict, cause, solution, compared, dialogue, .. } = judgement;
    let headline = headline(name, Some(*verdict), judgement);
    if *verdict == Verdict::AC {
        return headline;
    }
    let (beside, output) = match (dialogue, case) {
        (Some(dialogue), _) => (String::new(), short_dialogue(dialogue)),
        (None, Some((Case { expected: Some(path), .. }, rules))) if *compared => {
            // Only short outputs stand side by side, so a beginning tells enough.
            (rules.side_by_side(&beginning(path), &solution.output), String::new())
        }
        (None, Some(_)) => (String::new(), labelled("stdout", &solution.output, 1, 2)),
        (None, None) => Default::default(),
    };
    let errors = labelled("stderr", &solution.errors, 3, 3);
    let input = case.map(|(case, _)| beginning(&case.input)).unwrap_or_default();
    let oddity = oddity(&input);
    let mut input = short_input(&input);

    // The input gives way, as it can be read in its file.
    let parts = [cause, &beside, &oddity, &input, &output, &errors];
    if parts.iter().map(|part| part.lines().count()).sum::<usize>() > SCREEN {
        input.clear();
    }
    headline + &indented(&[cause, &beside, &oddity, &input, &output, &errors])
}

/// The verdict's line, its cause, and all that went in and came out. There is no `verdict` where
/// nothing says what the output should be.
pub fn in_full(name: &str, verdict: Option<Verdict>, judgement: &Judgement, case: &Case) -> String {
    let remark = if verdict.is_none() { "not judged, as it has no expected output" } else { "" };
    let oddity = oddity(&beginning(&case.input));
    headline(name, verdict, judgement)
        + &indented(&[remark, &judgement.cause, &oddity, &show::everything(case, judgement)])
}

fn headline(name: &str, verdict: Option<Verdict>, judgement: &Judgement) -> String {
    let seconds = judgement.solution.stats.seconds;
    let megabytes = judgement.solution.stats.memory / MB;
    format!("{} {name:48} {seconds:7.3} s {megabytes:7.1} MB\n", verdict.map_or("-- ".into(), paint))
}

fn indented(parts: &[&str]) -> String {
    parts.iter().flat_map(|part| part.lines()).map(|line| format!("    {line}\n")).collect()
}

/// How a dialogue began and ended.
fn short_dialogue(dialogue: &[Speech]) -> String {
    const FIRST: usize = 2;
    const LAST: usize = 7;
    let mut lines = spoken_lines(dialogue);
    let first = lines.by_ref().take(FIRST).collect_vec();
    let mut last = lines.tail(LAST + 2).collect_vec();
    if last.len() > LAST + 1 {
        last.splice(..2, ["...".to_string()]);
    }
    if first.is_empty() {
        return "neither the interactor nor the solution said anything".into();
    }
    first.iter().chain(&last).fold(format!("{DIALOGUE}\n"), |shown, line| shown + &fitted(line) + "\n")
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
    let mark = text::byte_order_mark(input).map(|(encoding, _)| encoding);
    let has_wide_characters = matches!(input, [_, 0, _, 0, ..] | [0, _, 0, _, ..]);
    let oddity = match (mark, input.contains(&b'\r')) {
        (Some("UTF-8"), true) => "has a byte order mark and carriage returns",
        (Some("UTF-8"), false) => "has a byte order mark",
        _ if mark.is_some() || has_wide_characters => "is in UTF-16",
        (_, true) => "has carriage returns",
        (_, false) => return String::new(),
    };
    format!("note: the input {oddity}, and reaches the program as it is")
}

fn paint(verdict: Verdict) -> String {
    let text = format!("{:3}", format!("{verdict:?}"));
    if stdout().is_terminal() && console::may_colour() {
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
