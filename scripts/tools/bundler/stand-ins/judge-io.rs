//! Checked integers in, buffered lines out. Bad input is status 2.

use std::cell::{Cell, RefCell};
use std::io::{stdin, stdout, BufRead, BufReader, BufWriter, Stdout, Write};
use std::{convert::TryFrom, fmt::Display, iter, ops::RangeInclusive, process::exit};

pub struct Io {
    /// What has arrived and is unread, backwards, so that `pop` takes the next byte.
    input: RefCell<Vec<u8>>,
    output: RefCell<BufWriter<Stdout>>,
    /// How many values of the latest stream are still to be read.
    #[cfg(feature = "stream")]
    unread: Cell<u32>,
}

pub trait Integer: TryFrom<i128> + Copy + PartialOrd + 'static {}
impl<T: TryFrom<i128> + Copy + PartialOrd + 'static> Integer for T {}

/// The value of a field of `input!`.
pub struct Field<T>(pub T);

pub fn run(_program: &str, answer: impl FnOnce(&Io)) {
    let (input, output) = (Vec::new().into(), BufWriter::new(stdout()).into());
    answer(&Io {
        input,
        output,
        #[cfg(feature = "stream")]
        unread: Cell::new(0),
    });
}

/// Any byte but visible ASCII separates tokens. Only UTF-16 has 0xFE and 0xFF, and is refused.
fn is_in_token(byte: u8) -> bool {
    byte.is_ascii_graphic() || byte >= 0xFE
}

impl Io {
    pub fn source(&self) -> &Io {
        self
    }

    pub fn ranged<T: Integer>(&self, name: &str, range: RangeInclusive<T>) -> Field<T> {
        #[cfg(feature = "stream")]
        self.open_field(0);
        Field(self.integer(name, &range))
    }

    pub fn int<T: Integer>(&self, name: &str, range: RangeInclusive<T>) -> Field<T> {
        self.ranged(name, range)
    }

    /// `count` integers, read only as they are used.
    #[cfg(feature = "stream")]
    pub fn stream<'a, T: Integer>(
        &'a self,
        name: &'a str,
        count: u32,
        range: RangeInclusive<T>,
    ) -> Field<impl ExactSizeIterator<Item = T> + 'a> {
        self.open_field(count);
        Field((0..count).map(move |index| {
            self.unread.set(count - index - 1);
            self.integer(name, &range)
        }))
    }

    /// Starts a field that leaves so many values to be read later.
    #[cfg(feature = "stream")]
    fn open_field(&self, unread: u32) {
        if self.unread.replace(unread) > 0 {
            self.refuse("a field follows an unfinished stream".to_string());
        }
    }

    fn integer<T: Integer>(&self, name: &str, range: &RangeInclusive<T>) -> T {
        let mut bytes = self.bytes();
        let first = bytes.find(|&byte| is_in_token(byte));
        let has_sign = first == Some(b'+') || first == Some(b'-');
        let leading = if has_sign { bytes.next() } else { first };
        let mut rest = bytes.take_while(|&byte| is_in_token(byte));

        // Anything but digits, or a number beyond 64 bits, has no size.
        let digit = |byte: u8| char::from(byte).to_digit(10).map(u64::from);
        let append = |size: u64, byte| size.checked_mul(10)?.checked_add(digit(byte)?);
        let size = leading.and_then(digit).and_then(|size| rest.try_fold(size, append));
        let signed = size.map(i128::from).map(|size| if first == Some(b'-') { -size } else { size });
        match signed.map(T::try_from) {
            Some(Ok(value)) if range.contains(&value) => value,
            _ => self.refuse(format!("{}: expected an integer within its limits", name)),
        }
    }

    fn bytes(&self) -> impl Iterator<Item = u8> + '_ {
        let mut input = self.input.borrow_mut();
        iter::from_fn(move || {
            if input.is_empty() {
                self.refill(&mut input);
            }
            input.pop()
        })
    }

    /// Sends the answers so far, and then takes all that one read gives.
    #[cold]
    fn refill(&self, input: &mut Vec<u8>) {
        let _ = self.output.borrow_mut().flush();
        input.extend(BufReader::new(stdin()).fill_buf().unwrap_or(&[]).iter().rev());
    }

    /// Whether no token is left. The first byte of one is put back.
    pub fn at_end(&self) -> bool {
        let first = self.bytes().find(|&byte| is_in_token(byte));
        self.input.borrow_mut().extend(first);
        first.is_none()
    }

    pub fn each_question(&self, mut answer: impl FnMut()) {
        answer();
        while !self.at_end() {
            answer();
        }
    }

    pub fn expect_end(&self, last: &str) {
        if !self.at_end() {
            eprintln!("warning: ignored what follows the last {}", last);
        }
    }

    pub fn print(&self, line: impl Display) {
        let _ = writeln!(self.output.borrow_mut(), "{}", line);
    }

    pub fn print_int(&self, value: impl Into<u128>) {
        self.print(value.into());
    }

    pub fn fail(&self, message: String) -> ! {
        self.refuse(message)
    }

    pub fn refuse(&self, message: String) -> ! {
        let _ = self.output.borrow_mut().flush();
        eprintln!("{}", message);
        exit(2)
    }
}

/// Lets proconio's `input!` bind these fields. They do their own reading.
#[cfg(feature = "proconio")]
mod for_proconio {
    use super::{Field, Io};
    use proconio::source::{RuntimeReadable, Source};
    use std::io::{BufRead, Empty};

    impl Source<Empty> for &Io {
        fn next_token(&mut self) -> Option<&str> {
            None
        }

        fn is_empty(&mut self) -> bool {
            self.at_end()
        }
    }

    impl<T> RuntimeReadable for Field<T> {
        type Output = T;

        fn read<R: BufRead, S: Source<R>>(self, _: &mut S) -> T {
            self.0
        }
    }
}
