//! Answers on standard output, and errors on standard error.

use super::Io;
use std::convert::TryFrom;
use std::fmt::Display;
use std::io::{stderr, stdout, ErrorKind, Write};
use std::process::exit;

impl Io {
    /// Prints a line. It is sent when the program waits for input, fails or ends.
    pub fn print(&self, line: impl Display) {
        let _ = writeln!(self.output.borrow_mut(), "{line}");
    }

    /// The same as [`Io::print`], faster.
    pub fn print_int(&self, value: impl Into<u128>) {
        let value = value.into();
        let Ok(mut rest) = u64::try_from(value) else { return self.print(value) };
        let mut output = self.output.borrow_mut();
        let start = output.len();
        // The digits come out backward, and 0 has one too.
        while rest > 0 || output.len() == start {
            output.push(b'0' + (rest % 10) as u8);
            rest /= 10;
        }
        output[start..].reverse();
        output.push(b'\n');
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
        match stdout().write_all(&self.output.take()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => exit(0),
            Err(error) => self.fail(format!("cannot write output: {error}")),
            Ok(()) => {}
        }
    }
}
