//! Makes [`Io`] a source for proconio, whose own fields then fail as ours do.

use super::digits::PLAIN_DIGITS;
use super::Io;
use proconio::source::Source;
use std::cell::RefCell;
use std::io::Empty;
use std::rc::{Rc, Weak};
use std::sync::Once;
use std::{panic, str};

/// The source for `input! { from io.source(), .. }`. It reads as input arrives.
pub struct Tokens<'a> {
    io: &'a Io,
    /// A copy of the latest token, as the reader may move on while it is in use. Most tokens are
    /// a few digits, which need no allocation.
    digits: [u8; PLAIN_DIGITS],
    other: String,
}

impl Io {
    /// A source for any of proconio's fields, and for [`Io::ranged`].
    #[inline]
    pub fn source(&self) -> Tokens<'_> {
        Tokens { io: self, digits: [0; PLAIN_DIGITS], other: String::new() }
    }

    /// Shows the next token to `look`, unless the input has ended or the token is not text.
    #[cold]
    pub(crate) fn take_token<T>(&self, look: impl FnOnce(&str) -> T) -> Option<T> {
        self.at_end();
        self.reader.borrow_mut().take_token().map(look)
    }
}

impl Source<Empty> for Tokens<'_> {
    #[inline(always)]
    fn next_token(&mut self) -> Option<&str> {
        let Tokens { io, digits, other } = self;
        io.expect_no_stream();
        if let Some((count, value)) = io.reader.borrow_mut().take_plain_digits(digits) {
            io.plain_value.set(Some(value));
            // SAFETY: so many bytes are ASCII digits.
            return Some(unsafe { str::from_utf8_unchecked(&digits[..count]) });
        }
        io.take_token(|token| token.clone_into(other))?;
        Some(other)
    }

    fn is_empty(&mut self) -> bool {
        self.io.at_end()
    }
}

thread_local! {
    static CURRENT: RefCell<Weak<Io>> = const { RefCell::new(Weak::new()) };
}

/// proconio's fields panic on bad input. From now on `io` reports that, as one line and status 2.
/// Any other panic goes its usual way, after the answers so far.
pub(crate) fn report_panics_to(io: &Rc<Io>) {
    static HOOK: Once = Once::new();
    CURRENT.set(Rc::downgrade(io));
    HOOK.call_once(|| {
        let usual_hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let io = CURRENT.try_with(|current| current.borrow().upgrade()).ok().flatten();
            // A panic in the middle of printing leaves the output in use.
            if let Some(io) = io.filter(|io| io.output.try_borrow_mut().is_ok()) {
                let message = panic.payload().downcast_ref::<String>();
                match message.and_then(|message| complaint(&io, message)) {
                    Some(complaint) => io.refuse(complaint),
                    None => io.flush(),
                }
            }
            usual_hook(panic)
        }));
    });
}

/// What is wrong with the input, if `message` is one of proconio's.
fn complaint(io: &Io, message: &str) -> Option<String> {
    let token = io.reader.try_borrow().ok()?.shown_token();
    let expected = if message.starts_with("failed to get the next token") {
        if token.is_empty() {
            return Some("expected a value, found the end of input".to_string());
        }
        "UTF-8 text of under 16 MiB"
    } else if message.starts_with("failed to parse the input") {
        message.split(" to the value of type `").nth(1)?.split('`').next()?
    } else if message.starts_with("attempted to read the value") {
        message.split(" as a ").nth(1)?.split(':').next()?
    } else {
        return None;
    };
    Some(format!("expected {expected}, found {token:?}"))
}
