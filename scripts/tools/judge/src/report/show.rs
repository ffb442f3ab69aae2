//! What `--show` prints of a case: all that went in and came out.

use crate::cases::Case;
use crate::verdict::{Judgement, Speech};
use itertools::Itertools;
use std::fs;
use support::text::{self, printable};

/// Each text is whole up to this many bytes.
const WHOLE: usize = 1 << 16;

pub const DIALOGUE: &str = "dialogue (stdin is what the interactor said, stdout what the solution said):";

pub fn everything(case: &Case, judgement: &Judgement) -> String {
    let read = |path| text::decode(&fs::read(path).unwrap_or_default()).into_owned();
    let mut shown = section("input:", &read(&case.input));
    if let Some(path) = &case.expected {
        shown += &section("expected:", &read(path));
    }
    shown += &match &judgement.dialogue {
        Some(dialogue) => section(DIALOGUE, spoken_lines(dialogue).join("\n").as_bytes()),
        None => section("stdout:", &judgement.solution.output),
    };
    if !judgement.solution.errors.is_empty() {
        shown += &section("stderr:", &judgement.solution.errors);
    }
    for (role, message) in judgement.messages.iter().filter(|(_, message)| !message.is_empty()) {
        shown += &section(&format!("{}:", role.name()), message);
    }
    shown
}

/// The lines of a dialogue, each under the name that it has for the solution.
pub fn spoken_lines(dialogue: &[Speech]) -> impl Iterator<Item = String> {
    dialogue.iter().flat_map(|Speech { is_solutions, text }| {
        let label = if *is_solutions { "stdout" } else { "stdin" };
        let lines = text.split_inclusive(|&byte| byte == b'\n');
        lines.map(move |line| format!("{label}: {}", String::from_utf8_lossy(line.trim_ascii_end())))
    })
}

fn section(heading: &str, bytes: &[u8]) -> String {
    let mut shown = format!("{heading}\n");
    for line in text::first_lines(bytes, WHOLE) {
        shown += &format!("  {}\n", line.split('\t').map(printable).join("\t"));
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_whole_up_to_64_kb_and_cannot_command_the_terminal() {
        assert_eq!(section("x:", b"1\t2\r\n\x1b[2J\n"), "x:\n  1\t2\n   [2J\n");
        let whole = format!("x:\n  {}\n", "1".repeat(65_536));
        assert_eq!(section("x:", &[b'1'; 65_536]), whole);
        assert_eq!(section("x:", &[b'1'; 65_537]), whole + "  (cut: 65537 bytes in all)\n");
    }
}
