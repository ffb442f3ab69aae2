//! A process that runs programs for the referee, one request at a time, for as long as the socket
//! on its standard input stays open. So however the referee ends, the worker cleans up after it.
//!
//! A child starts with its parent's peak memory figure. The worker keeps that small: it passes
//! output on as it comes, and never holds any.

mod family;
mod launch;
mod pause;
mod reap;
mod run;
mod stream;
mod table;

use crate::signals;
use crate::wire::{self, MESSAGE, Reply, Request};
use nanoserde::{DeBin, SerBin};
use std::io::{BufReader, BufWriter, Error, Result, Write, stdin};
use std::os::{fd::AsFd, unix::net::UnixStream};

/// The first argument that makes the referee a worker. Its scratch folder is the second.
pub const VERB: &str = "--worker";

/// Returns once the referee has hung up.
pub fn serve() -> Result<()> {
    let referee = UnixStream::from(stdin().as_fd().try_clone_to_owned()?);
    // Requests to stop only wake the worker. The referee gets them too, and hangs up.
    let alarms = signals::catch(&[&[libc::SIGCHLD], &signals::STOPS[..]].concat())?;
    pause::follow_the_terminal();
    family::adopt_orphans();

    let (mut requests, mut replies) = (BufReader::new(&referee), BufWriter::new(&referee));
    loop {
        let (_, request) = wire::read_frame(&mut requests)?;
        let request = Request::deserialize_bin(&request).map_err(Error::other)?;
        let reply = match launch::start(&request) {
            Ok(run) => Reply::Ended(run.watch(&alarms, &mut replies)?),
            Err(cause) => Reply::CannotRun(cause),
        };
        wire::write_frame(&mut replies, MESSAGE, &reply.serialize_bin())?;
        replies.flush()?;
    }
}
