//! Runs programs within limits, and leaves nothing behind.
//!
//! A `pool` has several `runner`s. Each is the handle on a `worker` process, which starts and watches
//! the programs. The two talk as `wire` says.

pub mod pool;
pub mod program;
pub mod runner;
pub mod shutdown;
pub mod signals;
pub mod wire;
pub mod worker;

use rustix::fs::{FlockOperation, flock};
use rustix::io::Errno;
use std::fs::File;

/// Locks the file until it is closed. Returns false if another process has it, unless told to `wait`.
pub fn lock(file: &File, wait: bool) -> bool {
    let operation =
        if wait { FlockOperation::LockExclusive } else { FlockOperation::NonBlockingLockExclusive };
    // A file system that has no locks is no reason to stop.
    flock(file, operation) != Err(Errno::WOULDBLOCK)
}
