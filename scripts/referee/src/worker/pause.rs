//! Suspends the running programs on Ctrl-Z, which does not reach their process groups.

use libc::{SIG_DFL, SIG_UNBLOCK, SIGCONT, SIGSTOP, SIGTSTP, c_int, sighandler_t};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// The process groups of the program and of the interactor, or 0 where none runs.
static GROUPS: [AtomicI32; 2] = [const { AtomicI32::new(0) }; 2];

pub fn set_group(index: usize, group: i32) {
    GROUPS[index].store(group, Relaxed);
}

pub fn follow_the_terminal() {
    // SAFETY: the handler calls only what a handler may.
    unsafe { libc::signal(SIGTSTP, suspend as *const () as sighandler_t) };
}

extern "C" fn suspend(_: c_int) {
    signal_groups(SIGSTOP);
    // SAFETY: zeros are a valid set, which outlives the calls.
    unsafe {
        // Take the signal again, as if it had no handler. `raise` returns when the job is resumed.
        let mut set = std::mem::zeroed();
        libc::sigaddset(&mut set, SIGTSTP);
        libc::signal(SIGTSTP, SIG_DFL);
        libc::sigprocmask(SIG_UNBLOCK, &set, std::ptr::null_mut());
        libc::raise(SIGTSTP);
    }
    follow_the_terminal();
    signal_groups(SIGCONT);
}

fn signal_groups(signal: c_int) {
    for group in GROUPS.iter().map(|group| group.load(Relaxed)).filter(|&group| group > 0) {
        // SAFETY: no pointer is passed.
        unsafe { libc::kill(-group, signal) };
    }
}
