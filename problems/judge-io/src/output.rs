//! Answers on standard output, and errors on standard error.

use super::Io;
use std::convert::TryFrom;
use std::fmt::Display;
use std::io::{stderr, stdout, ErrorKind, Write};
use std::process::exit;

/// The digits of a 64-bit number, and a line end.
const LONGEST_LINE: usize = 21;

impl Io {
    /// Prints a line. It is sent when the program waits for input, fails or ends.
    pub fn print(&self, line: impl Display) {
        let _ = writeln!(self.output.borrow_mut(), "{line}");
    }

    /// The same as [`Io::print`], faster.
    #[inline]
    pub fn print_int(&self, value: impl Into<u128>) {
        let value = value.into();
        let Ok(mut rest) = u64::try_from(value) else { return self.print(value) };
        let digits = rest.checked_ilog10().unwrap_or(0) as usize + 1;
        // Adding a fixed size and cutting it back is quicker than adding an exact one.
        let mut output = self.output.borrow_mut();
        let start = output.len();
        output.extend_from_slice(&[b'\n'; LONGEST_LINE]);
        output.truncate(start + digits + 1);
        for digit in output[start..start + digits].iter_mut().rev() {
            *digit = b'0' + (rest % 10) as u8;
            rest /= 10;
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
        let written = stdout().write_all(&self.output.borrow());
        self.output.borrow_mut().clear();
        match written {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => exit(0),
            Err(error) => self.fail(format!("cannot write output: {error}")),
            Ok(()) => {}
        }
    }
}
