//! One output of a running program, which in a dialogue is also the other program's input.
//!
//! The worker stands between the two so that it can count what passes, and so that neither learns
//! of the other's end before the worker does.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::process::ChildStdin;
use std::time::Instant;

pub struct Stream {
    from: Option<File>,
    listener: Option<ChildStdin>,
    /// What the listener has not taken yet. No more is read until it has.
    pending: Vec<u8>,
    /// The bytes read so far.
    pub count: u64,
    /// When the program last wrote to the stream.
    pub written: Option<Instant>,
    /// When the program closed it.
    pub closed: Option<Instant>,
}

impl Stream {
    pub fn new(from: Option<impl Into<OwnedFd>>, listener: Option<ChildStdin>) -> Stream {
        if let Some(listener) = &listener {
            // SAFETY: no pointer is passed.
            unsafe { libc::fcntl(listener.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) };
        }
        let from = from.map(|end| File::from(end.into()));
        Stream { from, listener, pending: Vec::new(), count: 0, written: None, closed: None }
    }

    /// What `poll` should wait for before the next [`Stream::advance`].
    pub fn awaited(&self) -> libc::pollfd {
        let (fd, events) = match &self.listener {
            Some(listener) if !self.pending.is_empty() => (listener.as_raw_fd(), libc::POLLOUT),
            _ => (self.from.as_ref().map_or(-1, File::as_raw_fd), libc::POLLIN),
        };
        libc::pollfd { fd, events, revents: 0 }
    }

    /// Reads once, unless the listener is behind, and passes on what it can. Returns what was read.
    pub fn advance<'a>(&mut self, buffer: &'a mut [u8]) -> &'a [u8] {
        let mut count = 0;
        if let Some(from) = self.from.as_mut().filter(|_| self.pending.is_empty()) {
            count = from.read(buffer).unwrap_or(0);
            self.count += count as u64;
            if count > 0 {
                self.written = Some(Instant::now());
            } else {
                (self.from, self.closed) = (None, Some(Instant::now()));
            }
        }
        if let Some(listener) = &mut self.listener {
            self.pending.extend(&buffer[..count]);
            match listener.write(&self.pending) {
                Ok(taken) => drop(self.pending.drain(..taken)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(_) => self.hang_up(),
            }
        }
        &buffer[..count]
    }

    /// Whether the program has closed the stream, and all of it has been passed on.
    pub fn is_spent(&self) -> bool {
        self.from.is_none() && self.pending.is_empty()
    }

    /// Shows the listener the end of its input.
    pub fn hang_up(&mut self) {
        self.listener = None;
        self.pending.clear();
    }
}
