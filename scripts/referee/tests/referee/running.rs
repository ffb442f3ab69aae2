//! The verdicts on how a program runs, and that nothing outlives it.

use super::Desk;

/// Takes 50 MB, for as long as its count lasts.
pub const HOG: &str = "dd if=/dev/zero of=/dev/null bs=50000k count";

#[test]
fn a_crash_is_re_whatever_was_printed() {
    let desk = Desk::new();
    desk.judge("", "echo noise >&2; cat").is(0, "AC  1 * s * MB\n1 passed, 0 failed").lacks("noise");
    desk.judge("", "cat; exit 3").is(1, "RE  1 *\n    exit status 3\n*0 passed, 1 failed");
    desk.judge("", "cat; kill -SEGV $$").is(1, "RE *killed by SIGSEGV*");
    desk.judge("", "absent").is(1, "RE *exit status 127*");
}

#[test]
fn processor_time_counts_every_process() {
    // Each of these children ends once it has had a second.
    let in_turn = "for child in 1 2; do sh -c 'ulimit -t 1; while :; do :; done'; done; wait";
    for (code, limit) in [("while :; do :; done", 0.3), ("(while :; do :; done) & wait", 0.3), (in_turn, 1.2)]
    {
        // The sleeper uses no time, so it gets to its end only if nothing is stopped.
        let desk = Desk::new();
        let ran = desk.judge(&format!("--time-limit {limit}"), &format!("sleep 60 && touch late & {code}"));
        ran.is(1, &format!("TLE *over the limit of {limit} s of processor time*"));
        assert!(ran.figure(" s  ") >= limit && !desk.path("late").exists(), "{code}");
    }
}

#[test]
#[ignore = "it keeps every core busy"]
fn waiting_for_a_core_is_not_the_solutions_time() {
    // Each case works until it has had one second, and ten of them share each core.
    let desk = Desk::new();
    let jobs = (10 * std::thread::available_parallelism().unwrap().get()).min(256);
    for case in 1..=jobs {
        desk.write(&format!("cases/{case}.in"), "1").write(&format!("cases/{case}.out"), "1");
    }
    desk.judge(&format!("--time-limit 2 --jobs {jobs}"), "sh -c 'ulimit -t 1; while :; do :; done'; cat")
        .is(0, "* passed, 0 failed");
}

#[test]
fn a_program_that_ends_just_over_the_limit_is_tle() {
    Desk::new().judge("--time-limit 0.00001", "cat").is(1, "TLE *");
}

#[test]
fn the_wall_time_may_be_three_times_the_limit() {
    let desk = Desk::new();
    desk.judge("--time-limit 0.1", "cat; exec sleep 60 >&- 2>&-")
        .is(1, "TLE *over the wall time, which is 3 times the limit of 0.1 s*");
    desk.judge("--time-limit 1", "sleep 1.2; cat").is(0, "AC *");
}

#[test]
fn a_flood_on_either_stream_is_ole() {
    Desk::new().judge("", "yes").is(1, "OLE *stopped after 64 MB on standard output*");
    Desk::new().judge("", "cat; cat /dev/zero >&2").is(1, "OLE *stopped after 64 MB on standard error*");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_output_limit_is_exact() {
    let full = "dd if=/dev/zero bs=1048576 count=64 2>/dev/null";
    Desk::new().judge("", &format!("{full}; ({full}) >&2")).is(1, "WA *");
    for stream in [1, 2] {
        Desk::new().judge("", &format!("(echo; {full}) >&{stream}")).is(1, "OLE *");
    }
}

#[test]
fn memory_counts_every_process_and_outranks_a_crash() {
    let desk = Desk::new();
    desk.judge("--memory-limit 30", &format!("cat; {HOG}=1")).is(1, "MLE *over the memory limit of 30 MB*");
    desk.judge("--memory-limit 30", &format!("{HOG}=1; exit 1")).is(1, "MLE *");
    desk.judge("--memory-limit 80", &format!("{HOG}=999999 & {HOG}=999999")).is(1, "MLE *");
    let peak = desk.judge("--memory-limit 80", &format!("cat; {HOG}=1")).is(0, "AC *").figure(" MB");
    assert!((48.0..60.0).contains(&peak));
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_small_program_after_a_200_mb_output_shows_its_own_memory() {
    let desk = Desk::new();
    desk.write("cases/0.in", "200").write("cases/0.out", "");
    std::fs::File::create(desk.path("cases/0.out")).unwrap().set_len(200 << 20).unwrap();
    let code = "read -r n; [ $n = 1 ] || dd if=/dev/zero bs=1024k count=$n";
    let ran = desk.judge("--checker true", code);
    assert!(ran.is(0, "AC  0 *AC  1 *").figure(" MB") < 10.0);
}

#[test]
#[cfg(target_os = "linux")]
fn the_stack_may_grow_to_the_memory_limit() {
    let hard =
        String::from_utf8(Desk::new().command("sh", &["-c", "ulimit -Hs"]).output().unwrap().stdout).unwrap();
    let hard = hard.trim().parse().unwrap_or(u64::MAX);
    for (options, kilobytes) in [("", 262_144), ("--memory-limit 100", 102_400), ("--memory-limit 7", 8192)] {
        Desk::new()
            .write("cases/1.out", hard.min(kilobytes).to_string())
            .judge(options, "ulimit -s")
            .is(0, "AC *");
    }
    // A thread's stack is as large, and must still fit the machine.
    Desk::new()
        .judge("--memory-limit 1e9", "[ $(ulimit -s) -lt $(awk '{ print $2; exit }' /proc/meminfo) ] && cat")
        .is(0, "AC *");
}

#[test]
fn no_process_outlives_its_case() {
    let desk = Desk::new();
    desk.judge("", "sleep 60 & echo $! >child; cat").is(0, "AC *");
    desk.assert_gone("child");
    if cfg!(target_os = "linux") {
        desk.write("cases/2.in", "2").write("cases/2.out", "2");
        let escape = "setsid sh -c 'echo $$ >orphan; exec sleep 60' & until [ -s orphan ]; do :; done";
        desk.judge("", &format!("if [ -e orphan ]; then ! kill -0 $(cat orphan); else {escape}; fi && cat"))
            .is(0, "AC *");
        desk.assert_gone("orphan");
    }
}

#[test]
fn a_large_input_arrives_byte_for_byte_and_need_not_be_read() {
    let desk = Desk::new();
    let bytes = b"\xef\xbb\xbf1\r\n\0\xff".repeat(100_000);
    desk.write("cases/1.in", &bytes).judge("", "cat >seen; echo 1").is(0, "AC *");
    assert!(std::fs::read(desk.path("seen")).unwrap() == bytes);
    desk.judge("", "echo 1").is(0, "AC *");
}

#[test]
fn a_command_that_changes_the_expected_file_gets_no_verdict() {
    Desk::new()
        .judge("", "echo 22 | tee cases/1.out")
        .is(2, "referee: \"cases/1.out\" changed during the run");
}

#[test]
fn one_word_with_spaces_is_a_line_unless_it_names_a_file() {
    let desk = Desk::new();
    desk.script("my program", "echo 1").script("bin/on path", "echo 1");
    for command in ["echo 1", "read -r n && echo $n", "./my program", "exec cat"] {
        desk.run("--cases cases --", &[command]).is(0, "AC *");
    }
    let mut on_path = desk.command(super::REFEREE, &["--cases", "cases", "--", "on path"]);
    desk.finished(on_path.env("PATH", desk.path("bin")).output().unwrap()).is(0, "AC *");
    desk.run("--cases cases -- 'exit 127'", &[]).is(1, "RE *");
    desk.run("--cases cases -- 'absent a.py'", &[]).is(2, "referee: cannot run \"absent a.py\": *not found");
    desk.run("--cases cases -- ./absent", &[])
        .is(2, "referee: cannot run \"./absent\": No such file or directory (os error 2)");
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_goes_on_when_the_referees_file_is_gone() {
    let desk = Desk::new();
    let code = r#"cp "$0" copy && exec 3<copy && rm copy && exec /proc/self/fd/3 --cases cases -- cat"#;
    desk.finished(desk.command("sh", &["-c", code, super::REFEREE]).output().unwrap()).is(0, "AC *");
}

#[test]
fn a_solution_is_asked_for_a_backtrace_only_under_debug() {
    let desk = Desk::new();
    desk.write("a.rs", r#"fn main() { println!("{}", 1 + std::env::vars().filter(|v| v.0.ends_with("_BACKTRACE")).count()) }"#);
    let judge = |options: &[&str]| {
        let mut referee = desk.command(super::REFEREE, options);
        referee.env("RUST_BACKTRACE", "full").env("RUST_LIB_BACKTRACE", "full");
        desk.finished(referee.args(["--cases", "cases", "--", "a.rs"]).output().unwrap())
    };
    judge(&[]).is(0, "AC *");
    judge(&["--debug"]).is(1, "WA *found    \"3\"*");
}

#[test]
fn no_judged_program_may_write_a_core() {
    let desk = Desk::new();
    let line = "ulimit -S -c $(ulimit -H -c); exec \"$0\" --cases cases -- sh -c 'ulimit -c'";
    desk.write("cases/1.out", "0");
    desk.finished(desk.command("sh", &["-c", line, super::REFEREE]).output().unwrap()).is(0, "AC *");
}
