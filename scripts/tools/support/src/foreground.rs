//! Hands the tool's own streams, and the terminal's keys, over to a program.

use crate::{console, shutdown};
use std::fs::File;
use std::io::Result;
use std::process::{Command, ExitStatus};

/// Waits for the program to end. Meanwhile Ctrl-C is the program's, and the program does not outlive the tool.
pub fn run(command: &mut Command) -> Result<ExitStatus> {
    console::clear_progress();
    die_with_us(command);
    let mut leftovers = shutdown::hold();
    let mut child = command.spawn()?;
    leftovers.foreground = rustix::process::Pid::from_raw(child.id() as i32);
    leftovers.ignores_keys = true;
    drop(leftovers);

    // Whoever is at the other end of a pipe must see it close when the program closes it.
    let nowhere = File::open("/dev/null")?;
    rustix::stdio::dup2_stdin(&nowhere)?;
    rustix::stdio::dup2_stdout(&nowhere)?;
    let status = child.wait();
    shutdown::hold().foreground = None;
    status
}

/// A contest's tester ends a slow solution by SIGKILL, which we cannot pass on. Only Linux does it for us.
#[cfg(target_os = "linux")]
fn die_with_us(command: &mut Command) {
    use rustix::process::{Signal, set_parent_process_death_signal};
    use std::os::unix::process::CommandExt;
    // SAFETY: the hook makes one system call, and touches no memory.
    unsafe { command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?)) };
}

#[cfg(not(target_os = "linux"))]
fn die_with_us(_: &mut Command) {}
