//! Runs compilers so that none outlives the tool, however that ends.
//!
//! They join the process group of a watchdog: a shell that kills its group when its input closes.

use std::io::{self, Result};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Output, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

enum Watchdog {
    NotStarted,
    Running(Child),
    Ended,
}

static WATCHDOG: Mutex<Watchdog> = Mutex::new(Watchdog::NotStarted);

fn watchdog() -> MutexGuard<'static, Watchdog> {
    WATCHDOG.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The same as [`Command::output`], but for its standard input, which is `input`.
pub fn output_on(command: &mut Command, input: Stdio) -> Result<Output> {
    let mut watchdog = watchdog();
    if let Watchdog::NotStarted = *watchdog {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read -r _; kill -s KILL 0"]).process_group(0);
        *watchdog = Watchdog::Running(
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?,
        );
    }
    let Watchdog::Running(leader) = &*watchdog else { return Err(io::ErrorKind::Interrupted.into()) };
    command.process_group(leader.id() as i32).stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped());
    let child = command.spawn()?;
    drop(watchdog);
    child.wait_with_output()
}

pub fn output(command: &mut Command) -> Result<Output> {
    output_on(command, Stdio::null())
}

/// Kills them all, and lets no more start.
pub(crate) fn kill_all() {
    if let Watchdog::Running(mut leader) = std::mem::replace(&mut *watchdog(), Watchdog::Ended) {
        // This closes its input first.
        let _ = leader.wait();
    }
}
