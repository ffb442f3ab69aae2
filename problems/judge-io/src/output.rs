//! Answers on standard output, and errors on standard error.

use super::{digits, Io};
use std::convert::TryFrom;
use std::fmt::Display;
use std::io::{stderr, stdout, ErrorKind, Write};
use std::process::exit;

/// What has been printed, and not yet sent.
#[derive(Default)]
pub struct Output {
    text: Vec<u8>,
    /// Lines that follow `text`. They are spelled out later, so that the next question need not wait for
    /// this answer's length, and the processor can work on several at once.
    numbers: Vec<u64>,
}

impl Output {
    /// All of it, as text.
    fn text(&mut self) -> &mut Vec<u8> {
        for number in self.numbers.drain(..) {
            digits::write(&mut self.text, number);
            self.text.push(b'\n');
        }
        &mut self.text
    }
}

impl Io {
    /// Prints a line. It is sent when the program waits for input, fails or ends.
    pub fn print(&self, line: impl Display) {
        let _ = writeln!(self.output.borrow_mut().text(), "{line}");
    }

    /// The same as [`Io::print`], faster.
    #[inline]
    pub fn print_int(&self, value: impl Into<u128>) {
        let value = value.into();
        match u64::try_from(value) {
            Ok(number) => self.output.borrow_mut().numbers.push(number),
            Err(_) => self.print(value),
        }
    }

    /// The same as [`Io::fail`], with the line of the latest token before the message.
    pub fn refuse(&self, message: String) -> ! {
        self.fail(format!("line {}: {message}", self.line()))
    }

    /// Sends the answers so far, prints `message` as one line of error, and exits with status 2.
    pub fn fail(&self, message: String) -> ! {
        self.say(message);
        exit(2)
    }

    pub(crate) fn say(&self, message: String) {
        self.flush();
        let _ = writeln!(stderr(), "{}: {message}", self.program);
    }

    pub(crate) fn flush(&self) {
        let written = stdout().write_all(self.output.borrow_mut().text());
        self.output.borrow_mut().text.clear();
        match written {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => exit(0),
            Err(error) => self.fail(format!("cannot write output: {error}")),
            Ok(()) => {}
        }
    }
}
