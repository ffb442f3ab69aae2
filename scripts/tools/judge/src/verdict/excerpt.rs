//! Fits what programs read and print into a few lines of a terminal.

use itertools::Itertools;
use support::text::shorten;

/// The most characters of a line that are shown.
const WIDTH: usize = 100;
/// How many bytes at each end of a text are looked at.
const SEARCHED: usize = 100_000;

/// The first `head` and the last `tail` lines of `text`, each after `label`. A Rust panic and its
/// message are shown wherever they stand.
pub fn labelled(label: &str, text: &[u8], head: usize, tail: usize) -> String {
    let text = both_ends(text.trim_ascii_end());
    let lines = || text.lines().skip_while(|line| line.is_empty());
    let count = lines().count();
    let panic = lines().position(is_panic).map_or(0..0, |at| at..at + 2);
    let wanted =
        |at: usize| count <= head + tail + 1 || at < head || at + tail >= count || panic.contains(&at);

    let mut shown = String::new();
    for (is_wanted, run) in &lines().enumerate().chunk_by(|&(at, _)| wanted(at)) {
        if is_wanted {
            shown.extend(run.map(|(_, line)| format!("{label}: {}\n", fitted(line))));
        } else {
            shown += &format!("{label}: ...\n");
        }
    }
    shown
}

/// The end of standard error on one line, after a colon; nothing if it is empty.
pub fn stderr_tail(errors: &[u8]) -> String {
    let text = both_ends(errors);
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect_vec();
    let words = match lines.iter().position(|line| is_panic(line)) {
        Some(panic) => lines[panic..].iter().take(2).map(|line| fitted(line)).join(" "),
        None => lines.iter().tail(3).map(|line| fitted(line)).join(" | "),
    };
    if words.is_empty() { words } else { format!(": {words}") }
}

/// The text, without the middle of a huge one.
pub(super) fn both_ends(text: &[u8]) -> String {
    let (start, rest) = text.split_at(text.len().min(SEARCHED));
    String::from_utf8_lossy(&[start, &rest[rest.len().saturating_sub(SEARCHED)..]].concat()).into()
}

pub(super) fn is_panic(line: &str) -> bool {
    line.starts_with("thread '") && line.contains(" panicked at ")
}

/// The line as it fits a terminal.
pub fn fitted(line: &str) -> String {
    shorten(line, WIDTH)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ends_of_a_long_text_are_shown() {
        let numbers = |count| (1..=count).join("\n").into_bytes();
        assert_eq!(labelled("x", &numbers(9), 2, 1), "x: 1\nx: 2\nx: ...\nx: 9\n");
        assert_eq!(labelled("x", &numbers(4), 2, 1), "x: 1\nx: 2\nx: 3\nx: 4\n");
        assert_eq!(labelled("x", &numbers(5), 2, 1), "x: 1\nx: 2\nx: ...\nx: 5\n");
        assert_eq!(labelled("x", &numbers(99_999), 1, 1), "x: 1\nx: ...\nx: 99999\n");
        assert_eq!(labelled("x", b"\n\n", 2, 1), "");
    }

    #[test]
    fn a_panic_is_shown_wherever_it_stands() {
        let text = b"a\nthread 'x' ran\nthread 'main' panicked at a.rs:1:1:\nboom\nd\ne\nf\n";
        let shown = "x: a\nx: ...\nx: thread 'main' panicked at a.rs:1:1:\nx: boom\n\
                     x: ...\nx: f\n";
        assert_eq!(labelled("x", text, 1, 1), shown);
        assert_eq!(stderr_tail(text), ": thread 'main' panicked at a.rs:1:1: boom");
        assert_eq!(stderr_tail(b"a\nb\n\n c\nd\n"), ": b | c | d");
        assert_eq!(stderr_tail(b"\n"), "");
    }
}
