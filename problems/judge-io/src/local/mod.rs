//! What a judge never needs: UTF-16, reading ahead, flags, listings, and help for generators and validators.

pub(crate) mod blocks;
pub(crate) mod decoding;
mod flags;
mod listing;
pub(crate) mod panics;
mod random;

pub use self::flags::{Flag, Flags};
pub use self::listing::fold;
pub use self::random::Random;

use super::Io;

/// Runs a validator: status 2 unless `read` accepts the input and leaves none of it over.
pub fn validate(read: impl FnOnce(&Io)) {
    super::run("validator", |io| {
        read(io);
        if !io.at_end() {
            io.refuse("expected the end of input".to_string());
        }
    })
}
