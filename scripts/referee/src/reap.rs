//! Collects ended children, with what they used.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// Processor time.
    pub seconds: f64,
    /// Peak resident bytes.
    pub memory: f64,
}

/// `wait4` on any child. The id is 0 if `WNOHANG` found all of them running; `None` if none is left.
pub fn reap(flags: i32) -> Option<(i32, ExitStatus, Usage)> {
    let mut status = 0;
    // SAFETY: zeros are a valid `rusage`, and both pointers outlive the call.
    let (id, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(-1, &mut status, flags, &mut usage), usage)
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    let (seconds, memory) =
        (seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss as f64 * unit);
    (id >= 0).then_some((id, ExitStatus::from_raw(status), Usage { seconds, memory }))
}
