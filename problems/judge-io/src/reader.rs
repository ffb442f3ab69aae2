//! Cuts standard input into tokens, a chunk at a time.

use std::io::{self, Read};
use std::{ops::Range, rc::Rc};

/// The most bytes of one read.
const CHUNK: usize = 16 << 10;
/// A token this long is refused, as it may never end.
const LONGEST_TOKEN: usize = 16 << 20;
/// Windows tools put this at the start of a file.
const BYTE_ORDER_MARK: char = '\u{feff}';
/// Some put this at the end.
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
    decoder: super::local::decoding::Decoder,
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
        let rest = &self.text.as_bytes()[start..];
        self.at += rest.iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
        start..self.at
    }

    /// Replaces the text, which has been read, with the tokens that arrive next.
    pub fn refill(&mut self) -> io::Result<()> {
        let kept = self.pending.len();
        self.read_chunk()?;
        let whole = self.end_of_whole_tokens(kept)?;
        let text = decode(self.pending.drain(..whole).collect());
        self.text = Rc::new(with_plain_blanks(text));
        self.at = 0;
        Ok(())
    }

    fn read_chunk(&mut self) -> io::Result<()> {
        let mut chunk = [0; CHUNK];
        let count = io::stdin().read(&mut chunk)?;
        self.has_ended = count == 0;
        #[cfg(feature = "local")]
        self.decoder.append(&chunk[..count], &mut self.pending);
        #[cfg(not(feature = "local"))]
        self.pending.extend(&chunk[..count]);
        Ok(())
    }

    /// How many pending bytes hold only whole tokens. The first `kept` are known to have no white space.
    fn end_of_whole_tokens(&self, kept: usize) -> io::Result<usize> {
        match self.pending[kept..].iter().rposition(u8::is_ascii_whitespace) {
            Some(last_space) => Ok(kept + last_space + 1),
            None if self.has_ended => Ok(self.pending.len()),
            None if self.pending.len() < LONGEST_TOKEN => Ok(0),
            None => Err(io::Error::new(io::ErrorKind::InvalidData, "a token has 16 MiB")),
        }
    }
}

/// Bytes that are not UTF-8 become the replacement character, and are refused once their token is read.
fn decode(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
}

/// Turns the rarer kinds of white space into blanks, so that tokens can be cut a byte at a time.
fn with_plain_blanks(text: String) -> String {
    const VERTICAL_TAB: char = '\x0b';
    if text.is_ascii() && !text.contains(VERTICAL_TAB) {
        return text;
    }
    text.replace(|c: char| c.is_whitespace() && !c.is_ascii_whitespace() || c == BYTE_ORDER_MARK, " ")
}
