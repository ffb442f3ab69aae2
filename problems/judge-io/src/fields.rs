//! Integer fields for `input!` that know their name and their range.

use super::Io;
use proconio::source::{RuntimeReadable, Source};
use std::convert::{TryFrom, TryInto};
use std::io::BufRead;
use std::ops::RangeInclusive;

/// An integer of this many digits is refused, even if they are mostly zeros.
const TOO_MANY_DIGITS: usize = 1 << 16;

/// No field takes a value further from zero, whatever its type.
const LARGEST: i128 = u64::MAX as i128;

/// How many items of a stream are read at a time.
const RUN: usize = 1024;

/// Any integer type.
pub trait Integer: TryInto<i128> + TryFrom<i128> + Copy + 'static {}
impl<T: TryInto<i128> + TryFrom<i128> + Copy + 'static> Integer for T {}

/// A field that takes one integer from the source of `input!`. [`Io::ranged`] makes it.
pub struct Ranged<'a, T> {
    io: &'a Io,
    name: &'a str,
    range: RangeInclusive<T>,
}

/// A field that has its value already, and so takes nothing from the source of `input!`.
pub struct Field<T>(pub T);

impl<T: Integer> RuntimeReadable for Ranged<'_, T> {
    type Output = T;

    #[inline(always)]
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> T {
        // Our own source has read the digits already, to find where they end.
        self.io.plain_value.set(None);
        let token = source.next_token();
        let value = self.io.plain_value.get().map(i128::from).or_else(|| integer(token?));
        self.io.check(value, &self.range, || self.name.into())
    }
}

impl<T> RuntimeReadable for Field<T> {
    type Output = T;

    fn read<R: BufRead, S: Source<R>>(self, _: &mut S) -> T {
        self.0
    }
}

impl Io {
    /// The field `name`, for a source that this `Io` made. A value outside `range` is an error.
    pub fn ranged<'a, T: Integer>(&'a self, name: &'a str, range: RangeInclusive<T>) -> Ranged<'a, T> {
        Ranged { io: self, name, range }
    }

    /// `count` integers in `range`, read only as they are used. They go round proconio, for speed.
    /// Reading any other field before the last of them is an error.
    pub fn stream<'a, T: Integer>(
        &'a self,
        name: &'a str,
        count: u32,
        range: RangeInclusive<T>,
    ) -> Field<impl ExactSizeIterator<Item = T> + 'a> {
        self.expect_no_stream();
        self.unread.set(count);
        // `run[next..filled]` has been read ahead.
        let (mut run, mut next, mut filled) = (Box::new([*range.start(); RUN]), 0, 0);
        Field((0..count).rev().map(
            #[inline(always)]
            move |unread| {
                self.unread.set(unread);
                if next < filled {
                    next += 1;
                    return run[(next - 1) % RUN];
                }
                let accept = |value: u64| within(value.into(), &range);
                let plain = self.reader.borrow_mut().take_plain_integer(accept);
                let Some(item) = plain else {
                    return self.unusual_item(name, count - unread, count, range.clone());
                };
                if self.reader.borrow().is_within_line() {
                    (next, filled) =
                        (0, self.reader.borrow_mut().take_run(&mut run[..RUN.min(unread as usize)], accept));
                }
                item
            },
        ))
    }

    /// The next item of a stream, when the short cut does not take it.
    #[inline(never)]
    fn unusual_item<T: Integer>(&self, name: &str, number: u32, count: u32, range: RangeInclusive<T>) -> T {
        self.check(self.take_token(integer).flatten(), &range, || format!("{name} {number} of {count}"))
    }

    /// A field read now would get a token that belongs to the stream.
    #[inline]
    pub(crate) fn expect_no_stream(&self) {
        if self.unread.get() > 0 {
            self.fail(format!(
                "a field follows a stream with {} unread; use the stream up first",
                self.unread.get()
            ));
        }
    }

    #[inline(always)]
    fn check<T: Integer>(
        &self,
        value: Option<i128>,
        range: &RangeInclusive<T>,
        name: impl Fn() -> String,
    ) -> T {
        match value.and_then(|value| within(value, range)) {
            Some(value) => value,
            None => self.reject(name(), value, limits(range)),
        }
    }

    #[cold]
    fn reject(&self, name: String, value: Option<i128>, (min, max): (i128, i128)) -> ! {
        let token = self.reader.borrow().shown_token();
        self.refuse(match value {
            None if token.is_empty() => format!("{name}: expected an integer, found the end of input"),
            None => format!("{name}: expected an integer, found {token:?}"),
            Some(value) if value < min => format!("{name} must be at least {min}, found {token}"),
            Some(_) => format!("{name} must be at most {max}, found {token}"),
        })
    }
}

/// The least and the greatest value that a field of this range takes.
#[inline(always)]
fn limits<T: Integer>(range: &RangeInclusive<T>) -> (i128, i128) {
    let limit = |end: &T| (*end).try_into().unwrap_or(LARGEST).clamp(-LARGEST, LARGEST);
    (limit(range.start()), limit(range.end()))
}

/// The value in the field's own type, if it is in range.
#[inline(always)]
fn within<T: Integer>(value: i128, range: &RangeInclusive<T>) -> Option<T> {
    let (min, max) = limits(range);
    T::try_from(value).ok().filter(|_| (min..=max).contains(&value))
}

/// The token's value, if it is an integer. One beyond 64 bits comes out as ±2^64.
#[inline(never)]
fn integer(token: &str) -> Option<i128> {
    let digits = token.strip_prefix(['+', '-']).unwrap_or(token);
    let append = |size: i128, digit: char| Some((size * 10 + i128::from(digit.to_digit(10)?)).min(1 << 64));
    let size = digits.chars().try_fold(0, append).filter(|_| (1..TOO_MANY_DIGITS).contains(&digits.len()))?;
    Some(if token.starts_with('-') { -size } else { size })
}
