//! The outputs of a running program. In a dialogue, one is also the other program's input.
//!
//! The worker stands between the two so that it can count what passes, and so that neither learns
//! of the other's end before the worker does.

use crate::process::wire::{Exit, Limits};
use rustix::event::{PollFd, PollFlags};
use rustix::io::{ioctl_fionbio, ioctl_fionread};
use std::io::{self, PipeReader, PipeWriter, Read, Write};

/// One program of a run.
pub struct Side {
    pub output: Stream,
    pub errors: Stream,
    pub limits: Limits,
    /// The wall time that counts against it so far.
    pub wall_seconds: f64,
    pub exit: Option<Exit>,
}

/// The pipe that a program of a dialogue reads.
pub struct Listener {
    /// The worker keeps the program's end too, to see how much is still unread.
    pub input: PipeReader,
    /// `None` once the program has been shown the end.
    feed: Option<PipeWriter>,
    /// The bytes put into the pipe so far.
    fed: u64,
}

impl Listener {
    pub fn new() -> io::Result<Listener> {
        let (input, feed) = io::pipe()?;
        ioctl_fionbio(&feed, true)?;
        Ok(Listener { input, feed: Some(feed), fed: 0 })
    }
}

pub struct Stream {
    from: Option<PipeReader>,
    listener: Option<Listener>,
    /// What the listener's pipe has not taken yet. No more is read until it has.
    pending: Vec<u8>,
    /// The bytes read so far.
    pub count: u64,
}

impl Stream {
    pub fn new(from: PipeReader, listener: Option<Listener>) -> Stream {
        Stream { from: Some(from), listener, pending: Vec::new(), count: 0 }
    }

    /// What to wait for before the next [`Stream::advance`], if anything is to come.
    pub fn awaited(&self) -> Option<PollFd<'_>> {
        match &self.listener {
            Some(Listener { feed: Some(feed), .. }) if !self.pending.is_empty() => {
                Some(PollFd::new(feed, PollFlags::OUT))
            }
            _ => self.from.as_ref().map(|from| PollFd::new(from, PollFlags::IN)),
        }
    }

    /// Reads once, unless the listener is behind, and passes on what it can. Returns what was read.
    pub fn advance<'a>(&mut self, buffer: &'a mut [u8]) -> &'a [u8] {
        let mut count = 0;
        if let Some(from) = &mut self.from
            && self.pending.is_empty()
        {
            count = from.read(buffer).unwrap_or(0);
            self.count += count as u64;
            if count == 0 {
                self.from = None;
            }
        }
        self.pass_on(&buffer[..count]);
        &buffer[..count]
    }

    pub fn pass_on(&mut self, bytes: &[u8]) {
        if let Some(Listener { feed: Some(feed), fed, .. }) = &mut self.listener {
            self.pending.extend(bytes);
            let taken = feed.write(&self.pending).unwrap_or(0);
            *fed += taken as u64;
            self.pending.drain(..taken);
        }
    }

    /// Whether the program has closed the stream, and all of it has been passed on.
    pub fn is_spent(&self) -> bool {
        self.from.is_none() && self.pending.is_empty()
    }

    /// Whether the listener has read all that was passed on.
    pub fn is_all_read(&self) -> bool {
        self.listener.as_ref().is_some_and(|listener| ioctl_fionread(&listener.input) == Ok(0))
    }

    /// Whether the listener has read any of it.
    pub fn is_partly_read(&self) -> bool {
        self.listener.as_ref().is_some_and(|listener| ioctl_fionread(&listener.input) != Ok(listener.fed))
    }

    /// Shows the listener the end of its input.
    pub fn hang_up(&mut self) {
        if let Some(listener) = &mut self.listener {
            listener.feed = None;
        }
        self.pending.clear();
    }
}
