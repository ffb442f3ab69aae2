//! Standard input as UTF-8, though it may have been saved as UTF-16.

use crate::reader::CHUNK;
use encoding_rs::{Decoder, UTF_8};
use std::io::{stdin, BufRead, BufReader, Result, Stdin};

pub struct DecodedStdin {
    input: BufReader<Stdin>,
    /// It goes by a byte order mark, and never waits for more bytes than it needs.
    decoder: Decoder,
}

impl Default for DecodedStdin {
    fn default() -> Self {
        DecodedStdin { input: BufReader::with_capacity(CHUNK, stdin()), decoder: UTF_8.new_decoder() }
    }
}

impl DecodedStdin {
    /// Appends the text that arrives next. That is empty only at the end of input.
    pub fn append_to(&mut self, text: &mut Vec<u8>) -> Result<()> {
        let start = text.len();
        loop {
            let bytes = self.input.fill_buf()?;
            let is_last = bytes.is_empty();
            let room = self.decoder.max_utf8_buffer_length(bytes.len()).expect("a chunk is small");
            text.resize(start + room, 0);
            let (_, read, written, _) = self.decoder.decode_to_utf8(bytes, &mut text[start..], is_last);
            text.truncate(start + written);
            self.input.consume(read);
            if is_last {
                self.decoder = UTF_8.new_decoder();
            }
            if written > 0 || is_last {
                return Ok(());
            }
        }
    }
}
