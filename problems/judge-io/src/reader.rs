//! Cuts standard input into integers, a chunk at a time.

use std::io::{self, Read};

const CHUNK: usize = 1 << 16;
const CTRL_Z: u8 = 26;

pub struct Reader {
    stdin: Box<dyn Read>,
    /// `text[at..whole]` is unread, and splits no token.
    text: Vec<u8>,
    at: usize,
    whole: usize,
    next_line: u64,
    pub line: u64,
    pub ended: bool,
}

fn is_space(&byte: &u8) -> bool {
    byte == b' ' || (b'\t'..=b'\r').contains(&byte)
}

impl Reader {
    pub fn new() -> Self {
        let stdin = Box::new(io::stdin());
        #[cfg(feature = "local")]
        let stdin = Box::new(super::local::Utf8::new(stdin));
        Reader { stdin, text: vec![b' '], at: 1, whole: 1, next_line: 1, line: 1, ended: false }
    }

    /// The fast path: takes up to 19 digits and one plain separator, or nothing.
    #[inline(always)]
    pub fn plain(&mut self) -> Option<i128> {
        let mut value = 0u64;
        for (i, &byte) in self.text.get(self.at..self.at + 20)?.iter().enumerate() {
            match byte {
                b'0'..=b'9' if i < 19 => value = value * 10 + u64::from(byte - b'0'),
                b' ' | b'\n' if i > 0 => {
                    self.at += i + 1;
                    self.line = self.next_line;
                    self.next_line += (byte == b'\n') as u64;
                    return Some(value.into());
                }
                _ => break,
            }
        }
        None
    }

    /// Moves to the next token, if a whole one has arrived.
    pub fn find_token(&mut self) -> bool {
        while self.at < self.whole {
            let byte = self.text[self.at];
            if !is_space(&byte) {
                self.line = self.next_line;
                return true;
            }
            self.next_line += (byte == b'\r' || byte == b'\n' && self.text[self.at - 1] != b'\r') as u64;
            self.at += 1;
        }
        false
    }

    /// Takes the token found. An integer beyond 64 bits comes out as ±2^64.
    pub fn integer(&mut self) -> Option<i128> {
        let token = self.text[self.at..].split(is_space).next()?;
        self.at += token.len();
        let digits = &token[b"+-".contains(token.first()?) as usize..];
        let value = digits.iter().try_fold(0, |value, &byte| {
            Some((value * 10 + i128::from(char::from(byte).to_digit(10)?)).min(1 << 64))
        })?;
        let value = if token[0] == b'-' { -value } else { value };
        Some(value).filter(|_| (1..CHUNK).contains(&digits.len()))
    }

    /// The token just taken, cut when long; empty at the end of input.
    pub fn token(&self) -> String {
        let token = self.text[..self.at].rsplit(is_space).find(|token| !token.is_empty()).unwrap_or(&[]);
        let (shown, cut) = if token.len() > 24 { (&token[..24], "...") } else { (token, "") };
        String::from_utf8_lossy(shown).into_owned() + cut
    }

    pub fn refill(&mut self) -> io::Result<()> {
        let text = &mut self.text;
        text.drain(..self.at - 1);
        self.at = 1;
        let kept = text.len();
        text.resize(kept + CHUNK, 0);
        let count = self.stdin.read(&mut text[kept..])?;
        text.truncate(kept + count);
        self.ended = count == 0;
        if !text.is_ascii() {
            blank_wide_spaces(text);
        }
        // An unfinished token waits, unless it is endless. So does a Ctrl-Z that may be the last.
        let last = text.iter().rposition(|byte| !is_space(byte)).unwrap_or(0);
        let ready = if text[last] == CTRL_Z { last } else { text.len() };
        self.whole = text[..ready].iter().rposition(is_space).map_or(1, |i| i + 1);
        if self.ended && text[last] == CTRL_Z {
            text[last] = b' ';
        }
        if self.ended || text.len() - self.whole > CHUNK {
            text.push(b' ');
            self.whole = text.len();
        }
        Ok(())
    }
}

/// Blanks Unicode's other spaces, and a byte order mark before a token.
fn blank_wide_spaces(text: &mut [u8]) {
    for i in 1..text.len() {
        let size = if text[i] < 0xE0 { 2 } else { 3 };
        if let Some(Ok(wide)) = text.get(i..i + size).map(std::str::from_utf8) {
            let mark = wide == "\u{feff}" && is_space(&text[i - 1]);
            if text[i] > 127 && (mark || wide.trim().is_empty()) {
                text[i..i + size].copy_from_slice(&b"   "[..size]);
            }
        }
    }
}
