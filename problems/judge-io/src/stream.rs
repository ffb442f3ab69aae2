//! Long lists of integers. Where they share a line, 64 bytes are split at once.

use super::digits::{self, word, ONES};
use super::fields::{within, Field, Integer};
use super::reader::Reader;
use super::Io;
use std::ops::RangeInclusive;

/// The most items that are read ahead.
const RUN: usize = 1024;

impl Io {
    /// `count` integers in `range`, read as they are used. No other field may be read before the last.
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
                let item = self.integer(&range, move || format!("{} {} of {}", name, count - unread, count));
                let mut reader = self.reader.borrow_mut();
                if reader.line > reader.line_ends {
                    next = 0;
                    filled = reader.take_run(&mut run[..RUN.min(unread as usize)], range.clone());
                }
                item
            },
        ))
    }
}

impl Reader {
    /// Fills `run` while the text is numbers in `range` and single blanks. Returns how many.
    /// It stops before a token on the same line, so no caller can tell that it has read ahead.
    #[inline(always)]
    fn take_run<T: Integer>(&mut self, run: &mut [T], range: RangeInclusive<T>) -> usize {
        let mut count = 0;
        while let Some(text) = self.text.get(self.at..self.at + 64 + 24) {
            let (mut ends, mut start) = (number_ends(&text[..64]), 0);
            while ends != 0 && count < run.len() {
                let end = ends.trailing_zeros() as usize;
                let value = match end - start {
                    length @ 1..=4 => digits::join_four(word(&text[start % 64..]) as u32, length),
                    5..=19 => digits::read(&text[start % 64..]).1,
                    _ => break,
                };
                match within(value.into(), &range) {
                    Some(item) => run[count] = item,
                    None => break,
                }
                count += 1;
                start = end + 1;
                ends &= ends - 1;
            }
            if start == 0 {
                break;
            }
            self.at += start;
        }
        count
    }
}

/// A bit for each blank that a digit follows, if the 64 bytes are only digits and single blanks.
#[inline(always)]
fn number_ends(block: &[u8]) -> u64 {
    // With no early exit, the compiler checks many bytes at once.
    if !block.iter().fold(true, |is_plain, byte| is_plain & (byte.is_ascii_digit() | (*byte == b' '))) {
        return 0;
    }
    let mut blanks = 0;
    for index in 0..8 {
        // Only a blank lacks the bit 16. The product gathers each byte's mark in the top byte.
        let marks = (!word(&block[8 * index..]) >> 4) & ONES;
        blanks |= (marks.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * index);
    }
    let are_single = blanks & (blanks << 1) == 0;
    if are_single {
        blanks << 1 >> 1
    } else {
        0
    }
}

/// The slow path gives the same items, so only this can tell that the fast ones are taken.
#[test]
fn plain_numbers_take_the_fast_paths() {
    let mut reader = Reader::default();
    reader.text = format!("5\n6 {}", "7 8888 99999 1234567890123456789 ".repeat(9)).into_bytes();
    assert_eq!([reader.take_digits(Some), reader.take_digits(Some)], [Some(5), Some(6)]);

    let mut run = [0; 24];
    assert_eq!(reader.take_run(&mut run, 0..=!0_u64), 24);
    assert_eq!(run[..], [7, 8888, 99_999, 1_234_567_890_123_456_789].repeat(6)[..]);
}
