//! `referee run`, which is run.sh.

use super::round::{contest, within};
use super::{Desk, REFEREE, eventually};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};

fn start(desk: &Desk, code: &str) -> Child {
    let mut referee = desk.command(REFEREE, &["run", "--", "sh", "-c", code]);
    referee.stdin(Stdio::piped()).process_group(0).spawn().unwrap()
}

#[test]
fn the_program_has_the_callers_streams_and_closes_them_itself() {
    let desk = Desk::new();
    let mut referee = start(&desk, "read n; echo $((n + 1)); exec >&-; read n");
    let mut input = referee.stdin.take().unwrap();
    let mut output = String::new();
    input.write_all(b"1\n").unwrap();
    referee.stdout.take().unwrap().read_to_string(&mut output).unwrap();
    input.write_all(b"1\n").unwrap();
    assert_eq!(output, "2\n");
    desk.finished(referee.wait_with_output().unwrap()).is(0, "");
}

#[test]
fn it_has_the_current_folder_and_a_judges_stack_and_locale_but_no_limit_on_time() {
    let desk = contest();
    desk.write("problems/p/main.sh", "sleep 0.2; cat here; echo $LC_ALL $(ulimit -s) $RUST_BACKTRACE");
    desk.write("problems/p/here", "here ")
        .write("problems/p/checker.sh", "if")
        .write("problems/p/checker.dash", "");
    desk.write("problems/p/options", "--time-limit 0.01 --memory-limit 20");
    let mut referee = desk.as_script(&desk, "run");
    referee.current_dir(desk.path("problems/p")).env("RUST_BACKTRACE", "1");
    desk.finished(referee.output().unwrap()).is(0, "here C.UTF-8 20480");
    within(&desk, "problems/p", "run --under \"echo 'a  b'\"").is(0, "a  b sh /*/problems/p/main.sh");
}

#[test]
fn the_status_tells_the_programs_failure_from_ours() {
    let desk = contest();
    desk.run("run -- 'exit 3'", &[]).is(1, "referee: the program ended with status 3");
    desk.run("run -- 'kill -SEGV $$'", &[]).is(1, "*referee: the program *");
    desk.run("run -- sh -c 'kill -SEGV $$'", &[]).is(1, "referee: the program was killed by SIGSEGV");
    desk.run("run -- ./absent", &[]).is(2, "referee: cannot run \"./absent\"*");
    within(&desk, "", "run").is(2, "check.sh: expected a PROBLEM, or a COMMAND; choose from p q");
    within(desk.write("problems/p/main.sh", "\n"), "", "run p").is(2, "check.sh: *main.sh is empty");
}

#[test]
fn ctrl_c_is_the_programs() {
    let desk = Desk::new();
    let mut referee = start(&desk, "trap 'sleep 0.2; exit 0' INT; echo ready; while :; do sleep 0.05; done");
    BufReader::new(referee.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    kill_process_group(Pid::from_child(&referee), Signal::INT).unwrap();
    desk.finished(referee.wait_with_output().unwrap()).is(0, "");
}

#[test]
fn the_program_ends_with_the_referee() {
    let signals = if cfg!(target_os = "linux") { &[Signal::TERM, Signal::KILL][..] } else { &[Signal::TERM] };
    for &signal in signals {
        let desk = Desk::new();
        let mut referee = start(&desk, "echo $$ >program; exec sleep 600");
        let program = desk.process("program").to_string();
        kill_process(Pid::from_child(&referee), signal).unwrap();
        referee.wait().unwrap();
        let state = || desk.command("ps", &["-o", "stat=", "-p", &program]).output().unwrap().stdout;
        eventually(|| state().iter().all(|letter| !b"SR".contains(letter)).then_some(()));
    }
}
