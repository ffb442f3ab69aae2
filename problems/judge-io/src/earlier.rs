//! What exists only for problems that were written against an earlier release.

use super::{Field, Integer, Io};
use proconio::source::{RuntimeReadable, Source};
use std::cell::Cell;
use std::convert::TryFrom;
use std::io::Empty;
use std::ops::RangeInclusive;
use std::str;

/// How much room `from io` takes at a time.
const CHUNK: usize = 1 << 16;

thread_local! {
    /// Room for the tokens that `from io` hands out.
    static ROOM: Cell<&'static mut [u8]> = Cell::default();
}

/// An [`Integer`] that always fits `i128`, which Rust does not promise of `usize`.
pub trait Int: Into<i128> + TryFrom<i128> + Copy + 'static {}
impl<T: Into<i128> + TryFrom<i128> + Copy + 'static> Int for T {}

impl Io {
    /// The same as [`Io::ranged`], but read at once.
    pub fn int<T: Integer>(&self, name: &str, range: RangeInclusive<T>) -> Field<T> {
        Field(self.ranged(name, range).read(&mut self.source()))
    }

    /// [`Io::read_flags`] for a program that declares none: it takes those that open a line of `help`.
    #[cfg(feature = "local")]
    pub fn flags(&self, help: &str, version: &str) -> super::local::Flags {
        let listed =
            help.lines().filter_map(|line| super::local::Flag::named(line.split_whitespace().next()?));
        self.read_flags(&listed.collect::<Vec<_>>(), help, version)
    }
}

/// `from io`. A reference has no place of its own for a token, so each is kept for good.
impl Source<Empty> for &Io {
    fn next_token(&mut self) -> Option<&str> {
        self.expect_no_stream();
        self.take_token(keep)?
    }

    fn is_empty(&mut self) -> bool {
        self.at_end()
    }
}

/// A copy of `token` that lasts for the rest of the program.
fn keep(token: &str) -> Option<&'static str> {
    let mut room = ROOM.take();
    if room.len() < token.len() {
        room = vec![0; token.len().max(CHUNK)].leak();
    }
    let (copy, rest) = room.split_at_mut(token.len());
    copy.copy_from_slice(token.as_bytes());
    ROOM.set(rest);
    str::from_utf8(copy).ok()
}
