//! Cuts standard input into tokens, a chunk at a time, and counts its lines.

use super::digits::{self, BLOCK, PLAIN_DIGITS, WINDOW};
use super::utf8::Utf8;
use std::io::{self, stdin, IsTerminal, Read, Stdin};
use std::ops::Range;
use std::str;

const CHUNK: usize = 1 << 16;
/// A token of this many bytes is cut off and refused, as it may never end.
const ENDLESS: usize = 16 << 20;
/// How many bytes of a token an error shows.
const SHOWN: usize = 24;
/// Old Windows tools put this at the end of a file.
const CTRL_Z: u8 = 26;
/// The most bytes that a space takes in UTF-8.
const WIDEST_SPACE: usize = 3;

pub struct Reader {
    stdin: Utf8<Stdin>,
    /// `text[at..whole]` is unread, and splits no token. What follows waits for more input.
    text: Vec<u8>,
    at: usize,
    whole: usize,
    /// Where the token just taken lies in `text`, unless it was taken only for its value.
    token: Range<usize>,
    /// The line of the latest token, and the line that `at` is on.
    pub line: u64,
    line_at: u64,
    /// Whether nothing more will come.
    pub ended: bool,
}

#[inline]
fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

impl Reader {
    pub fn new() -> Self {
        let (stdin, text) = (Utf8::new(stdin()), Vec::new());
        Reader { stdin, text, at: 0, whole: 0, token: 0..0, line: 1, line_at: 1, ended: false }
    }

    /// Moves to the next token. Returns whether a whole one has arrived.
    #[inline(always)]
    pub fn find_token(&mut self) -> bool {
        while self.at < self.whole {
            if !is_space(&self.text[self.at]) {
                self.line = self.line_at;
                return true;
            }
            self.pass_space();
        }
        false
    }

    fn pass_space(&mut self) {
        let byte = self.text[self.at];
        let second_half_of_crlf = byte == b'\n' && self.text[..self.at].ends_with(b"\r");
        if matches!(byte, b'\r' | b'\n') && !second_half_of_crlf {
            self.line_at += 1;
        }
        self.at += 1;
    }

    /// Takes the token found, and the space after it. Gives nothing at the end of input, or if the
    /// token is endless or not UTF-8.
    pub fn take_token(&mut self) -> Option<&str> {
        let unread = self.text.get(self.at..self.whole).unwrap_or_default();
        self.token = self.at..self.at + unread.iter().take_while(|byte| !is_space(byte)).count();
        self.at = self.token.end;
        if self.at < self.whole {
            self.pass_space();
        }
        str::from_utf8(&self.text[self.token.clone()])
            .ok()
            .filter(|token| (1..ENDLESS).contains(&token.len()))
    }

    /// A short cut for most numbers: takes a few plain digits, and the blank or line feed after
    /// them. Takes nothing if the text is any different, or if `accept` gives nothing for the value.
    #[inline(always)]
    pub fn take_plain_integer<T>(&mut self, accept: impl FnOnce(u64) -> Option<T>) -> Option<T> {
        let text: &[u8; WINDOW] = self.text.get(self.at..)?.first_chunk()?;
        let (length, value) = digits::read(text);
        if !(1..=PLAIN_DIGITS).contains(&length) || !matches!(text[length], b' ' | b'\n') {
            return None;
        }
        let accepted = accept(value)?;
        self.at += length + 1;
        self.line = self.line_at;
        self.line_at += u64::from(text[length] == b'\n');
        Some(accepted)
    }

    /// Whether nothing but blanks has been passed since the latest token.
    #[inline(always)]
    pub fn is_within_line(&self) -> bool {
        self.line == self.line_at
    }

    /// Fills `run` with plain integers, as long as the text is only those and single blanks. Gives how many.
    /// It stops just before a digit on the same line, so no caller can tell that it has read ahead.
    #[inline(always)]
    pub fn take_run<T>(&mut self, run: &mut [T], accept: impl Fn(u64) -> Option<T>) -> usize {
        let mut count = 0;
        while let Some(text) = self.text[self.at..].first_chunk::<{ BLOCK + WINDOW }>() {
            // With all the ends known at once, no number has to wait for the one before.
            let Some(mut blanks) = text.first_chunk().and_then(digits::blanks) else { break };
            let mut start = 0;
            while blanks != 0 {
                let end = blanks.trailing_zeros() as usize;
                let value = text[start..].first_chunk().and_then(|text| digits::value(text, end - start));
                let (Some(item), Some(room)) = (value.and_then(&accept), run.get_mut(count)) else {
                    self.at += start;
                    return count;
                };
                *room = item;
                count += 1;
                start = end + 1;
                blanks &= blanks - 1;
            }
            self.at += start;
        }
        count
    }

    /// The same short cut, for the digits themselves: fills `room`, and gives how many they are, and their value.
    #[inline(always)]
    pub fn take_plain_digits(&mut self, room: &mut [u8; PLAIN_DIGITS]) -> Option<(usize, u64)> {
        let start = self.at;
        let value = self.take_plain_integer(Some)?;
        self.token = start..self.at - 1;
        // A copy of a fixed size is quicker than an exact one.
        room.copy_from_slice(&self.text[start..][..PLAIN_DIGITS]);
        Some((self.token.len(), value))
    }

    /// The token just taken, cut when long; empty at the end of input.
    pub fn shown_token(&self) -> String {
        let token = self.text.get(self.token.clone()).unwrap_or_default();
        let (shown, cut) = if token.len() > SHOWN { (&token[..SHOWN], "...") } else { (token, "") };
        String::from_utf8_lossy(shown).into_owned() + cut
    }

    /// At a terminal, takes what has been typed as all there is, so that the prompt comes back.
    pub fn end_if_typed(&mut self) {
        self.ended |= stdin().is_terminal();
    }

    /// Waits for another chunk, in the place of what has been read.
    pub fn refill(&mut self) -> io::Result<()> {
        // The last byte read stays, as it may be the first half of a CRLF.
        let stays = self.at.min(1);
        self.text.drain(..self.at - stays);
        (self.at, self.whole) = (stays, stays);
        let kept = self.text.len();
        self.text.resize(kept + CHUNK, 0);
        let count = self.stdin.read(&mut self.text[kept..])?;
        self.text.truncate(kept + count);
        self.ended = count == 0;

        // A wide space may have begun in the chunk before.
        let fresh = kept.saturating_sub(WIDEST_SPACE);
        if !self.text[fresh..].is_ascii() {
            blank_wide_spaces(&mut self.text, fresh);
        }
        self.find_whole_tokens(fresh);
        Ok(())
    }

    /// Moves `whole` past the last space from `fresh` on, or past everything if no more will come.
    fn find_whole_tokens(&mut self, fresh: usize) {
        let last_visible = self.text.iter().rposition(|byte| !is_space(byte));
        let closing_ctrl_z = last_visible.filter(|&last| self.text[last] == CTRL_Z);
        if self.ended {
            self.text.truncate(closing_ctrl_z.unwrap_or(self.text.len()));
            self.whole = self.text.len();
            return;
        }
        // Only the end of input can tell whether a Ctrl-Z closes it, so its token waits too.
        let settled = closing_ctrl_z.unwrap_or(self.text.len());
        match (fresh..settled).rfind(|&at| is_space(&self.text[at])) {
            Some(space) => self.whole = space + 1,
            None if self.text.len() - self.at >= ENDLESS => self.whole = self.text.len(),
            None => {}
        }
    }
}

/// From `start` on, turns Unicode's other spaces, and a byte order mark before a token, into blanks.
fn blank_wide_spaces(text: &mut [u8], start: usize) {
    for at in start..text.len() {
        let size = match text[at] {
            0xC2 => 2,
            0xE0..=0xEF => 3,
            _ => continue,
        };
        let Some(Ok(character)) = text.get(at..at + size).map(str::from_utf8) else { continue };
        let opens_a_token = text[..at].last().is_none_or(is_space);
        if character.trim().is_empty() || character == "\u{feff}" && opens_a_token {
            text[at..at + size].fill(b' ');
        }
    }
}
