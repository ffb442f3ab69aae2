//! Checked input for proconio's `input!`, buffered answers, and one-line errors.

#![warn(missing_docs)]

mod fields;
mod integer;
#[cfg(feature = "local")]
pub mod local;
mod reader;
pub use self::fields::{Ranged, Stream, Tokens};
pub use self::integer::Integer;
use std::io::{stderr, stdout, ErrorKind, Write};
use std::{cell::Cell, cell::RefCell, fmt::Display, ops::RangeInclusive, process::exit};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// A program's standard input and output.
pub struct Io {
    program: &'static str,
    reader: RefCell<reader::Reader>,
    /// The items that the latest stream has left.
    unread: Cell<u32>,
    /// Whether a new stream is asking whose source it has been lent.
    has_unclaimed_stream: Cell<bool>,
    output: RefCell<Vec<u8>>,
}

/// Calls `answer`. Errors and warnings open with `program`.
pub fn run(program: &'static str, answer: impl FnOnce(&Io)) {
    let io = Io {
        program,
        reader: RefCell::default(),
        unread: Cell::new(0),
        has_unclaimed_stream: Cell::new(false),
        output: RefCell::default(),
    };
    #[cfg(feature = "local")]
    let io = local::panics::report_to(io);
    answer(&io);
}

impl Io {
    /// The source for `input! { from io.source(), .. }`. It reads as input arrives.
    pub fn source(&self) -> Tokens<'_> {
        Tokens { io: self, text: self.reader.borrow().text.clone() }
    }

    /// The field for an integer in `range`.
    pub fn ranged<N, T>(&self, name: N, range: RangeInclusive<T>) -> Ranged<'_, N, T> {
        Ranged { io: self, name, range }
    }

    /// The field for `count` integers in `range`, which are read as they are used. No other field may be
    /// read before the last.
    pub fn stream<N, T>(&self, name: N, count: u32, range: RangeInclusive<T>) -> Stream<'_, N, T> {
        Stream { item: self.ranged(name, range), count }
    }

    /// Whether no token is left. Sends the answers so far before it waits.
    #[cfg_attr(feature = "local", inline)]
    pub fn at_end(&self) -> bool {
        let mut reader = self.reader.borrow_mut();
        while !reader.find_token() && !reader.has_ended {
            self.flush();
            reader.refill().unwrap_or_else(|error| self.fail(format!("cannot read input: {}", error)));
        }
        reader.at == reader.text.len()
    }

    /// Calls `answer` until the input ends, and at least once.
    pub fn each_question(&self, mut answer: impl FnMut()) {
        answer();
        while !self.at_end() {
            answer();
        }
    }

    /// Warns if anything follows what has been read. `last` names that, as in "card".
    pub fn expect_end(&self, last: &str) {
        // At a terminal, the prompt should come back without a Ctrl-D.
        #[cfg(feature = "local")]
        if std::io::IsTerminal::is_terminal(&std::io::stdin()) {
            self.reader.borrow_mut().has_ended = true;
        }
        if !self.at_end() {
            self.flush();
            let place = format!("{}: line {}", self.program, self.reader.borrow().lines_before_token + 1);
            let _ = writeln!(stderr(), "{}: warning: ignored what follows the last {}", place, last);
        }
    }

    /// Prints a line. It is sent when the program waits for input, fails or ends.
    pub fn print(&self, line: impl Display) {
        let _ = writeln!(self.output.borrow_mut(), "{}", line);
    }

    /// [`Io::fail`], with the line of the latest token.
    pub fn refuse(&self, message: String) -> ! {
        self.fail(format!("line {}: {}", self.reader.borrow().lines_before_token + 1, message))
    }

    /// Prints one line of error, and exits with status 2.
    pub fn fail(&self, message: String) -> ! {
        self.flush();
        let _ = writeln!(stderr(), "{}: {}", self.program, message);
        exit(2)
    }

    fn flush(&self) {
        match stdout().write_all(&self.output.replace(Vec::new())) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => exit(0),
            Err(error) => self.fail(format!("cannot write output: {}", error)),
            Ok(()) => {}
        }
    }
}

impl Drop for Io {
    fn drop(&mut self) {
        self.flush();
    }
}
