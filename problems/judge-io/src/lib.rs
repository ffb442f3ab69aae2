//! Checked input for proconio's `input!`, buffered answers, and one-line errors.
//!
//! [`run`] hands out an [`Io`]. Its methods stand in three modules: `fields` reads checked
//! integers, `source` serves proconio's own fields, and `output` prints and fails.

#![warn(missing_docs)]

mod digits;
mod earlier;
mod fields;
#[cfg(feature = "local")]
pub mod local;
mod output;
mod reader;
mod source;
mod utf8;

pub use self::earlier::Int;
pub use self::fields::{Field, Integer, Ranged};
pub use self::source::Tokens;

use self::output::Output;
use self::reader::Reader;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// A program's standard input and output.
pub struct Io {
    program: &'static str,
    reader: RefCell<Reader>,
    /// How many values of the latest stream are still to be read.
    unread: Cell<u32>,
    /// The value of the token that a source has just handed out, if that is plain digits.
    plain_value: Cell<Option<u64>>,
    output: RefCell<Output>,
}

/// Calls `answer`, and then sends what it has printed. Errors and warnings open with `program`.
pub fn run(program: &'static str, answer: impl FnOnce(&Io)) {
    let reader = RefCell::new(Reader::new());
    let io = Rc::new(Io {
        program,
        reader,
        unread: Cell::new(0),
        plain_value: Cell::new(None),
        output: RefCell::default(),
    });
    source::report_panics_to(&io);
    answer(&io);
    io.flush();
}

impl Io {
    /// Whether no token is left. The answers so far are sent before any wait for input.
    #[inline]
    pub fn at_end(&self) -> bool {
        let has_token = self.reader.borrow_mut().find_token();
        !has_token && self.ends_while_waiting()
    }

    #[cold]
    fn ends_while_waiting(&self) -> bool {
        let mut reader = self.reader.borrow_mut();
        while !reader.find_token() {
            if reader.ended {
                return true;
            }
            self.flush();
            reader.refill().unwrap_or_else(|error| self.fail(format!("cannot read input: {error}")));
        }
        false
    }

    /// Calls `answer` until the input ends. That is at least once, so empty input is an error.
    pub fn each_question(&self, mut answer: impl FnMut()) {
        // With one call only, the compiler puts `answer` in its place.
        loop {
            answer();
            if self.at_end() {
                break;
            }
        }
    }

    /// Warns if anything follows what has been read. `last` names that, as in "card".
    pub fn expect_end(&self, last: &str) {
        self.reader.borrow_mut().end_if_typed();
        if !self.at_end() {
            self.say(format!("line {}: warning: ignored what follows the last {last}", self.line()));
        }
    }

    /// The line of the latest token.
    fn line(&self) -> u64 {
        self.reader.borrow().line
    }
}
