//! What goes into an `input!`: our source, and the fields that know their name and their range.

use super::{reader::CTRL_Z, Integer, Io};
use proconio::source::{RuntimeReadable, Source};
use std::{fmt::Display, io, ops::RangeInclusive, rc::Rc};

/// An integer this long is refused, even if it is all zeros.
const LONGEST_INTEGER: usize = 1 << 16;

/// The source that [`Io::source`] gives.
pub struct Tokens<'a> {
    pub(super) io: &'a Io,
    /// Holds the latest token, for as long as that is lent out.
    pub(super) text: Rc<String>,
}

/// The field that [`Io::ranged`] gives.
#[cfg_attr(feature = "local", must_use = "it reads nothing outside `input!`")]
pub struct Ranged<'a, Name, T> {
    pub(super) io: &'a Io,
    pub(super) name: Name,
    pub(super) range: RangeInclusive<T>,
}

/// The field that [`Io::stream`] gives.
#[cfg_attr(feature = "local", must_use = "it reads nothing outside `input!`")]
pub struct Stream<'a, Name, T> {
    pub(super) item: Ranged<'a, Name, T>,
    pub(super) count: u32,
}

impl Source<io::Empty> for Tokens<'_> {
    #[cfg_attr(feature = "local", inline)]
    fn next_token(&mut self) -> Option<&str> {
        let Tokens { io, text } = self;
        if io.unread.get() > 0 {
            io.fail(format!("a field follows a stream with {} unread; use it up", io.unread.get()));
        }
        if io.at_end() {
            return None;
        }
        *text = io.reader.borrow().text.clone();
        let token = text[io.reader.borrow_mut().take_token()].trim_end_matches(CTRL_Z);
        if !token.is_ascii() && token.contains(std::char::REPLACEMENT_CHARACTER) {
            io.refuse(format!("expected UTF-8 text, found {:?}", shown(token)));
        }
        Some(token)
    }

    fn is_empty(&mut self) -> bool {
        // A stream that has just begun is claimed at once, with no wait for its first item.
        let claims_stream = self.io.has_unclaimed_stream.take();
        !claims_stream && self.io.at_end()
    }
}

impl<Name: Display, T: Integer> RuntimeReadable for Ranged<'_, Name, T> {
    type Output = T;

    #[inline(always)]
    fn read<R: io::BufRead, S: Source<R>>(self, source: &mut S) -> T {
        let Ranged { io, name, range } = self;
        let missing = || io.refuse(format!("{}: expected an integer, found the end of input", name));
        let token = source.next_token().unwrap_or_else(missing);
        let value = if token.len() < LONGEST_INTEGER { token.parse::<i128>().ok() } else { None };
        let is_too_low = match value.map(T::try_from) {
            Some(Ok(value)) if range.contains(&value) => return value,
            Some(Ok(value)) => value < *range.start(),
            Some(Err(_)) => token.starts_with('-'),
            None => io.refuse(format!("{}: expected an integer, found {:?}", name, shown(token))),
        };
        if is_too_low {
            io.refuse(format!("{} must be at least {}, found {}", name, range.start(), shown(token)));
        }
        io.refuse(format!("{} must be at most {}, found {}", name, range.end(), shown(token)))
    }
}

impl<'a, Name: Display + 'a, T: Integer + 'a> RuntimeReadable for Stream<'a, Name, T> {
    #[cfg(feature = "local")]
    type Output = super::local::blocks::ReadAhead<'a, T>;
    #[cfg(not(feature = "local"))]
    type Output = Box<dyn ExactSizeIterator<Item = T> + 'a>;

    fn read<R: io::BufRead, S: Source<R>>(self, source: &mut S) -> Self::Output {
        let io = self.item.io;
        if io.unread.replace(self.count) > 0 {
            io.fail("a stream follows another; use that up".to_string());
        }
        #[cfg(feature = "local")]
        return super::local::blocks::ReadAhead::new(io, self.item.range.clone(), self.items(source));
        #[cfg(not(feature = "local"))]
        self.items(source)
    }
}

impl<'a, Name: Display + 'a, T: Integer + 'a> Stream<'a, Name, T> {
    /// A field cannot keep the source that it is lent. Ours can be had again, and any other is read now.
    fn items<R: io::BufRead>(self, source: &mut impl Source<R>) -> Box<dyn ExactSizeIterator<Item = T> + 'a> {
        if self.count > 0 && self.is_claimed_by(source) {
            let mut tokens = self.item.io.source();
            return Box::new((0..self.count).map(move |_| self.read_item(&mut tokens)));
        }
        let items: Vec<T> = (0..self.count).map(|_| self.read_item(source)).collect();
        Box::new(items.into_iter())
    }

    /// Offers the stream to a source, by asking whether that is empty. Only ours takes the offer.
    fn is_claimed_by<R: io::BufRead>(&self, source: &mut impl Source<R>) -> bool {
        let offer = &self.item.io.has_unclaimed_stream;
        offer.set(true);
        source.is_empty();
        !offer.take()
    }

    fn read_item<R: io::BufRead>(&self, source: &mut impl Source<R>) -> T {
        let Ranged { io, name, range } = &self.item;
        // Only the stream itself may read while it has items left.
        let left = io.unread.take() - 1;
        let number = self.count - left;
        let item =
            io.ranged(format_args!("{} {} of {}", name, number, self.count), range.clone()).read(source);
        io.unread.set(left);
        item
    }
}

/// The start of a token, for an error.
pub fn shown(token: &str) -> String {
    format!("{:.24}{}", token, if token.chars().count() > 24 { "..." } else { "" })
}
