//! Interactors, in both protocols.

use super::{Desk, Ran};

/// Tells the input's number, and wants its double.
const DOUBLING: &str = r#"n=$(cat "$1"); echo $n; read -r reply; [ "$reply" = $((2 * n)) ]"#;
const DOUBLER: &str = "read -r n; echo $((2 * n))";

fn talk(interactor: &str, options: &str, solution: &str) -> Ran {
    Desk::new()
        .write("interactor", interactor)
        .judge(&format!("--interactor 'sh interactor' {options}"), solution)
}

#[test]
fn an_interactor_decides_in_either_protocol() {
    let testlib = format!("{DOUBLING} || {{ echo not double >&2; exit 1; }}");
    let kattis = format!("{DOUBLING} && exit 42; echo not double >\"$3/judgemessage.txt\"; exit 43");
    for (interactor, options) in [(testlib, ""), (kattis, "--protocol kattis")] {
        talk(&interactor, options, DOUBLER).is(0, "AC *1 passed, 0 failed");
        talk(&interactor, options, "read -r n; echo 7")
            .is(1, "WA *\n    interactor: not double\n*the interactor said*\n    stdin: 1\n    stdout: 7\n*");
        talk(&interactor, options, "true").is(1, "WA *");
    }
}

#[test]
fn what_the_interactor_writes_goes_to_the_checker() {
    let interactor = r#"read -r reply; echo "$reply!" >"$2""#;
    talk(interactor, "--checker 'grep -q yes!; exit; :'", "echo yes").is(0, "AC *");
    talk(interactor, "--checker 'grep -q yes!; exit; :'", "echo no").is(1, "WA *rejected by the checker*");
    talk("cat; exit 42", "--protocol kattis --checker 'grep -q yes && exit 42; :'", "echo yes").is(0, "AC *");
}

#[test]
fn what_the_interactor_writes_for_a_checker_that_is_not_there_is_noted() {
    talk(r#"cat >"$2""#, "", "echo 1")
        .is(0, "AC *referee: the interactor wrote its output file, and nothing checked that*");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_wrong_answer_is_always_wa_whatever_the_solution_does_next() {
    // The solution crashes at once, or dies of the closed pipe or of the last message, or goes on for ever.
    for solution in [
        "echo 9; exit 3",
        "echo 9; read -r a; read -r b || exit 5",
        "echo 9; read -r a; exit 5",
        "yes",
        "echo 9; sleep 60",
    ] {
        for _ in 0..20 {
            talk("read -r guess; echo -1; exit 1", "", solution).is(1, "WA *");
        }
    }
    for slow in ["read -r guess; sleep 0.5; exit 1", "sleep 0.5; read -r guess; exit 1"] {
        talk(slow, "", "echo 9; exit 3").is(1, "WA *");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_crash_that_follows_no_wrong_answer_is_always_re() {
    // The interactor would reject the end of its input.
    for solution in [
        "exit 5",
        "read -r n; exit 5",
        "echo 1; read -r n; exit 5",
        "echo 1; kill -SEGV $$",
        "exec >&-; exit 5",
    ] {
        for _ in 0..20 {
            talk("echo 1; cat >/dev/null; exit 1", "", solution).is(1, "RE *");
        }
    }
    talk("sleep 60; exit 1", "--helper-time-limit 0.5", "echo 7; exit 5").is(1, "RE *exit status 5*");
    talk("sleep 0.2; read -r n; exit 1", "", "exit 5").is(1, "RE *exit status 5*");
    talk(DOUBLING, "", &format!("{DOUBLER}; cat; exit 5")).is(1, "RE *");
}

#[test]
fn no_pause_after_closing_the_output_changes_a_verdict() {
    let two_lines = r#"read -r a && [ "$a" = 7 ] && read -r b && [ "$b" = 8 ]"#;
    for pause in ["0", "0.05", "0.4"] {
        let ends =
            |said, status| talk(two_lines, "", &format!("{said}; exec >&-; sleep {pause}; exit {status}"));
        ends("echo 7", 3).is(1, "RE *exit status 3*");
        ends("echo 7", 0).is(1, "WA *");
        ends("echo 7; echo 8", 3).is(1, "RE *");
    }
    talk(&format!("sleep 0.1; {two_lines}"), "", "echo 6; exec >&-; sleep 0.2; exit 3").is(1, "WA *");
    talk(two_lines, "--time-limit 0.1", "echo 7; exec >&-; sleep 60").is(1, "TLE *").lacks("flush");
}

#[test]
fn an_interactor_that_rejects_before_it_has_read_anything_is_broken() {
    for solution in ["true", "exit 5", "cat", "echo 1", "echo 1; cat", "exec >&-; sleep 0.1"] {
        for pause in ["0", "0.1"] {
            talk(&format!("sleep {pause}; echo no such module >&2; exit 1"), "", solution)
                .is(2, "referee: the interactor rejected * on 1, so it is broken: no such module");
        }
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn an_interactor_that_prints_without_end_is_named() {
    for solution in ["cat >/dev/null", "sleep 60", "exit 5", "true"] {
        talk("while echo 1; do sleep 0.01; done", "--time-limit 0.05 --helper-time-limit 0.3", solution)
            .is(2, "referee: the interactor did not finish in 0.3 s*");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn an_interactor_that_floods_is_named() {
    talk("yes", "--time-limit 0.1", "sleep 60").is(2, "referee: the interactor printed over 1024 MB*");
}

#[test]
fn a_dialogue_that_never_ends_is_tle_and_blames_no_interactor() {
    let works = "while read -r _; do i=0; while [ $i -lt 300 ]; do i=$((i + 1)); done; echo; done";
    talk(works, "--helper-time-limit 0.4", "while echo; do read -r _; done")
        .is(1, "TLE *still answering after its 0.4 s*lines from the solution: *; lines to it: *")
        .lacks("never read");
    let sleeps = "while read -r _; do sleep 0.01; echo; done";
    for interactor in [works, sleeps] {
        talk(interactor, "--time-limit 0.1 --helper-time-limit 0.6", "yes")
            .is(1, "TLE *lines to it: *, which it never read*")
            .lacks("flush");
    }
}

#[test]
fn either_side_may_close_its_output_to_say_that_it_is_done() {
    talk("echo 5; exec >&-; [ $(cat) = 5 ]", "", "cat").is(0, "AC *");
    let done = "echo 5; exec >&-; [ $(cat) = 5 ]";
    talk("n=$(cat); echo $n", "", done).is(0, "AC *");
    talk("n=$(cat); echo $n; exit 1", "", done).is(1, "WA *");
    talk("n=$(cat); echo $n", "--time-limit 0.2", &format!("{done}; exit 3")).is(1, "RE *exit status 3*");
}

#[test]
fn more_than_a_pipe_holds_passes_both_ways() {
    let flood = "dd if=/dev/zero bs=1000 count=3000 2>/dev/null";
    let count = "[ $(wc -c) -eq 3000000 ]";
    talk(&format!("{flood}; exec >&-; sleep 0.1; {count}"), "", &format!("sleep 0.1; {count} && {flood}"))
        .is(0, "AC *");
}

#[test]
fn two_that_wait_for_each_other_are_tle_with_a_word_about_flushing() {
    talk("cat", "--time-limit 0.1", "cat").is(1, "TLE *over the wall time*flush the output*");
    talk(DOUBLING, "", "read -r n; echo 7").is(1, "WA *").lacks("flush");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_solutions_limits_hold_and_are_its_own() {
    let hog = "dd if=/dev/zero of=/dev/null bs=50000k count=20";
    talk("cat", "--memory-limit 20", hog).is(1, "MLE *").lacks("flush");
    talk("cat >/dev/null", "", "cat /dev/zero").is(1, "OLE *");
    let ran = talk(&format!("{hog}; {DOUBLING}"), "--memory-limit 20", DOUBLER);
    assert!(ran.is(0, "AC *").figure(" MB") < 10.0);

    // The interactor works until it has had a second of processor time.
    let busy = format!("sh -c 'ulimit -t 1; while :; do :; done'; {DOUBLING}");
    talk(&busy, "--time-limit 0.3", DOUBLER).is(0, "AC *");
    // Nor does the interactor answer for the solution's pauses.
    talk(DOUBLING, "--helper-time-limit 0.3", &format!("sleep 1.5; {DOUBLER}")).is(0, "AC *");
}

#[test]
fn an_interactor_that_crashes_or_hangs_gives_no_pass() {
    talk("echo oops >&2; exit 5", "", "cat")
        .is(2, "referee: the interactor crashed with status 5 on 1: oops");
    for hang in ["sleep 60", "while :; do :; done"] {
        talk(hang, "--helper-time-limit 0.2", "true")
            .is(2, "referee: the interactor did not finish in 0.2 s*");
    }
    talk("while :; do :; done", "--helper-time-limit 0.2", "cat")
        .is(2, "referee: the interactor did not finish*");
}

#[test]
fn neither_side_leaves_a_process_behind() {
    let desk = Desk::new();
    let escape = if cfg!(target_os = "linux") { "setsid" } else { "" };
    let strays = format!("sleep 60 & echo $! >child; {escape} sh -c 'echo $$ >orphan; exec sleep 60' >&2 &");
    desk.write("interactor", format!("cat; {strays} until [ -s orphan ]; do :; done"));
    desk.judge("--interactor 'sh interactor'", "sleep 60 & echo $! >own").is(0, "AC *");
    for name in ["child", "orphan", "own"] {
        desk.assert_gone(name);
    }
    desk.run("--cases cases --interactor cat -- ./absent", &[]).is(2, "referee: cannot run \"./absent\"*");
}

#[test]
fn a_message_longer_than_a_pipe_reaches_a_late_reader() {
    let interactor = r#"dd if=/dev/zero bs=70000 count=1 2>/dev/null; echo; read -r size; [ $size = 70001 ]"#;
    talk(interactor, "", "sleep 0.2; head -n 1 | wc -c").is(0, "AC *");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "it keeps every core busy"]
fn a_crowded_machine_changes_no_verdict_on_a_dialogue() {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    use std::thread;

    let desk = Desk::new();
    let answering = "while read -r question; do echo 1; done";
    desk.write(
        "a.rs",
        r#"fn main() {
            let numbers: Vec<u64> = std::env::args().skip(1).map(|word| word.parse().unwrap()).collect();
            for _ in 0..numbers[0] {
                std::thread::sleep(std::time::Duration::from_millis(numbers[1]));
                println!("?");
                std::io::stdin().read_line(&mut String::new()).unwrap();
            }
        }"#,
    );
    let verdicts = || {
        let ask = |words| desk.run(&format!("--cases cases {words}"), &[]);
        desk.write("interactor", answering);
        for questions in [1000, u64::MAX] {
            ask(format!("--interactor 'sh interactor' --time-limit 0.5 -- a.rs {questions} 5"))
                .is(1, "TLE *wall time*");
        }
        ask("--interactor 'sh interactor' --time-limit 2 -- a.rs 50000 0".into()).is(0, "AC *");
    };
    verdicts();
    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        for _ in 0..3 * thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let outcome = scope.spawn(verdicts).join();
        is_done.store(true, Relaxed);
        outcome.unwrap();
    });
}
