//! Turns proconio's panics on bad input into our one-line errors. They are known by their wording.

use crate::fields::shown;
use crate::Io;
use std::cell::RefCell;
use std::panic;
use std::rc::{Rc, Weak};
use std::sync::Once;

thread_local! {
    static CURRENT: RefCell<Weak<Io>> = const { RefCell::new(Weak::new()) };
}

/// proconio's fields panic on bad input. From now on `io` reports that, as one line and status 2.
/// Any other panic goes its usual way, after the answers so far.
pub fn report_to(io: Io) -> Rc<Io> {
    static HOOK: Once = Once::new();
    let io = Rc::new(io);
    CURRENT.set(Rc::downgrade(&io));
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
    io
}

/// What is wrong with the input, if `message` is one of proconio's.
fn complaint(io: &Io, message: &str) -> Option<String> {
    if message.starts_with("failed to get the next token") {
        return Some("expected a value, found the end of input".to_string());
    }
    let expected = if message.starts_with("failed to parse the input") {
        message.split(" to the value of type `").nth(1)?.split('`').next()?
    } else if message.starts_with("attempted to read the value") {
        message.split(" as a ").nth(1)?.split(':').next()?
    } else {
        return None;
    };
    let reader = io.reader.try_borrow().ok()?;
    let token = reader.text[..reader.at].split_whitespace().next_back()?;
    Some(format!("expected {expected}, found {:?}", shown(token)))
}
