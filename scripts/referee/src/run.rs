//! Runs a command until it ends or breaks a limit, and leaves no process behind.

use crate::family::{adopt_orphans, Family};
use crate::options::{Limits, CLOCK_FACTOR};
use crate::reap::Usage;
use crate::signals;
use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Result};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::{parent_id, CommandExt};
use std::process::{exit, Command, ExitStatus, Stdio};
use std::time::Instant;

/// How often a running command is measured. macOS ignores memory limits, so none is set.
const SAMPLE_MS: u16 = 20;

pub struct Run {
    pub status: ExitStatus,
    pub usage: Usage,
    /// Seconds by the clock.
    pub clock: f64,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

struct Stream {
    open: Option<File>,
    bytes: Vec<u8>,
}

pub fn run(command: &[OsString], input: File, limits: &Limits) -> Result<Run> {
    let (signals, script) = (signals::catch()?, parent_id());
    adopt_orphans();
    let start = Instant::now();
    let mut child = Command::new(&command[0])
        .args(&command[1..])
        .stdin(input)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .process_group(0)
        .spawn()?;
    let mut family = Family::new(child.id());
    let ends = [
        child.stdout.take().map(OwnedFd::from),
        child.stderr.take().map(OwnedFd::from),
        Some(signals.into()),
    ];
    let mut streams = ends.map(|end| Stream { open: end.map(File::from), bytes: Vec::new() });
    let flooded = |streams: &[Stream]| streams.iter().any(|stream| stream.bytes.len() > limits.output);

    let (mut peak, mut sampled) = (Usage::default(), start);
    while family.status.is_none()
        && peak.seconds <= limits.seconds
        && peak.memory <= limits.memory
        && start.elapsed().as_secs_f64() <= CLOCK_FACTOR * limits.seconds
        && !flooded(&streams)
    {
        read_ready(&mut streams, SAMPLE_MS);
        let request = streams[2].bytes.drain(..).map(i32::from).find(|&signal| signal != libc::SIGCHLD);
        if let Some(signal) = request.or((parent_id() != script).then_some(libc::SIGHUP)) {
            family.end();
            exit(128 + signal);
        }
        if sampled.elapsed().as_millis() >= SAMPLE_MS.into() {
            peak = higher(peak, family.sample());
            sampled = Instant::now();
        }
        family.collect();
    }
    let clock = start.elapsed().as_secs_f64();
    let usage = higher(peak, family.end());
    while !flooded(&streams) && read_ready(&mut streams[..2], 0) {}
    let [output, errors, _] = streams.map(|stream| stream.bytes);
    Ok(Run { status: family.status.unwrap_or_default(), usage, clock, output, errors })
}

fn higher(a: Usage, b: Usage) -> Usage {
    Usage { seconds: a.seconds.max(b.seconds), memory: a.memory.max(b.memory) }
}

/// Waits up to `milliseconds`, and reads once from each ready stream. Returns whether any was.
fn read_ready(streams: &mut [Stream], milliseconds: u16) -> bool {
    let fds = streams.iter().map(|stream| stream.open.as_ref().map_or(-1, File::as_raw_fd));
    let mut polls: Vec<_> = fds.map(|fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 }).collect();
    // SAFETY: the pointer and the length are those of one live vector.
    let ready = unsafe { libc::poll(polls.as_mut_ptr(), polls.len() as _, milliseconds.into()) };
    let mut chunk = [0; 1 << 16];
    for (stream, _) in streams.iter_mut().zip(polls).filter(|(_, poll)| poll.revents != 0) {
        match stream.open.as_ref().map(|mut file| file.read(&mut chunk)) {
            Some(Ok(count @ 1..)) => stream.bytes.extend(&chunk[..count]),
            _ => stream.open = None,
        }
    }
    ready != 0
}
