//! A tool's own output.

use anyhow::{Context, Result, bail, ensure};
use std::io::{ErrorKind, IsTerminal, Write, stderr, stdout};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{env, fmt};

/// The command as the user typed it, for messages.
pub static NAME: OnceLock<String> = OnceLock::new();

static OUTPUT_CLOSED: AtomicBool = AtomicBool::new(false);
static PROGRESS_SHOWN: AtomicBool = AtomicBool::new(false);

/// Before `main`, Rust puts /dev/null in the place of a closed output. So this runs earlier still,
/// which no safe interface offers.
#[used]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_os = "macos"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn look_at_output() {
        // SAFETY: no pointer is passed. The safe wrappers take it for granted that the file is open.
        OUTPUT_CLOSED.store(unsafe { libc::fcntl(1, libc::F_GETFD) } < 0, Relaxed);
    }
    look_at_output
};

/// The error when whoever read the output has left, as `head` does. It is no reason to complain.
#[derive(Debug)]
pub struct ReaderLeft;

impl fmt::Display for ReaderLeft {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the output's reader has left")
    }
}

/// Writes to standard output.
pub fn print(text: &str) -> Result<()> {
    print_bytes(text.as_bytes())
}

pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    ensure!(!OUTPUT_CLOSED.load(Relaxed), "cannot write output: it is closed");
    clear_progress();
    match stdout().write_all(bytes).and_then(|()| stdout().flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => bail!(ReaderLeft),
        written => written.context("cannot write output"),
    }
}

/// Writes one line to standard error, under the command's name.
pub fn note(message: &str) {
    detail(&format!("{}: {message}\n", NAME.get().map_or("referee", String::as_str)));
}

/// Writes a note, unless the same has been written before.
pub fn note_once(message: &str) {
    static NOTED: Mutex<Vec<String>> = Mutex::new(Vec::new());
    let mut noted = NOTED.lock().unwrap_or_else(PoisonError::into_inner);
    if !noted.iter().any(|earlier| earlier == message) {
        noted.push(message.into());
        note(message);
    }
}

/// Writes lines to standard error as they are.
pub fn detail(lines: &str) {
    clear_progress();
    let _ = stderr().write_all(lines.as_bytes());
}

/// On a terminal, shows a line that the next output replaces.
pub fn progress(text: &str) {
    if stderr().is_terminal() {
        PROGRESS_SHOWN.store(true, Relaxed);
        let _ = write!(stderr(), "\r\x1b[K{text}");
    }
}

pub fn clear_progress() {
    if PROGRESS_SHOWN.swap(false, Relaxed) {
        let _ = write!(stderr(), "\r\x1b[K");
    }
}

pub fn may_colour() -> bool {
    env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
