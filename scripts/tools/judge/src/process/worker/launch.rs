//! Starts the programs of a job.

use super::dialogue::Moderator;
use super::process_tree::ProcessTrees;
use super::stream::{Listener, Side, Stream};
use super::supervisor::Supervisor;
use crate::process::wire::{Job, Launch, MB};
use anyhow::{Context, Result};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::{ffi::OsStrExt, process::CommandExt};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use support::files::unusable;

/// A child that borrows the worker's memory until it starts has the worker's peak, of some megabytes, as its own.
/// Under a lower limit than this, that could decide the verdict.
const SMALL_MEMORY: f64 = 32.0 * MB;

pub fn start(job: &Job) -> Result<Supervisor> {
    let mut trees = ProcessTrees::default();
    let mut begin = |launch: &Launch, input: BorrowedFd| {
        let name = OsStr::from_bytes(&launch.words[0]);
        let child = spawn(launch, input).with_context(|| format!("cannot run {name:?}"))?;
        trees.add(child.id());
        anyhow::Ok(child)
    };
    let side = |launch: &Launch, child: Child, listener| Side {
        output: Stream::new(child.stdout, listener),
        errors: Stream::new(child.stderr, None),
        limits: launch.limits,
        wall_seconds: 0.0,
        exit: None,
    };
    match job {
        Job::Alone { program, input } => {
            let path = Path::new(OsStr::from_bytes(input));
            let input = File::open(path).with_context(unusable(path))?;
            let sides = vec![side(program, begin(program, input.as_fd())?, None)];
            Ok(Supervisor::new(trees, sides, None))
        }
        Job::Dialogue { solution, interactor, rules } => {
            let to_solution = Listener::new()?;
            let to_interactor = Listener::new()?;
            let first = begin(solution, to_solution.input.as_fd())?;
            let second = begin(interactor, to_interactor.input.as_fd())?;
            let sides =
                vec![side(solution, first, Some(to_interactor)), side(interactor, second, Some(to_solution))];
            Ok(Supervisor::new(trees, sides, Some(Moderator::new(*rules))))
        }
    }
}

/// Starts a program in a process group of its own.
fn spawn(launch: &Launch, input: BorrowedFd) -> io::Result<Child> {
    allow_stack(launch.limits.memory as u64);
    let attempt = |program: &OsStr, first_arguments: &[&str], words: &[Vec<u8>]| {
        let mut command = Command::new(program);
        command.args(first_arguments).args(words.iter().map(|word| OsStr::from_bytes(word)));
        if let Some(folder) = &launch.folder {
            command.current_dir(OsStr::from_bytes(folder));
        }
        command.envs(launch.variables.iter().cloned());
        command.stdin(input.try_clone_to_owned()?).stdout(Stdio::piped()).stderr(Stdio::piped());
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
    let child = match attempt(OsStr::from_bytes(&launch.words[0]), &[], &launch.words[1..]) {
        Err(_) if launch.or_shell => attempt("sh".as_ref(), &["-c", "\"$@\"", "sh"], &launch.words),
        outcome => outcome,
    };
    let _ = setrlimit(Resource::Fsize, usual);
    child
}

/// Whatever the user's shell allows, no judged program leaves a file `core`.
pub fn forbid_core_files() {
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), ..getrlimit(Resource::Core) });
}

/// Lets the stack of the next child grow to its memory limit, or as far as the system allows.
fn allow_stack(memory: u64) {
    const USUAL: u64 = 8 << 20;
    // Each new thread reserves this much too, which fails if it is more than the machine has.
    #[cfg(target_os = "linux")]
    let memory = {
        let machine = rustix::system::sysinfo();
        memory.min((machine.totalram as f64 * f64::from(machine.mem_unit) / 2.0) as u64)
    };
    let mut limit = getrlimit(Resource::Stack);
    limit.current = Some(memory.max(USUAL).min(limit.maximum.unwrap_or(u64::MAX)));
    let _ = setrlimit(Resource::Stack, limit);
}
