//! Collects ended children, with what they used.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// Processor time.
    pub seconds: f64,
    /// Resident bytes.
    pub memory: f64,
}

/// The id of a child that has ended, without collecting it. It is 0 if all of them still run, and
/// `None` if there is no child.
pub fn peek() -> Option<i32> {
    // SAFETY: zeros are a valid `siginfo_t`, which outlives the call.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        (libc::waitid(libc::P_ALL, 0, &mut info, flags) == 0).then(|| info.si_pid())
    }
}

/// Waits for the child `id`. Its memory is its peak.
pub fn reap(id: i32) -> (ExitStatus, Usage) {
    let mut status = 0;
    // SAFETY: zeros are a valid `rusage`, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(id, &mut status, 0, &mut usage);
        usage
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    let memory = usage.ru_maxrss as f64 * unit;
    (
        ExitStatus::from_raw(status),
        Usage { seconds: seconds(usage.ru_utime) + seconds(usage.ru_stime), memory },
    )
}
