//! A process that runs programs for the referee, one job at a time, for as long as the socket
//! on its standard input stays open. So however the referee ends, the worker cleans up after it.
//!
//! A child starts with its parent's peak memory figure. The worker keeps that small: it passes
//! output on as it comes, and never holds any.

mod dialogue;
mod fork_server;
mod launch;
mod process_tree;
pub mod reap;
mod stream;
mod supervisor;
mod table;
pub mod waiting;

use self::launch::Launcher;
use super::resources;
use super::wire::{self, Job, Reply, Start, Tag};
use anyhow::Result;
use nanoserde::{DeBin, SerBin};
use signal_hook::{consts::SIGCHLD, low_level::pipe};
use std::io::{BufReader, BufWriter, Write, stdin};
use std::os::{fd::AsFd, unix::net::UnixStream};
use std::path::Path;
use support::signals;

/// The first argument that makes a tool a worker. Its scratch folder is the second.
pub const VERB: &str = "--worker";

/// Returns once the referee has hung up.
pub fn serve(scratch: &Path) -> Result<()> {
    let referee = UnixStream::from(stdin().as_fd().try_clone_to_owned()?);
    // Requests to stop only wake the worker. It is for the referee to hang up.
    let (alarms, bell) = UnixStream::pair()?;
    for signal in signals::stops().into_iter().chain([SIGCHLD]) {
        pipe::register(signal, bell.try_clone()?)?;
    }
    process_tree::adopt_orphans();
    resources::forbid_core_files();

    let mut launcher = Launcher::new(scratch);
    let mut jobs = BufReader::new(&referee);
    let mut replies = BufWriter::new(&referee);
    loop {
        let (_, job) = wire::read_frame(&mut jobs)?;
        let (job, start) = <(Job, Start)>::deserialize_bin(&job)?;
        let reply = match launcher.start(&job, start).and_then(|run| run.watch(&alarms, &mut replies)) {
            Ok(all_stats) => Reply::Ended { all_stats, unforked: std::mem::take(&mut launcher.unforked) },
            Err(error) => Reply::CannotRun(format!("{error:#}")),
        };
        wire::write_frame(&mut replies, Tag::Message, &reply.serialize_bin())?;
        replies.flush()?;
    }
}
