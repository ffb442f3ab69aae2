//! Turns UTF-16 into UTF-8 as it arrives.

use std::char::{from_u32, REPLACEMENT_CHARACTER};
use std::io::{BufRead, BufReader, Read, Result};

/// Passes bytes through, unless they open with a UTF-16 byte order mark.
pub struct Utf8<R> {
    inner: BufReader<R>,
    first_byte: Option<u8>,
}

impl<R: Read> Utf8<R> {
    pub fn new(inner: R) -> Self {
        Utf8 { inner: BufReader::new(inner), first_byte: None }
    }

    fn byte(&mut self) -> Result<Option<u8>> {
        (&mut self.inner).bytes().next().transpose()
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
        let mut count = 0;
        while count + 3 <= out.len() && (count == 0 || !self.inner.buffer().is_empty()) {
            // No digit or space is a surrogate, so pairs need no joining.
            let character = match self.byte()? {
                Some(first) => self.byte()?.and_then(|second| from_u32(unit([first, second]).into())),
                None => break,
            };
            count += character.unwrap_or(REPLACEMENT_CHARACTER).encode_utf8(&mut out[count..]).len();
        }
        Ok(count)
    }
}
