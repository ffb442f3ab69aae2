//! What the report says, in what order, and the calls that are refused.

use super::{Desk, REFEREE};
use std::fs::File;
use std::io::Read;
use std::os::fd::FromRawFd;

#[test]
fn a_failure_shows_enough_to_start_debugging_within_a_screen() {
    let desk = Desk::new();
    desk.write("cases/1.in", "1\r\n2\r\n");
    let wrong = "WA  1 *\n    line 1, token 1\n      expected \"1\"\n      found    \"7\"\n    note: the input has carriage returns*\n    \
                 input: 1\n    input: 2\n    stderr: why\n    rerun: *";
    desk.judge("", "echo 7; echo why >&2").is(1, wrong).lacks("stdout");
    let crash = "echo so far; echo first >&2; yes | head -n 9999 >&2; echo last >&2; exit 3";
    desk.judge("", crash).is(
        1,
        "RE *input: 2\n    stdout: so far\n    stderr: first\n*stderr: ...\n*stderr: last\n    rerun*",
    );

    desk.write("cases/1.in", "1\r\n".repeat(8));
    let ran =
        desk.judge("--checker 'yes | head -n 99 >&2; exit 1; :'", "yes | head -n 99; yes | head -n 99 >&2");
    assert!(ran.is(1, "WA *checker: y*stdout: y*stderr: y*").0.lines().count() <= 24);
}

#[test]
fn the_rerun_line_repeats_the_one_failure() {
    let desk = Desk::new();
    desk.write("cases/in/a b.txt", "2").write("cases/out/a b.txt", "2.5");
    std::fs::remove_file(desk.path("cases/1.in")).unwrap();
    let ran = desk.judge("--tolerance 0.1 --jobs 2", "echo '2'");
    ran.is(1, "WA  in/a b *referee: skipped cases/1.out: it has no input").lacks("--jobs");
    let again = desk.finished(desk.command("sh", &["-c", ran.rerun()]).output().unwrap());
    again.is(1, "WA  cases/in/a b *--tolerance 0.1 -- sh -c *\n0 passed, 1 failed");
}

#[test]
fn jobs_run_together_and_report_in_order() {
    let desk = Desk::new();
    for (name, input) in [(2, 0), (3, 1), (10, 1)] {
        desk.write(&format!("cases/{name}.in"), format!("{input}\n{name}"))
            .write(&format!("cases/{name}.out"), "1");
    }
    // The first case can end only once the last has started.
    let code = "read -r n; read -r name; touch $name.started; until [ $name ] || [ -e 10.started ]; do sleep 0.01; done; echo $n";
    desk.judge("--jobs 2", code).is(1, "AC  1 *\nWA  2 *\nAC  3 *\nAC  10 *\n3 passed, 1 failed");
}

#[test]
fn the_comparing_options_reach_the_comparison() {
    let desk = Desk::new();
    desk.write("cases/1.out", "YES\n1.0\n");
    desk.judge("--ignore-case --ignore-space --tolerance 0.1", "echo yes 1.05").is(0, "AC *");
    for options in
        ["--ignore-case --ignore-space", "--ignore-case --tolerance 0.1", "--ignore-space --tolerance 0.1"]
    {
        desk.judge(options, "echo yes 1.05").is(1, "WA *");
    }
}

#[test]
fn a_wrong_call_is_one_line_and_status_2() {
    let desk = Desk::new();
    desk.write("empty/.1.in", "");
    for (line, message) in [
        ("", "expected --cases DIR; see --help"),
        ("--cases cases", "expected a command after --"),
        ("egg-drop --cases cases -- cat", "unknown argument 'egg-drop'; see --help"),
        ("generate", "unknown argument 'generate'; see --help"),
        (
            "--cases cases --debug -- cat",
            "--debug needs the workspace's scripts, which build the programs, or a source file",
        ),
        ("check --cases none -- cat", "--cases: no such file or folder 'none'"),
        (
            "--cases empty -- cat",
            "skipped empty/.1.in: it is hidden\nreferee: no cases in empty; looked for NAME.in *",
        ),
        ("stress -- cat", "expected --generator CMD; see --help"),
        ("stress --generator true -- cat", "expected --reference CMD; see --help"),
    ] {
        desk.run(line, &[]).is(2, &format!("referee: {message}"));
    }
    desk.run("stress --help", &[]).is(0, "Usage: referee *--generator*--time-limit*");
    desk.run("--version", &[]).is(0, concat!("referee ", env!("CARGO_PKG_VERSION")));
    desk.run("--cases cases -- sh -c cat --help", &[]).is(0, "AC *");
}

#[test]
fn an_output_that_cannot_be_written_is_not_a_failed_solution() {
    let desk = Desk::new();
    let redirected = |redirection| {
        let line = format!("\"$0\" --cases cases -- cat {redirection}");
        desk.finished(desk.command("sh", &["-c", &line, REFEREE]).output().unwrap())
    };
    redirected(">&-").is(2, "referee: cannot write output: it is closed");
    if cfg!(target_os = "linux") {
        redirected(">/dev/full").is(2, "referee: cannot write output: No space left*");
    }
    // A reader that has left, as `head` does, gets no complaint.
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = desk.command(REFEREE, &["--cases", "cases", "--", "sleep", "0.2"]);
    desk.finished(command.stdout(writer).output().unwrap()).is(141, "");
}

/// All that the referee prints to a terminal.
fn on_a_terminal(arguments: &[&str], no_color: &str) -> String {
    let mut ours = 0;
    let mut theirs = 0;
    let null = std::ptr::null_mut::<u8>();
    assert_eq!(unsafe { libc::openpty(&mut ours, &mut theirs, null.cast(), null.cast(), null.cast()) }, 0);
    let [mut ours, mut theirs] = [ours, theirs].map(|fd| unsafe { File::from_raw_fd(fd) });
    let desk = Desk::new();
    let mut command = desk.command(REFEREE, arguments);
    command.env("NO_COLOR", no_color).stdout(theirs.try_clone().unwrap()).stderr(theirs.try_clone().unwrap());
    command.status().unwrap();
    std::io::Write::write_all(&mut theirs, b"\0").unwrap();
    let bytes = std::io::BufReader::new(&mut ours).bytes().map(Result::unwrap).take_while(|&byte| byte != 0);
    String::from_utf8(bytes.collect()).unwrap()
}

#[test]
fn a_terminal_gets_colour_unless_no_color_is_set_and_progress() {
    assert!(on_a_terminal(&["--cases", "cases", "--", "cat"], "").starts_with("\x1b[32mAC \x1b[0m 1 "));
    assert!(on_a_terminal(&["--cases", "cases", "--", "true"], "").starts_with("\x1b[31mWA \x1b[0m 1 "));
    assert!(on_a_terminal(&["--cases", "cases", "--", "cat"], "1").starts_with("AC  1 "));
    let stress =
        on_a_terminal(&["stress", "--runs=2", "--generator=echo", "--reference=cat", "--", "cat"], "");
    assert!(stress.ends_with("\r\x1b[Krun 2 of 2\r\x1b[K2 passed, 0 failed\r\n"), "{stress:?}");
}
