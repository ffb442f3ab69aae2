//! Starts the programs of a job.

use super::dialogue::Moderator;
use super::fork_server::{ForkServer, ForkedRun};
use super::process_tree::ProcessTrees;
use super::stream::{Listener, Side, Stream};
use super::supervisor::Supervisor;
use crate::process::resources;
use crate::process::shell_line::BY_SHELL;
use crate::process::wire::{Job, Launch, MB, Start};
use anyhow::{Context, Result};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::{ffi::OsStrExt, process::CommandExt};
use std::path::{Path, PathBuf};
use std::process::Command;
use support::files::unusable;

/// A child that borrows the worker's memory until it starts has the worker's peak, of some megabytes, as its own.
/// Under a lower limit than this, that could decide the verdict.
const SMALL_MEMORY: f64 = 32.0 * MB;

pub struct Launcher {
    scratch: PathBuf,
    /// The launch that each fork server was started with. `None` for one that did not start, or was lost.
    servers: Vec<(Launch, Option<ForkServer>)>,
    /// Each script that could not be forked, until the referee has been told.
    pub unforked: Vec<String>,
}

impl Launcher {
    pub fn new(scratch: &Path) -> Launcher {
        Launcher { scratch: scratch.into(), servers: Vec::new(), unforked: Vec::new() }
    }

    pub fn start(&mut self, job: &Job, start: Start) -> Result<Supervisor> {
        let mut trees = ProcessTrees::default();
        let mut begin = |launch: &Launch, input: BorrowedFd, listener| {
            let (output, output_end) = io::pipe()?;
            let (errors, errors_end) = io::pipe()?;
            let streams = [input, output_end.as_fd(), errors_end.as_fd()];
            let forked = if start == Start::Forked { self.fork(launch, streams) } else { None };
            trees.spare(self.servers.iter().filter_map(|(_, server)| Some(server.as_ref()?.id)).collect());
            match forked {
                Some((id, run)) => trees.add(id, Some(run)),
                None => trees.add(spawn(launch, streams)?, None),
            }
            anyhow::Ok(Side {
                output: Stream::new(output, listener),
                errors: Stream::new(errors, None),
                limits: launch.limits,
                wall_seconds: 0.0,
                exit: None,
            })
        };
        match job {
            Job::Alone { program, input } => {
                let path = Path::new(OsStr::from_bytes(input));
                let input = File::open(path).with_context(unusable(path))?;
                let sides = vec![begin(program, input.as_fd(), None)?];
                Ok(Supervisor::new(trees, sides, None))
            }
            Job::Dialogue { solution, interactor, rules } => {
                let to_solution = Listener::new()?;
                let to_interactor = Listener::new()?;
                let interactors_input = to_interactor.input.try_clone()?;
                let sides = vec![
                    begin(solution, to_solution.input.as_fd(), Some(to_interactor))?,
                    begin(interactor, interactors_input.as_fd(), Some(to_solution))?,
                ];
                Ok(Supervisor::new(trees, sides, Some(Moderator::new(*rules))))
            }
        }
    }

    /// `None` if it is no Python source, or cannot be forked.
    fn fork(&mut self, launch: &Launch, streams: [BorrowedFd; 3]) -> Option<(i32, ForkedRun)> {
        let script = launch.python_script?;
        let (command, arguments) = launch.words.split_at(script + 1);
        let serves = |(own, _): &(Launch, _)| own.words == command && own.has_surroundings_of(launch);
        let known = self.servers.iter().position(serves);
        if known.is_none() {
            let own = Launch { words: command.into(), ..launch.clone() };
            let server = ForkServer::start(own.clone(), &self.scratch.join("fork-server"), spawn);
            self.servers.push((own, server.ok()));
        }
        let place = known.unwrap_or(self.servers.len() - 1);
        let (_, server) = &mut self.servers[place];
        let forked = server.as_ref().and_then(|server| server.fork(arguments, streams).ok());
        if forked.is_none() {
            *server = None;
            self.unforked.push(String::from_utf8_lossy(&command[script]).into());
        }
        forked
    }
}

/// Starts a program on those three streams, in a process group of its own. Returns its id.
fn spawn(launch: &Launch, [input, output, errors]: [BorrowedFd; 3]) -> Result<i32> {
    resources::allow_stack(launch.limits.memory);
    let attempt = |program: &OsStr, first_arguments: &[&str], words: &[Vec<u8>]| {
        let mut command = Command::new(program);
        command.args(first_arguments).args(words.iter().map(|word| OsStr::from_bytes(word)));
        if let Some(folder) = &launch.folder {
            command.current_dir(OsStr::from_bytes(folder));
        }
        command.envs(launch.variables.iter().cloned());
        command.stdin(input.try_clone_to_owned()?);
        command.stdout(output.try_clone_to_owned()?).stderr(errors.try_clone_to_owned()?);
        if launch.limits.memory < SMALL_MEMORY {
            // SAFETY: the hook does nothing. With any hook the child is made by `fork`, which is slower.
            unsafe { command.pre_exec(|| Ok(())) };
        }
        command.process_group(0).spawn()
    };
    let usual = getrlimit(Resource::Fsize);
    if launch.writes_file {
        let _ = setrlimit(Resource::Fsize, Rlimit { current: Some(launch.limits.output + 1), ..usual });
    }
    let name = OsStr::from_bytes(&launch.words[0]);
    let child = match attempt(name, &[], &launch.words[1..]) {
        Err(_) if launch.or_shell => attempt(BY_SHELL[0].as_ref(), &BY_SHELL[1..], &launch.words),
        outcome => outcome,
    };
    let _ = setrlimit(Resource::Fsize, usual);
    Ok(child.with_context(|| format!("cannot run {name:?}"))?.id() as i32)
}
