//! The referee's handle on one worker, and on the scratch folder that goes with it.

use super::wire::{self, Exit, InteractorRules, Job, Launch, Reply, RunStats, Start, Tag};
use super::worker;
use anyhow::{Context, Result, bail};
use nanoserde::{DeBin, SerBin};
use std::io::{BufReader, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::{ffi::OsStrExt, net::UnixStream, process::CommandExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};
use support::files::unusable;
use support::{console, shutdown};

/// The variables that have Rust print a backtrace. No judge sets them, so a worker starts without them.
pub const TRACING: [&str; 2] = ["RUST_BACKTRACE", "RUST_LIB_BACKTRACE"];

/// What a program printed, and how it ended.
#[derive(Clone)]
pub struct Outcome {
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
    pub stats: RunStats,
}

impl Outcome {
    pub fn exit(&self) -> Exit {
        self.stats.exit
    }
}

/// What one side of a dialogue printed before the other printed again.
pub struct Turn {
    pub is_solutions: bool,
    /// How many bytes of that side's output.
    pub length: usize,
}

pub struct Runner {
    socket: UnixStream,
    /// The id of its process.
    worker: u32,
    scratch: PathBuf,
    /// Whether other runners may work at the same time.
    pub has_company: bool,
    start: Start,
}

impl Runner {
    pub fn new() -> Result<Runner> {
        Runner::starting(Start::Afresh)
    }

    pub fn starting(start: Start) -> Result<Runner> {
        let scratch = shutdown::scratch_in(&env::temp_dir())?;
        let (socket, worker) = start_worker(&scratch).context("cannot start a worker")?;
        Ok(Runner { socket, worker, scratch, has_company: false, start })
    }

    /// Runs a program on the file `input`.
    pub fn run(&self, program: Launch, input: &Path) -> Result<Outcome> {
        let job = Job::Alone { program, input: input.as_os_str().as_bytes().into() };
        let ([outcome], _) = self.ask(&job)?;
        Ok(outcome)
    }

    /// Runs a solution and an interactor, joined to each other.
    pub fn converse(
        &self,
        solution: Launch,
        interactor: Launch,
        rules: InteractorRules,
    ) -> Result<([Outcome; 2], Vec<Turn>)> {
        self.ask(&Job::Dialogue { solution, interactor, rules })
    }

    /// Writes a scratch file, in place of any of that name.
    pub fn file(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.scratch.join(name);
        // A new file is quicker than an emptied one, which some file systems write through.
        let _ = fs::remove_file(&path);
        fs::write(&path, bytes).with_context(unusable(&path))?;
        Ok(path)
    }

    /// Makes an empty scratch folder, in place of any of that name.
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.scratch.join(name);
        if path.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            return Ok(path);
        }
        let _ = fs::remove_dir_all(&path);
        fs::create_dir(&path).with_context(unusable(&path))?;
        Ok(path)
    }

    /// Fails if the scratch folder's disk is full. A program may then have failed through no fault of its own.
    pub fn ensure_room(&self) -> Result<()> {
        let probe = self.scratch.join("probe");
        let written = fs::write(&probe, [1; 1 << 16]);
        let _ = fs::remove_file(probe);
        written.with_context(|| {
            format!("cannot write in {}, the folder for temporary files", env::temp_dir().display())
        })
    }

    /// Ends the worker, and whatever it is running.
    pub fn hang_up(&self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }

    fn ask<const N: usize>(&self, job: &Job) -> Result<([Outcome; N], Vec<Turn>)> {
        const LOST: &str = "a worker was lost";
        let mut frame = Vec::new();
        wire::write_frame(
            &mut frame,
            Tag::Message,
            &[job.serialize_bin(), self.start.serialize_bin()].concat(),
        )?;
        (&self.socket).write_all(&frame).context(LOST)?;

        let mut outputs = [const { Vec::new() }; N];
        let mut errors = [const { Vec::new() }; N];
        let mut frames = BufReader::new(&self.socket);
        let mut turns = Vec::<Turn>::new();
        let reply = loop {
            match wire::read_frame(&mut frames).context(LOST)? {
                (Tag::Message, reply) => break Reply::deserialize_bin(&reply)?,
                (Tag::Errors(program), bytes) => errors[program].extend(bytes),
                (Tag::Output(program), bytes) => {
                    let is_solutions = program == 0;
                    match turns.last_mut() {
                        Some(turn) if turn.is_solutions == is_solutions => turn.length += bytes.len(),
                        _ => turns.push(Turn { is_solutions, length: bytes.len() }),
                    }
                    outputs[program].extend(bytes);
                }
            }
        };
        let (all_stats, unforked) = match reply {
            Reply::CannotRun(cause) => bail!(cause),
            Reply::Ended { all_stats, unforked } => (all_stats, unforked),
        };
        for script in unforked {
            console::note_once(&format!("{script} cannot be forked, so Python starts afresh for each run"));
        }
        let launches = match job {
            Job::Alone { program, .. } => vec![program],
            Job::Dialogue { solution, interactor, .. } => vec![solution, interactor],
        };
        for (launch, errors) in launches.into_iter().zip(&mut errors) {
            if let (Some(mirror), Ok(text)) = (&launch.mirror, str::from_utf8(errors)) {
                *errors = text.replace(mirror, "").into();
            }
        }
        let outcomes = std::array::from_fn(|program| Outcome {
            output: std::mem::take(&mut outputs[program]),
            errors: std::mem::take(&mut errors[program]),
            stats: all_stats[program],
        });
        Ok((outcomes, turns))
    }
}

impl Drop for Runner {
    /// A run over thousands of problems has as many runners in turn, so none may linger.
    fn drop(&mut self) {
        self.hang_up();
        let mut leftovers = shutdown::hold();
        for (mut worker, _) in leftovers.workers.extract_if(.., |(worker, _)| worker.id() == self.worker) {
            let _ = worker.wait();
        }
    }
}

/// The worker gets a process group of its own, so that it outlives a SIGKILL to ours and cleans up.
fn start_worker(scratch: &Path) -> Result<(UnixStream, u32)> {
    let mut leftovers = shutdown::hold();
    let (socket, far_end) = UnixStream::pair()?;
    let own_socket = socket.try_clone()?;
    // Linux's link still works if another run, or an upgrade, has replaced this program's file.
    let own_program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { env::current_exe()? };
    let mut command = Command::new(own_program);
    command.arg0("referee");
    for name in TRACING {
        command.env_remove(name);
    }
    command.arg(worker::VERB).arg(scratch).stdin(OwnedFd::from(far_end)).stdout(Stdio::null());
    let worker = command.process_group(0).spawn()?;
    let id = worker.id();
    leftovers.workers.push((worker, socket));
    Ok((own_socket, id))
}
