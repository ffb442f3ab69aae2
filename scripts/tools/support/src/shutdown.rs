//! Ends a tool, for whatever reason, with no worker, compiler or scratch folder left behind.

use crate::console;
use crate::signals;
use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGINT, SIGQUIT};
use signal_hook::iterator::Signals;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::{self, Path, PathBuf};
use std::process::Child;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, thread};

/// How often a scratch folder is removed, since another thread or a compiler may still add to it.
const TRIES: usize = 20;

/// What must be cleaned up.
pub struct Leftovers {
    /// Each with the socket whose closing ends it.
    pub workers: Vec<(Child, UnixStream)>,
    pub folders: Vec<PathBuf>,
    /// The program that has been given the terminal.
    pub foreground: Option<Pid>,
    /// Whether Ctrl-C is that program's. It stays so once that has ended, which may be before we see the key.
    pub ignores_keys: bool,
}

static LEFTOVERS: Mutex<Leftovers> =
    Mutex::new(Leftovers { workers: Vec::new(), folders: Vec::new(), foreground: None, ignores_keys: false });

impl Leftovers {
    pub fn clean_up(&mut self) {
        crate::child::kill_all();
        if let Some(program) = self.foreground {
            let _ = kill_process(program, Signal::KILL);
        }
        for (_, socket) in &self.workers {
            let _ = socket.shutdown(Shutdown::Both);
        }
        for (worker, _) in &mut self.workers {
            let _ = worker.wait();
        }
        for folder in &self.folders {
            for _ in 0..TRIES {
                if !folder.exists() || fs::remove_dir_all(folder).is_ok() {
                    break;
                }
                thread::sleep(Duration::from_millis(5));
            }
        }
    }
}

/// While this is held, the tool does not exit.
pub fn hold() -> MutexGuard<'static, Leftovers> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes a folder in `parent`, which lasts until the tool exits.
pub fn scratch_in(parent: &Path) -> Result<PathBuf> {
    let mut leftovers = hold();
    let folder = path::absolute(parent).and_then(tempfile::tempdir_in);
    let folder = folder.context("cannot make a temporary folder")?.keep();
    leftovers.folders.push(folder.clone());
    Ok(folder)
}

/// Makes Ctrl-C and its like call [`exit`], with the status that a shell gives for the signal.
pub fn on_signal() -> Result<()> {
    let mut requests = Signals::new(signals::stops()).context("cannot catch signals")?;
    thread::Builder::new().spawn(move || {
        for signal in requests.forever() {
            let is_from_keyboard = signal == SIGINT || signal == SIGQUIT;
            if !is_from_keyboard || !hold().ignores_keys {
                exit(128 + signal, console::clear_progress);
            }
        }
    })?;
    Ok(())
}

/// Only the first caller gets to `report`. Others may have failed merely because of this one.
pub fn exit(status: i32, report: impl FnOnce()) -> ! {
    let mut leftovers = hold();
    leftovers.clean_up();
    report();
    std::process::exit(status)
}
