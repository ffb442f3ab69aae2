//! Checked fields for `input!`, buffered answers, one-line errors.

#[cfg(feature = "local")]
pub mod local;
mod reader;

use self::reader::Reader;
use std::io::{self, ErrorKind, Write};
use std::{cell::RefCell, convert::TryFrom, fmt::Display, ops::RangeInclusive, process::exit};

pub struct Io {
    program: &'static str,
    reader: RefCell<Reader>,
    output: RefCell<Vec<u8>>,
}

pub struct Field<T>(pub T);

pub trait Int: Into<i128> + TryFrom<i128> + Copy + 'static {}
impl<T: Into<i128> + TryFrom<i128> + Copy + 'static> Int for T {}

pub fn run(program: &'static str, answer: impl FnOnce(&Io)) {
    let io = Io { program, reader: Reader::new().into(), output: Vec::new().into() };
    answer(&io);
    io.flush();
}

impl Io {
    pub fn int<T: Int>(&self, name: &str, range: RangeInclusive<T>) -> Field<T> {
        Field(self.read(&range, || name.into()))
    }

    /// `count` integers, read only as they are used: so this field must be the last.
    pub fn stream<'a, T: Int>(
        &'a self,
        name: &'a str,
        count: u32,
        range: RangeInclusive<T>,
    ) -> Field<impl ExactSizeIterator<Item = T> + 'a> {
        let name = move |i| format!("{} {} of {}", name, i + 1, count);
        Field((0..count).map(
            #[inline(always)]
            move |i| self.read(&range, move || name(i)),
        ))
    }

    #[inline(always)]
    fn read<T: Int>(&self, range: &RangeInclusive<T>, name: impl Fn() -> String) -> T {
        let (min, max) = ((*range.start()).into(), (*range.end()).into());
        let plain = self.reader.borrow_mut().plain();
        let value = plain.or_else(|| self.integer());
        match value.filter(|&value| min <= value && value <= max).map(T::try_from) {
            Some(Ok(value)) => value,
            _ => self.reject(name(), value, min, max),
        }
    }

    #[cold]
    fn integer(&self) -> Option<i128> {
        self.at_end();
        let mut reader = self.reader.borrow_mut();
        reader.plain().or_else(|| reader.integer())
    }

    fn reject(&self, name: String, value: Option<i128>, min: i128, max: i128) -> ! {
        let token = self.reader.borrow().token();
        self.refuse(match value {
            None if token.is_empty() => format!("{}: expected an integer, found the end of input", name),
            None => format!("{}: expected an integer, found {:?}", name, token),
            Some(value) if value < min => format!("{} must be at least {}, found {}", name, min, token),
            Some(_) => format!("{} must be at most {}, found {}", name, max, token),
        })
    }

    /// Sends the answers so far before any wait for input.
    pub fn at_end(&self) -> bool {
        let mut reader = self.reader.borrow_mut();
        while !reader.find_token() && !reader.ended {
            self.flush();
            reader.refill().unwrap_or_else(|error| self.fail(format!("cannot read input: {}", error)));
        }
        !reader.find_token()
    }

    pub fn each_question(&self, mut answer: impl FnMut()) {
        answer();
        while !self.at_end() {
            answer();
        }
    }

    pub fn expect_end(&self, last: &str) {
        #[cfg(feature = "local")]
        self.end_typed_input();
        if !self.at_end() {
            let line = self.reader.borrow().line;
            self.say(format!("line {}: warning: ignored what follows the last {}", line, last));
        }
    }

    pub fn print(&self, line: impl Display) {
        let _ = writeln!(self.output.borrow_mut(), "{}", line);
    }

    /// The same, faster.
    pub fn print_int(&self, value: impl Into<u128>) {
        let mut rest = match value.into() {
            wide if wide >> 64 > 0 => return self.print(wide),
            narrow => narrow as u64,
        };
        let mut output = self.output.borrow_mut();
        let start = output.len();
        while rest > 0 || output.len() == start {
            output.push(b'0' + (rest % 10) as u8);
            rest /= 10;
        }
        output[start..].reverse();
        output.push(b'\n');
    }

    /// Fails, blaming the last token's line.
    pub fn refuse(&self, message: String) -> ! {
        self.fail(format!("line {}: {}", self.reader.borrow().line, message))
    }

    pub fn fail(&self, message: String) -> ! {
        self.say(message);
        exit(2)
    }

    fn say(&self, message: String) {
        self.flush();
        let _ = writeln!(io::stderr(), "{}: {}", self.program, message);
    }

    fn flush(&self) {
        match io::stdout().write_all(&self.output.replace(Vec::new())) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => exit(0),
            Err(error) => self.fail(format!("cannot write output: {}", error)),
            Ok(()) => {}
        }
    }
}
