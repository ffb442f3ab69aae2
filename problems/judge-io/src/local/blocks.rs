//! Reads a stream's items ahead where they share a line, by splitting 64 bytes at once.
//!
//! It takes only short numbers in range with single blanks between them, and stops before a token on
//! the same line. All else is left to the plain reader, so no caller can tell that it has run.

use crate::integer::Integer;
use crate::reader::Reader;
use crate::Io;
use std::convert::TryInto;
use std::ops::RangeInclusive;
use std::vec::IntoIter;

const BLOCK: usize = 64;
/// Eight bytes of text are worked on as one `u64`, the first byte lowest.
const WORD: usize = 8;
/// A 1 in each byte.
const ONES: u64 = 0x0101_0101_0101_0101;
const MOST_AHEAD: usize = 4096;

/// A stream's items.
pub struct ReadAhead<'a, T> {
    io: &'a Io,
    range: RangeInclusive<T>,
    /// Reads whichever item is next, as `io` counts them.
    plain: Box<dyn ExactSizeIterator<Item = T> + 'a>,
    /// False if `plain` has read everything already, from another source than ours.
    is_reading: bool,
    left: u32,
    ahead: IntoIter<T>,
}

impl<'a, T: Integer> ReadAhead<'a, T> {
    pub(crate) fn new(
        io: &'a Io,
        range: RangeInclusive<T>,
        plain: Box<dyn ExactSizeIterator<Item = T> + 'a>,
    ) -> Self {
        let left = plain.len() as u32;
        ReadAhead { io, range, plain, is_reading: io.unread.get() > 0, left, ahead: Vec::new().into_iter() }
    }

    #[inline(never)]
    fn read_on(&mut self) -> Option<T> {
        let item = self.plain.next();
        if self.is_reading {
            self.ahead = take_items(&mut self.io.reader.borrow_mut(), self.left, &self.range).into_iter();
        }
        item
    }
}

impl<T: Integer> Iterator for ReadAhead<'_, T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.left = self.left.checked_sub(1)?;
        let Some(item) = self.ahead.next() else { return self.read_on() };
        self.io.unread.set(self.left);
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0..self.left).size_hint()
    }
}

impl<T: Integer> ExactSizeIterator for ReadAhead<'_, T> {}

/// Takes up to `left` items that follow the latest token.
fn take_items<T: Integer>(reader: &mut Reader, left: u32, range: &RangeInclusive<T>) -> Vec<T> {
    let text = reader.text.as_bytes();
    if text.get(reader.at) != Some(&b' ') {
        return Vec::new();
    }
    let most = MOST_AHEAD.min(left as usize);
    let mut items = Vec::new();
    let mut at = reader.at + 1;
    while let Some(block) = text.get(at..at + BLOCK + WORD) {
        let mut ends = number_ends(&block[..BLOCK]);
        let mut start = 0;
        while ends != 0 && items.len() < most {
            let end = ends.trailing_zeros() as usize;
            let value = value_of(&block[start % BLOCK..], end - start);
            match value.and_then(|value| T::try_from(value.into()).ok()) {
                Some(item) if range.contains(&item) => items.push(item),
                _ => break,
            }
            start = end + 1;
            ends &= ends - 1;
        }
        if start == 0 {
            break;
        }
        at += start;
    }
    reader.at = at - 1;
    items
}

/// A bit for each blank that a digit follows, if the block is only digits and single blanks.
#[inline(always)]
fn number_ends(block: &[u8]) -> u64 {
    // With no early exit, the compiler checks many bytes at once.
    if !block.iter().fold(true, |is_plain, byte| is_plain & (byte.is_ascii_digit() | (*byte == b' '))) {
        return 0;
    }
    let mut blanks = 0;
    for start in (0..BLOCK).step_by(WORD) {
        // Only a blank lacks the bit 16. The product gathers each byte's mark in the top byte.
        let marks = (!word(&block[start..]) >> 4) & ONES;
        blanks |= (marks.wrapping_mul(0x0102_0408_1020_4080) >> 56) << start;
    }
    let has_double_blank = blanks & (blanks << 1) != 0;
    if has_double_blank {
        return 0;
    }
    // What follows the last byte is unknown.
    blanks & (u64::MAX >> 1)
}

/// The value of the `count` digits that open the text, if they fit two words.
#[inline(always)]
fn value_of(text: &[u8], count: usize) -> Option<u64> {
    match count {
        1..=4 => Some(join_four(word(text) as u32, count)),
        5..=8 => Some(join_eight(word(text), count)),
        9..=16 => {
            let high = join_eight(word(text), count - WORD);
            Some(high * 100_000_000 + join_eight(word(&text[count - WORD..]), WORD))
        }
        _ => None,
    }
}

/// The value of the first `count` digits. Each product joins all neighbours: into pairs, fours, and the whole.
#[inline(always)]
fn join_eight(word: u64, count: usize) -> u64 {
    let digits = (word & (ONES * 15)) << (64 - 8 * count);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// The same for one to four digits, which take a step less.
#[inline(always)]
fn join_four(word: u32, count: usize) -> u64 {
    let digits = (word & 0x0F0F_0F0F) << (32 - 8 * count);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF;
    (pairs.wrapping_mul(100 << 16 | 1) >> 16).into()
}

#[inline(always)]
fn word(text: &[u8]) -> u64 {
    text[..WORD].try_into().map_or(0, u64::from_le_bytes)
}

/// The plain reader gives the same items, so only this can tell that blocks are taken at all.
#[test]
fn plain_numbers_are_read_ahead() {
    let mut reader = Reader::default();
    reader.text = " 7 8888 99999 1234567890123456".repeat(9).into();
    assert_eq!(
        take_items(&mut reader, 24, &(0..=u64::MAX)),
        [7, 8888, 99_999, 1_234_567_890_123_456].repeat(6)
    );
}
