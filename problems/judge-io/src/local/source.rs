//! Plugs [`Io`] and its fields into proconio's `input!`.

use super::super::{Field, Io};
use proconio::source::{RuntimeReadable, Source};
use std::io::{BufRead, Empty};

/// A source could hand a field only bare tokens, with no line to blame. So each field reads from
/// the `Io` that made it, when `input!` reaches it.
impl<T> RuntimeReadable for Field<T> {
    type Output = T;

    fn read<R: BufRead, S: Source<R>>(self, _: &mut S) -> T {
        self.0
    }
}

impl Source<Empty> for &Io {
    /// Only an unchecked field, such as `n: u64`, asks for a token. It would panic on a bad one.
    fn next_token(&mut self) -> Option<&str> {
        self.fail("write each field of input! as `name: with io.int(..)`".to_string())
    }

    fn is_empty(&mut self) -> bool {
        self.at_end()
    }
}
