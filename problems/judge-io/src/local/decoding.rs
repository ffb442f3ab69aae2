//! Turns the input into UTF-8, though it may have been saved as UTF-16.

use encoding_rs::UTF_8;

pub struct Decoder {
    /// It goes by a byte order mark, and holds back no more bytes than it must.
    state: encoding_rs::Decoder,
}

impl Default for Decoder {
    fn default() -> Self {
        Decoder { state: UTF_8.new_decoder() }
    }
}

impl Decoder {
    /// Appends what the `chunk` completes to the `text`. An empty chunk is the end of input.
    pub fn append(&mut self, chunk: &[u8], text: &mut Vec<u8>) {
        let start = text.len();
        let room = self.state.max_utf8_buffer_length(chunk.len()).expect("a chunk is small");
        text.resize(start + room, 0);
        let (_, _, written, _) = self.state.decode_to_utf8(chunk, &mut text[start..], chunk.is_empty());
        text.truncate(start + written);
    }
}
