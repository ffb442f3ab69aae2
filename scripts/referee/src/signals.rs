//! Turns signals into bytes on a socket, so that they can be waited for like output.

use libc::*;
use std::io::Result;
use std::os::{fd::IntoRawFd, unix::net::UnixStream};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// The requests to stop.
pub const STOPS: [c_int; 4] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM];

static SENDER: AtomicI32 = AtomicI32::new(-1);

extern "C" fn send(signal: c_int) {
    // SAFETY: `write` may be called in a handler, and the byte outlives it.
    unsafe { write(SENDER.load(Relaxed), [signal as u8].as_ptr().cast(), 1) };
}

/// From now on, each of `numbers` arrives on the socket as one byte. A process calls this once.
pub fn catch(numbers: &[c_int]) -> Result<UnixStream> {
    let (sender, receiver) = UnixStream::pair()?;
    sender.set_nonblocking(true)?;
    SENDER.store(sender.into_raw_fd(), Relaxed);
    for &number in numbers {
        // SAFETY: the handler only writes.
        unsafe {
            if signal(number, send as *const () as sighandler_t) == SIG_IGN && number == SIGHUP {
                signal(number, SIG_IGN); // Under nohup.
            }
        }
    }
    Ok(receiver)
}

pub fn name(number: c_int) -> String {
    macro_rules! among {
        ($($signal:ident)*) => {
            match number {
                $($signal => stringify!($signal).to_string(),)*
                _ => format!("signal {number}"),
            }
        };
    }
    among!(SIGABRT SIGALRM SIGBUS SIGFPE SIGHUP SIGILL SIGINT SIGKILL SIGPIPE SIGPROF
        SIGQUIT SIGSEGV SIGSYS SIGTERM SIGTRAP SIGUSR1 SIGUSR2 SIGVTALRM SIGXCPU SIGXFSZ)
}
