//! Cuts standard input into tokens, a chunk at a time.

use std::{io, ops::Range, rc::Rc};

/// The most bytes of one read.
pub const CHUNK: usize = 16 << 10;
/// A token this long is refused, as it may never end.
const LONGEST_TOKEN: usize = 16 << 20;
/// Windows tools put these at the start and the end of a file.
const BYTE_ORDER_MARK: char = '\u{feff}';
pub const CTRL_Z: char = '\u{1a}';

#[derive(Default)]
pub struct Reader {
    /// Whole tokens, of which `text[at..]` is unread. A source shares it, to lend a token out.
    pub text: Rc<String>,
    pub at: usize,
    /// What has arrived after those: the start of a token.
    pending: Vec<u8>,
    /// The line ends before the latest token, and those before `at`.
    pub lines_before_token: u64,
    line_ends: u64,
    previous: u8,
    pub has_ended: bool,
    #[cfg(feature = "local")]
    decoded: super::local::decoding::DecodedStdin,
}

impl Reader {
    /// Moves to the next token. Returns whether one has arrived.
    #[cfg_attr(feature = "local", inline)]
    pub fn find_token(&mut self) -> bool {
        for &byte in &self.text.as_bytes()[self.at..] {
            // The second half of a CRLF ends no further line.
            if byte == b'\r' || byte == b'\n' && self.previous != b'\r' {
                self.line_ends += 1;
            }
            self.previous = byte;
            if !byte.is_ascii_whitespace() && byte != CTRL_Z as u8 {
                self.lines_before_token = self.line_ends;
                return true;
            }
            self.at += 1;
        }
        false
    }

    /// Takes the token that was found, and returns its place in the text.
    #[cfg_attr(feature = "local", inline)]
    pub fn take_token(&mut self) -> Range<usize> {
        let start = self.at;
        self.at +=
            self.text.as_bytes()[start..].iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
        start..self.at
    }

    /// Replaces the text, which has been read, with the tokens that arrive next.
    pub fn refill(&mut self) -> io::Result<()> {
        let kept = self.pending.len();
        #[cfg(feature = "local")]
        self.decoded.append_to(&mut self.pending)?;
        #[cfg(not(feature = "local"))]
        {
            self.pending.resize(kept + CHUNK, 0);
            let count = io::Read::read(&mut io::stdin(), &mut self.pending[kept..])?;
            self.pending.truncate(kept + count);
        }
        self.has_ended = self.pending.len() == kept;
        let whole = match self.pending[kept..].iter().rposition(u8::is_ascii_whitespace) {
            Some(last_space) => kept + last_space + 1,
            None if self.has_ended => kept,
            None if self.pending.len() < LONGEST_TOKEN => 0,
            None => return Err(io::Error::new(io::ErrorKind::InvalidData, "a token has 16 MiB")),
        };
        let text = String::from_utf8(self.pending.drain(..whole).collect());
        let text = text.unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
        // The rarer kinds of white space become blanks.
        let is_rare = |c: char| c.is_whitespace() && !c.is_ascii_whitespace() || c == BYTE_ORDER_MARK;
        let is_plain = text.is_ascii() && !text.contains('\x0b');
        self.text = Rc::new(if is_plain { text } else { text.replace(is_rare, " ") });
        self.at = 0;
        Ok(())
    }
}
