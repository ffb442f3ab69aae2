//! Collects ended children, with what they used.
//!
//! This calls libc itself, as rustix has neither `wait4` nor the id that `waitid` reports.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

/// The bytes in a unit of the peak memory that the system reports.
pub const PEAK_UNIT: f64 = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// Processor time.
    pub seconds: f64,
    /// Resident bytes.
    pub memory: f64,
}

#[derive(Debug, PartialEq)]
pub enum Children {
    None,
    Running,
    /// The one of this id has ended, and is still to be collected.
    Ended(i32),
}

pub fn peek() -> Children {
    match report(libc::P_ALL, 0, libc::WEXITED | libc::WNOWAIT) {
        None => Children::None,
        Some((0, _)) => Children::Running,
        Some((id, code)) if is_an_end(code) => Children::Ended(id),
        Some((id, _)) => {
            // macOS reports a stopped child unasked. The report is taken, or it would hide the others.
            report(libc::P_PID, id, libc::WSTOPPED | libc::WCONTINUED);
            Children::Running
        }
    }
}

fn is_an_end(code: i32) -> bool {
    [libc::CLD_EXITED, libc::CLD_KILLED, libc::CLD_DUMPED].contains(&code)
}

/// The id of a child that has news, or 0, and the kind of news. `None` if there is no such child.
fn report(kind: libc::idtype_t, id: i32, flags: i32) -> Option<(i32, i32)> {
    // SAFETY: zeros are a valid `siginfo_t`, which outlives the call.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        let failed = libc::waitid(kind, id as libc::id_t, &mut info, flags | libc::WNOHANG) != 0;
        if failed { None } else { Some((info.si_pid(), info.si_code)) }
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
    let memory = usage.ru_maxrss as f64 * PEAK_UNIT;
    (
        ExitStatus::from_raw(status),
        Usage { seconds: seconds(usage.ru_utime) + seconds(usage.ru_stime), memory },
    )
}
