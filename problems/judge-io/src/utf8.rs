//! Turns UTF-16 into UTF-8 as it arrives.

use std::io::{BufRead, BufReader, Read, Result};

/// The most bytes that a character takes in UTF-8.
const WIDEST: usize = 4;

/// Passes bytes through, unless they open with a UTF-16 byte order mark.
pub struct Utf8<R> {
    inner: BufReader<R>,
    first_byte: Option<u8>,
}

impl<R: Read> Utf8<R> {
    pub fn new(inner: R) -> Self {
        Utf8 { inner: BufReader::new(inner), first_byte: None }
    }

    /// The next character, of one or two `unit`s. A broken one comes out as U+FFFD.
    fn character(&mut self, unit: fn([u8; 2]) -> u16) -> Result<Option<char>> {
        if self.inner.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let mut pair = [0; 2];
        let units = std::iter::from_fn(|| self.inner.read_exact(&mut pair).ok().map(|()| unit(pair)));
        let character = char::decode_utf16(units).next().and_then(|decoded| decoded.ok());
        Ok(Some(character.unwrap_or(char::REPLACEMENT_CHARACTER)))
    }
}

impl<R: Read> Read for Utf8<R> {
    fn read(&mut self, out: &mut [u8]) -> Result<usize> {
        if self.first_byte.is_none() {
            self.first_byte = self.inner.fill_buf()?.first().copied();
        }
        let unit = match self.first_byte {
            None => return Ok(0),
            Some(0xFF) => u16::from_le_bytes,
            Some(0xFE) => u16::from_be_bytes,
            Some(_) => return self.inner.read(out),
        };
        // Wait for one character, and then take only those that have arrived.
        let mut count = 0;
        while let Some(character) = self.character(unit)? {
            count += character.encode_utf8(&mut out[count..]).len();
            if self.inner.buffer().is_empty() || count + WIDEST > out.len() {
                break;
            }
        }
        Ok(count)
    }
}
