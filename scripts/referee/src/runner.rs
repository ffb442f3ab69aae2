//! The referee's handle on one worker, and on the scratch folder that goes with it.

use crate::shutdown::{self, Remains};
use crate::wire::{self, Ending, Exit, Launch, MESSAGE, Reply, Request};
use crate::{Result, unusable, worker};
use nanoserde::{DeBin, SerBin};
use std::io::{self, BufReader, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::{ffi::OsStrExt, net::UnixStream};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// What a program printed, and how it ended.
pub struct Outcome {
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
    pub ending: Ending,
}

impl Outcome {
    pub fn exit(&self) -> Exit {
        self.ending.exit
    }
}

pub struct Runner {
    socket: UnixStream,
    scratch: PathBuf,
}

impl Runner {
    pub fn new() -> Result<Runner> {
        let mut workers = shutdown::hold();
        let scratch = path::absolute(env::temp_dir()).and_then(tempfile::tempdir_in);
        let scratch = scratch.map_err(|error| format!("cannot make a temporary folder: {error}"))?;
        let mut start = || {
            let (socket, far_end) = UnixStream::pair()?;
            let own_socket = socket.try_clone()?;
            let mut command = Command::new(env::current_exe()?);
            command.arg(worker::VERB).arg(scratch.path()).stdin(OwnedFd::from(far_end)).stdout(Stdio::null());
            workers.push(Remains { process: command.spawn()?, socket, scratch: scratch.path().into() });
            io::Result::Ok(own_socket)
        };
        let socket = start().map_err(|error| format!("cannot start a worker: {error}"))?;
        Ok(Runner { socket, scratch: scratch.keep() })
    }

    /// Runs a program on the file `input`.
    pub fn run(&self, program: Launch, input: &Path) -> Result<Outcome> {
        let [outcome] = self.ask(&Request::Alone { program, input: input.as_os_str().as_bytes().into() })?;
        Ok(outcome)
    }

    /// Runs a solution and an interactor that exits with `accepted` if it is content.
    pub fn converse(&self, solution: Launch, interactor: Launch, accepted: i32) -> Result<[Outcome; 2]> {
        self.ask(&Request::Dialogue { solution, interactor, accepted })
    }

    /// Writes a scratch file, in place of any of that name.
    pub fn file(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.scratch.join(name);
        // A new file is quicker than an emptied one, which some file systems write through.
        let _ = fs::remove_file(&path);
        fs::write(&path, bytes).map_err(unusable(&path))?;
        Ok(path)
    }

    /// Makes an empty scratch folder, in place of any of that name.
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.scratch.join(name);
        let _ = fs::remove_dir_all(&path);
        fs::create_dir(&path).map_err(unusable(&path))?;
        Ok(path)
    }

    /// Ends the worker, and whatever it is running.
    pub fn hang_up(&self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }

    fn ask<const N: usize>(&self, request: &Request) -> Result<[Outcome; N]> {
        let mut streams: [[Vec<u8>; 2]; N] = [const { [Vec::new(), Vec::new()] }; N];
        let reply = self.exchange(request, streams.as_flattened_mut());
        match reply.map_err(|error| format!("a worker was lost: {error}"))? {
            Reply::CannotRun(cause) => Err(cause),
            Reply::Ended(endings) => Ok(std::array::from_fn(|index| {
                let [output, errors] = std::mem::take(&mut streams[index]);
                Outcome { output, errors, ending: endings[index] }
            })),
        }
    }

    fn exchange(&self, request: &Request, streams: &mut [Vec<u8>]) -> io::Result<Reply> {
        let mut frame = Vec::new();
        wire::write_frame(&mut frame, MESSAGE, &request.serialize_bin())?;
        (&self.socket).write_all(&frame)?;
        let mut frames = BufReader::new(&self.socket);
        loop {
            match wire::read_frame(&mut frames)? {
                (MESSAGE, reply) => return Reply::deserialize_bin(&reply).map_err(io::Error::other),
                (stream, bytes) => streams[usize::from(stream)].extend(bytes),
            }
        }
    }
}
