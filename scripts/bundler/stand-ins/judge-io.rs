//! Checked integers in, buffered lines out. Bad input is status 2.

use std::cell::{Cell, RefCell};
use std::io::{stdin, stdout, BufRead, BufReader, BufWriter, Stdin, Stdout, Write};
use std::{convert::TryFrom, fmt::Display, ops::RangeInclusive, process::exit};

pub struct Io {
    input: RefCell<BufReader<Stdin>>,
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
    let (input, output) = (BufReader::new(stdin()).into(), BufWriter::new(stdout()).into());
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
        let sign = self.take_while(|byte| !is_in_token(byte)).filter(|byte| b"+-".contains(byte));
        self.input.borrow_mut().consume(usize::from(sign.is_some()));
        // A number beyond 64 bits has no size, and is refused.
        let (mut size, mut has_digits) = (Some(0u64), false);
        let next = self.take_while(|byte| {
            if byte.is_ascii_digit() {
                size = size.and_then(|size| size.checked_mul(10)?.checked_add(u64::from(byte - b'0')));
                has_digits = true;
            }
            byte.is_ascii_digit()
        });
        let signed = |size| if sign == Some(b'-') { -i128::from(size) } else { i128::from(size) };
        match size.and_then(|size| T::try_from(signed(size)).ok()) {
            Some(value) if has_digits && range.contains(&value) && !next.map_or(false, is_in_token) => value,
            _ => self.refuse(format!("{}: expected an integer within its limits", name)),
        }
    }

    /// Takes bytes while they are `wanted`, and shows the next. The answers so far are sent before any wait.
    #[inline(always)]
    fn take_while(&self, mut wanted: impl FnMut(u8) -> bool) -> Option<u8> {
        let mut input = self.input.borrow_mut();
        loop {
            let count = input.buffer().iter().take_while(|&&byte| wanted(byte)).count();
            input.consume(count);
            if let Some(&next) = input.buffer().first() {
                return Some(next);
            }
            let _ = self.output.borrow_mut().flush();
            input.fill_buf().ok()?.first()?;
        }
    }

    /// Moves to the next token, and tells if there is none.
    pub fn at_end(&self) -> bool {
        self.take_while(|byte| !is_in_token(byte)).is_none()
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
