//! Ends the referee, for whatever reason, with no worker or scratch file left behind.

use crate::{console, signals};
use std::io::{Read, Result};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::Child;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What must be cleaned up after one worker.
pub struct Remains {
    pub process: Child,
    pub socket: UnixStream,
    pub scratch: PathBuf,
}

static WORKERS: Mutex<Vec<Remains>> = Mutex::new(Vec::new());

/// The list of workers. While it is held, the referee does not exit.
pub fn hold() -> MutexGuard<'static, Vec<Remains>> {
    WORKERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes Ctrl-C and its like call [`exit`], with the status that a shell gives for the signal.
pub fn on_signal() -> Result<()> {
    let mut requests = signals::catch(&signals::STOPS)?;
    std::thread::Builder::new().spawn(move || {
        let mut signal = [0];
        if requests.read_exact(&mut signal).is_ok() {
            exit(128 + i32::from(signal[0]), console::clear_progress);
        }
    })?;
    Ok(())
}

/// Only the first caller has its `last_word`. Others may have failed merely because of this one.
pub fn exit(status: i32, last_word: impl FnOnce()) -> ! {
    let mut workers = hold();
    for worker in workers.iter() {
        let _ = worker.socket.shutdown(Shutdown::Both);
    }
    for worker in workers.iter_mut() {
        let _ = worker.process.wait();
        // Another thread may still add a file or two.
        let _ = (0..10).any(|_| !worker.scratch.exists() || std::fs::remove_dir_all(&worker.scratch).is_ok());
    }
    last_word();
    std::process::exit(status)
}
