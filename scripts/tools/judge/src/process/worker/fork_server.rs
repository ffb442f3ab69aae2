//! Starts a Python script by forking an interpreter that is already running, as `fork_server.py` says.
//!
//! The server is asked with the script's arguments and its three streams. It answers with a line that has the id
//! of the new process, and later with one that says how that has ended.

use super::reap::{self, Usage};
use crate::process::python_hook;
use crate::process::wire::Launch;
use anyhow::{Result, ensure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use rustix::process::{Pid, Signal, kill_process_group};
use std::fs::File;
use std::io::{BufRead, BufReader, IoSlice};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::{net::UnixStream, process::ExitStatusExt};
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

/// A server that has not answered by then is given up.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct ForkServer {
    pub id: i32,
    socket: UnixStream,
}

/// Tells when a process that a server has forked ends.
pub struct ForkedRun(BufReader<UnixStream>);

impl ForkServer {
    /// Has `spawn` start the interpreter, with the `launch` whose last word is the script. The server's code goes
    /// into the `folder`.
    pub fn start(
        mut launch: Launch,
        folder: &Path,
        spawn: impl FnOnce(&Launch, [BorrowedFd; 3]) -> Result<i32>,
    ) -> Result<ForkServer> {
        python_hook::install(include_str!("fork_server.py"), folder, &mut launch.variables)?;
        let (socket, far_end) = UnixStream::pair()?;
        // A child keeps Python's objects for these streams, so they must be of the kinds that a run has.
        let id = spawn(&launch, [File::open("/dev/null")?.as_fd(), far_end.as_fd(), far_end.as_fd()])?;
        drop(far_end);
        let server = ForkServer { id, socket };
        server.socket.set_read_timeout(Some(PATIENCE))?;
        ensure!(next_line(&mut BufReader::new(&server.socket))? == "ready", "the server did not start");
        Ok(server)
    }

    /// Returns the id of the new process, which leads a process group.
    pub fn fork(&self, arguments: &[Vec<u8>], streams: [BorrowedFd; 3]) -> Result<(i32, ForkedRun)> {
        let mut request = vec![0];
        for argument in arguments {
            request.extend(argument);
            request.push(0);
        }
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        attached.push(SendAncillaryMessage::ScmRights(&streams));
        sendmsg(&self.socket, &[IoSlice::new(&request)], &mut attached, SendFlags::empty())?;
        // With no buffer, the next line stays in the socket, where it can be awaited.
        let mut answers = BufReader::with_capacity(1, self.socket.try_clone()?);
        Ok((next_line(&mut answers)?.parse()?, ForkedRun(answers)))
    }
}

impl Drop for ForkServer {
    fn drop(&mut self) {
        if let Some(group) = Pid::from_raw(self.id) {
            let _ = kill_process_group(group, Signal::KILL);
            reap::reap(self.id);
        }
    }
}

impl ForkedRun {
    /// It can be read once the process has ended.
    pub fn socket(&self) -> BorrowedFd<'_> {
        self.0.get_ref().as_fd()
    }

    pub fn has_ended(&self) -> bool {
        let mut polls = [PollFd::from_borrowed_fd(self.socket(), PollFlags::IN)];
        poll(&mut polls, Some(&Timespec::default())) == Ok(1)
    }

    /// Waits for the end. If the server is lost, the process counts as killed.
    pub fn end(mut self) -> (ExitStatus, Usage) {
        let line = next_line(&mut self.0).unwrap_or_default();
        match line.split(' ').flat_map(str::parse).collect::<Vec<f64>>()[..] {
            [status, seconds, peak] => {
                (ExitStatus::from_raw(status as i32), Usage { seconds, memory: peak * reap::PEAK_UNIT })
            }
            _ => (ExitStatus::from_raw(libc::SIGKILL), Usage::default()),
        }
    }
}

fn next_line(from: &mut impl BufRead) -> Result<String> {
    let mut line = String::new();
    from.read_line(&mut line)?;
    Ok(line.trim_end().into())
}
