//! Starts the programs of a request.

use super::family::Families;
use super::run::Run;
use super::stream::Stream;
use crate::wire::{Launch, Request};
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::unix::{ffi::OsStrExt, process::CommandExt};
use std::process::{Child, Command, Stdio};

pub fn start(request: &Request) -> Result<Run, String> {
    let mut families = Families::default();
    let mut begin = |launch: &Launch, input: Option<&File>| {
        let name = OsStr::from_bytes(&launch.words[0]);
        let child = spawn(launch, input).map_err(|error| format!("cannot run {name:?}: {error}"))?;
        families.add(child.id());
        Ok::<_, String>(child)
    };
    match request {
        Request::Alone { program, input } => {
            let path = OsStr::from_bytes(input);
            let input = File::open(path).map_err(|error| format!("cannot use {path:?}: {error}"))?;
            let child = begin(program, Some(&input))?;
            let streams = vec![Stream::new(child.stdout, None), Stream::new(child.stderr, None)];
            Ok(Run::new(families, streams, vec![program.limits], 0))
        }
        Request::Dialogue { solution, interactor, accepted } => {
            let (first, second) = (begin(solution, None)?, begin(interactor, None)?);
            let streams = vec![
                Stream::new(first.stdout, second.stdin),
                Stream::new(first.stderr, None),
                Stream::new(second.stdout, first.stdin),
                Stream::new(second.stderr, None),
            ];
            Ok(Run::new(families, streams, vec![solution.limits, interactor.limits], *accepted))
        }
    }
}

/// Starts a program in a process group of its own. With no `input`, it reads from a pipe.
fn spawn(launch: &Launch, input: Option<&File>) -> io::Result<Child> {
    allow_stack(launch.limits.memory);
    let attempt = |program: &OsStr, first_arguments: &[&str], words: &[Vec<u8>]| {
        let mut command = Command::new(program);
        command.args(first_arguments).args(words.iter().map(|word| OsStr::from_bytes(word)));
        if let Some(folder) = &launch.folder {
            command.current_dir(OsStr::from_bytes(folder));
        }
        let input = input.map(File::try_clone).transpose()?.map_or_else(Stdio::piped, Stdio::from);
        command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0).spawn()
    };
    match attempt(OsStr::from_bytes(&launch.words[0]), &[], &launch.words[1..]) {
        Err(_) if launch.or_shell => attempt("sh".as_ref(), &["-c", "\"$@\"", "sh"], &launch.words),
        outcome => outcome,
    }
}

/// Lets the stack of the next child grow to its memory limit, or as far as the system allows.
fn allow_stack(memory: f64) {
    const USUAL: libc::rlim_t = 8 << 20;
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: `limit` outlives the calls.
    unsafe {
        // Each new thread reserves this much too, which fails if it is more than the machine has.
        let installed = libc::sysconf(libc::_SC_PHYS_PAGES) as f64 * libc::sysconf(libc::_SC_PAGESIZE) as f64;
        libc::getrlimit(libc::RLIMIT_STACK, &mut limit);
        limit.rlim_cur = (memory.min(installed / 2.0) as libc::rlim_t).max(USUAL).min(limit.rlim_max);
        libc::setrlimit(libc::RLIMIT_STACK, &limit);
    }
}
