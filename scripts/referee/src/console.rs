//! The referee's own output.

use crate::{Result, shutdown};
use std::io::{ErrorKind, IsTerminal, Write, stderr, stdout};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The command as the user typed it, for messages.
pub static NAME: OnceLock<String> = OnceLock::new();

static OUTPUT_CLOSED: AtomicBool = AtomicBool::new(false);
static PROGRESS_SHOWN: AtomicBool = AtomicBool::new(false);

/// Before `main`, Rust puts /dev/null in the place of a closed output. So this runs earlier still.
#[used]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_os = "macos"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn look_at_output() {
        // SAFETY: no pointer is passed.
        OUTPUT_CLOSED.store(unsafe { libc::fcntl(1, libc::F_GETFD) } < 0, Relaxed);
    }
    look_at_output
};

/// Writes to standard output. If its reader has left, ends quietly, as other commands do.
pub fn print(text: &str) -> Result<()> {
    if OUTPUT_CLOSED.load(Relaxed) {
        return Err("cannot write output: it is closed".into());
    }
    clear_progress();
    let written = stdout().write_all(text.as_bytes());
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => shutdown::exit(128 + libc::SIGPIPE, || {}),
        written => written.map_err(|error| format!("cannot write output: {error}")),
    }
}

/// Writes one line to standard error, under the command's name.
pub fn note(message: &str) {
    clear_progress();
    let _ = writeln!(stderr(), "{}: {message}", NAME.get().map_or("referee", String::as_str));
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
