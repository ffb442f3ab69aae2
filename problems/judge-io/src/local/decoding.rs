//! Standard input as UTF-8, though it may have been saved as UTF-16.

use encoding_rs::{Decoder, UTF_8};
use std::io::{stdin, Read, Result};

/// The decoder goes by a byte order mark, and never waits for more bytes than it needs.
pub struct DecodedStdin(Decoder);

impl Default for DecodedStdin {
    fn default() -> Self {
        DecodedStdin(UTF_8.new_decoder())
    }
}

impl DecodedStdin {
    /// As [`Read::read`]. `out` must have room for 64 KiB, since a byte may become three.
    pub fn read(&mut self, out: &mut [u8]) -> Result<usize> {
        let mut bytes = [0; 20 << 10];
        loop {
            let count = stdin().read(&mut bytes)?;
            let is_last = count == 0;
            let (_, _, written, _) = self.0.decode_to_utf8(&bytes[..count], out, is_last);
            if is_last {
                *self = DecodedStdin::default();
            }
            if written > 0 || is_last {
                return Ok(written);
            }
        }
    }
}
