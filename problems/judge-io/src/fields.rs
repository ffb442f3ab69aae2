//! What goes into an `input!`: our source, and the fields that know their name and their range.

use super::{reader::CTRL_Z, Io};
use proconio::source::{RuntimeReadable, Source};
use std::{any::type_name, convert::TryFrom, fmt::Display, io, ops::RangeInclusive, rc::Rc};

/// An integer this long is refused, even if it is all zeros.
const LONGEST_INTEGER: usize = 1 << 16;

/// Any integer type.
pub trait Integer: TryFrom<i128> + PartialOrd + Copy + Display {}
impl<T: TryFrom<i128> + PartialOrd + Copy + Display> Integer for T {}

/// The source that [`Io::source`] gives, with the text that holds its latest token.
pub struct Tokens<'a>(pub(super) &'a Io, pub(super) Rc<String>);

/// The field that [`Io::ranged`] gives.
#[cfg_attr(feature = "local", must_use = "it reads nothing outside `input!`")]
pub struct Ranged<'a, Name, T>(pub(super) &'a Io, pub(super) Name, pub(super) RangeInclusive<T>);

/// The field that [`Io::stream`] gives, with its count.
#[cfg_attr(feature = "local", must_use = "it reads nothing outside `input!`")]
pub struct Stream<'a, Name, T>(pub(super) Ranged<'a, Name, T>, pub(super) u32);

impl Source<io::Empty> for Tokens<'_> {
    #[cfg_attr(feature = "local", inline)]
    fn next_token(&mut self) -> Option<&str> {
        let Tokens(io, text) = self;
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
        self.0.at_end()
    }
}

impl<Name: Display, T: Integer> RuntimeReadable for Ranged<'_, Name, T> {
    type Output = T;

    #[inline(always)]
    fn read<R: io::BufRead, S: Source<R>>(self, source: &mut S) -> T {
        let Ranged(io, name, range) = self;
        let missing = || io.refuse(format!("{}: expected an integer, found the end of input", name));
        let token = source.next_token().unwrap_or_else(missing);
        let value = if token.len() < LONGEST_INTEGER { token.parse::<i128>().ok() } else { None };
        let is_too_low = match value.map(T::try_from) {
            Some(Ok(value)) if range.contains(&value) => return value,
            Some(Ok(value)) => value < *range.start(),
            Some(Err(_)) => token.starts_with('-'),
            None => io.refuse(format!("{}: expected an integer, found {:?}", name, shown(token))),
        };
        let (side, limit) = if is_too_low { ("least", range.start()) } else { ("most", range.end()) };
        io.refuse(format!("{} must be at {} {}, found {}", name, side, limit, shown(token)))
    }
}

impl<'a, Name: Display + 'a, T: Integer + 'a> RuntimeReadable for Stream<'a, Name, T> {
    #[cfg(feature = "local")]
    type Output = super::local::blocks::ReadAhead<'a, T>;
    #[cfg(not(feature = "local"))]
    type Output = Box<dyn ExactSizeIterator<Item = T> + 'a>;

    fn read<R: io::BufRead, S: Source<R>>(self, source: &mut S) -> Self::Output {
        let Stream(Ranged(io, ..), count) = self;
        if io.unread.replace(count) > 0 {
            io.fail("a stream follows another; use that up".to_string());
        }
        #[cfg(feature = "local")]
        let range = (self.0).2.clone();
        // A field cannot keep the source that it is lent. Ours can be had again, and any other is read now.
        let is_ours = type_name::<S>().ends_with(type_name::<Tokens>());
        let items: Box<dyn ExactSizeIterator<Item = T>> = if is_ours {
            let mut tokens = io.source();
            Box::new((0..count).map(move |_| self.read_item(&mut tokens)))
        } else {
            Box::new((0..count).map(|_| self.read_item(source)).collect::<Vec<_>>().into_iter())
        };
        #[cfg(feature = "local")]
        let items = super::local::blocks::ReadAhead::new(io, range, items);
        items
    }
}

impl<Name: Display, T: Integer> Stream<'_, Name, T> {
    fn read_item<R: io::BufRead>(&self, source: &mut impl Source<R>) -> T {
        let Stream(Ranged(io, name, range), count) = self;
        // Only the stream itself may read while it has items left.
        let left = io.unread.take() - 1;
        let item =
            Ranged(io, format_args!("{} {} of {}", name, count - left, count), range.clone()).read(source);
        io.unread.set(left);
        item
    }
}

/// The start of a token, for an error.
pub fn shown(token: &str) -> String {
    format!("{:.24}{}", token, if token.chars().count() > 24 { "..." } else { "" })
}
