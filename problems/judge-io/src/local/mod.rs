//! What a judge never needs. Submissions leave all of it out.

mod flags;
mod listing;
mod random;
mod source;
mod utf8;

pub use self::flags::Flags;
pub use self::listing::fold;
pub use self::random::Random;
pub(super) use self::utf8::Utf8;

use super::Io;
use std::io::{stdin, IsTerminal};

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

/// Runs a validator: status 2 unless `read` accepts the input and leaves none of it over.
pub fn validate(read: impl FnOnce(&Io)) {
    super::run("validator", |io| {
        read(io);
        if !io.at_end() {
            io.refuse("expected the end of input".to_string());
        }
    })
}

impl Io {
    /// At a terminal, takes what has been typed as all there is, so the prompt comes back.
    #[clippy::msrv = "1.70"]
    pub(super) fn end_typed_input(&self) {
        self.reader.borrow_mut().ended |= stdin().is_terminal();
    }
}
