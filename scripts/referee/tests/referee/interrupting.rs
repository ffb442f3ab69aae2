//! Signals from a terminal or from another process.

use super::{Desk, REFEREE, eventually};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

const WAIT: &str = "sleep 60 & echo $! >child; wait; :";

/// Starts the referee as a shell starts a job, and waits until the file `child` is written.
fn start(desk: &Desk, arguments: &[&str]) -> Child {
    // The tests themselves may be under nohup.
    let heed_hangups = || {
        unsafe { libc::signal(libc::SIGHUP, libc::SIG_DFL) };
        Ok(())
    };
    let mut command = desk.command(REFEREE, arguments);
    let referee = unsafe { command.pre_exec(heed_hangups) }.process_group(0).spawn().unwrap();
    desk.process("child");
    referee
}

fn send(signal: i32, id: i32) {
    assert_eq!(unsafe { libc::kill(id, signal) }, 0);
}

#[test]
fn a_request_to_stop_ends_every_program_whatever_its_role() {
    for (arguments, signal) in [
        (&["--cases", "cases", "--time-limit=60", "--", WAIT][..], libc::SIGINT),
        (&["--cases", "cases", "--checker", WAIT, "--jobs=2", "--", "cat"], libc::SIGTERM),
        (&["--cases", "cases", "--time-limit=60", "--interactor", WAIT, "--", "cat"], libc::SIGQUIT),
        (&["--cases", "cases", "--time-limit=60", "--", WAIT], libc::SIGHUP),
        (&["stress", "--generator", WAIT, "--reference=cat", "--", "cat"], libc::SIGINT),
    ] {
        for whole_group in [true, false] {
            let desk = Desk::new();
            let referee = start(&desk, arguments);
            send(signal, referee.id() as i32 * if whole_group { -1 } else { 1 });
            desk.finished(referee.wait_with_output().unwrap()).is(128 + signal, "*").lacks("referee:");
            desk.assert_gone("child");
        }
    }
}

#[test]
fn even_a_referee_that_is_killed_leaves_nothing() {
    for whole_group in [true, false] {
        let desk = Desk::new();
        let referee = start(&desk, &["--cases", "cases", "--time-limit=60", "--", WAIT]);
        send(libc::SIGKILL, referee.id() as i32 * if whole_group { -1 } else { 1 });
        // The worker shares the referee's standard error, so this waits for it too.
        desk.finished(referee.wait_with_output().unwrap());
        desk.assert_gone("child");
    }
}

#[test]
fn under_nohup_a_hangup_changes_nothing() {
    let desk = Desk::new();
    let line = "trap '' HUP; exec \"$0\" --cases cases -- sh -c 'kill -s HUP -- \"-$0\"; cat' $$";
    desk.finished(desk.command("sh", &["-c", line, REFEREE]).process_group(0).output().unwrap())
        .is(0, "AC *");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn time_spent_suspended_counts_against_no_one() {
    let is_stopped = |id: i32| {
        Command::new("ps")
            .args(["-o", "stat=", "-p", &id.to_string()])
            .output()
            .unwrap()
            .stdout
            .contains(&b'T')
    };
    for signal in [libc::SIGTSTP, libc::SIGSTOP] {
        let desk = Desk::new();
        let code = "echo $$ >child; until [ -e resumed ]; do sleep 0.05; done; cat";
        let referee = start(&desk, &["--cases", "cases", "--time-limit=0.5", "--", code]);
        send(signal, -(referee.id() as i32));
        eventually(|| is_stopped(desk.process("child")).then_some(()));
        std::thread::sleep(Duration::from_secs(2));
        desk.write("resumed", "");
        send(libc::SIGCONT, -(referee.id() as i32));
        desk.finished(referee.wait_with_output().unwrap()).is(0, "AC *");
    }
}

#[test]
fn a_compiler_ends_with_the_referee() {
    for signal in [libc::SIGTERM, libc::SIGKILL] {
        let desk = Desk::new();
        desk.write("scripts/languages.toml", "x = { extensions = ['x'], build = './slow', run = 'cat' }");
        desk.write("a.x", "code").script("slow", &format!("cd \"$DESK\"; {WAIT}"));
        let root = desk.path("").display().to_string();
        let referee =
            start(&desk, &["--workspace", "check.sh", &root, "target", "--cases", "cases", "--", "a.x"]);
        send(signal, referee.id() as i32);
        desk.finished(referee.wait_with_output().unwrap());
        let state =
            || Command::new("ps").args(["-o", "stat=", "-p", &desk.process("child").to_string()]).output();
        let start = std::time::Instant::now();
        eventually(|| state().unwrap().stdout.iter().all(|letter| !b"SR".contains(letter)).then_some(()));
        assert!(start.elapsed() < Duration::from_secs(30), "it ended by itself");
    }
}
