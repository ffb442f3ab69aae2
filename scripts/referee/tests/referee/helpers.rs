//! Checkers, in both protocols.

use super::Desk;

/// Accepts any number above the input's, and tells the answer if not.
const TESTLIB: &str = r#"[ $(cat "$2") -gt $(cat "$1") ] || { echo "unlike [$(cat "$3")]" >&2; exit 1; }"#;
const KATTIS: &str = r#"[ -z "$(ls "$3")" ] || exit 1
[ $(cat) -gt $(cat "$1") ] && touch "$3score.txt" && exit 42
echo "unlike [$(cat "$2")]" >"$3judgemessage.txt"; echo noise >&2; exit 43"#;

#[test]
fn a_checker_decides_in_either_protocol_with_or_without_an_expected_file() {
    for (checker, protocol) in [(TESTLIB, ""), (KATTIS, "--protocol kattis")] {
        let desk = Desk::new();
        desk.write("cases/1.out", "9").write("my checker", checker).write("cases/it's $2.in", "5");
        let options = format!("--checker 'sh \"my checker\"' {protocol}");
        desk.judge(&options, "echo 9").is(0, "AC *2 passed, 0 failed");
        let rejected = "WA  1 *\n    checker: unlike [9]\n    input: 1\n    stdout: 0\n*WA  it's $2 *checker: unlike []\n*";
        desk.judge(&options, "echo 0").is(1, rejected).lacks("noise");
        desk.judge(&options, "echo 9; exit 1").is(1, "RE *");
    }
}

#[test]
fn only_the_protocols_statuses_are_verdicts() {
    let ends = |protocol, status| {
        Desk::new().judge(&format!("--protocol {protocol} --checker 'exit {status}; :'"), "cat")
    };
    for status in [1, 2, 4, 8] {
        ends("testlib", status).is(1, "WA *rejected by the checker*");
    }
    for (protocol, status) in [("testlib", 5), ("kattis", 1), ("kattis", 3)] {
        ends(protocol, status).is(2, &format!("referee: the checker crashed with status {status} on 1"));
    }
    ends("testlib", 3)
        .is(2, "referee: the checker ended with status 3 on 1, * the jury's answer or the checker is wrong");
    ends("testlib", 7)
        .is(2, "referee: the checker ended with status 7 on 1, which in testlib gives points, *");
    ends("testlib", 42)
        .is(2, "referee: the checker ended with status 42 on 1; does it need --protocol kattis?");
    ends("kattis", 0).is(2, "*does it need --protocol testlib?");
}

#[test]
fn a_checker_that_is_missing_crashes_or_hangs_gives_no_pass() {
    let desk = Desk::new();
    desk.judge("--checker ./absent", "cat").is(2, "referee: the checker could not be run on 1: *absent*");
    desk.judge("--checker 'echo oops >&2; kill -SEGV $$; :'", "cat")
        .is(2, "referee: the checker crashed with SIGSEGV on 1: oops");
    let hang = "--helper-time-limit 0.5 --checker 'sleep 60 & echo $! >child; wait; :'";
    desk.judge(hang, "cat").is(2, "referee: the checker did not finish in 0.5 s (--helper-time-limit) on 1");
    desk.assert_gone("child");
}

#[test]
fn a_checkers_time_and_memory_are_not_the_solutions() {
    let heavy = "--checker 'dd if=/dev/zero of=/dev/null bs=50000k count=1; :' --memory-limit 20";
    assert!(Desk::new().judge(heavy, "cat").is(0, "AC *").figure(" MB") < 10.0);
}

#[test]
fn what_was_printed_stays_when_a_later_checker_fails() {
    let desk = Desk::new();
    desk.write("cases/2.in", "5").write("cases/3.in", "0").write("cases/1.in", "0");
    let ran = desk.judge("--jobs 3 --checker 'exit $(cat); :'", "cat");
    ran.is(2, "AC  1 * MB\nreferee: the checker crashed with status 5 on 2");
}

#[test]
fn options_that_a_checker_makes_pointless_are_noted() {
    Desk::new().judge("--checker true --ignore-case", "cat").is(0, "AC *referee: a checker * no effect");
}

#[test]
fn a_checkers_message_on_standard_output_is_shown() {
    Desk::new()
        .judge("--checker 'grep -q 1 || { echo not one; exit 1; }; :'", "echo 2")
        .is(1, "WA *checker: not one\n*")
        .lacks("note");
}

#[test]
fn a_checker_that_rejects_the_expected_output_too_is_suspected() {
    let suspected = "WA *note: the checker rejects the expected output too*";
    Desk::new().judge("--checker 'exit 2; :'", "cat").is(1, suspected);
    Desk::new().judge("--checker 'exit 43; :' --protocol kattis", "cat").is(1, suspected);
}

#[test]
fn a_helper_that_asks_for_another_pass_gives_no_verdict() {
    for role in ["checker", "interactor"] {
        Desk::new()
            .write("helper", "cat >\"$3/nextpass.in\"; exit 42")
            .judge(&format!("--protocol kattis --{role} 'sh helper'"), "echo 1")
            .is(
                2,
                &format!(
                    "referee: the {role} wrote nextpass.in on 1; problems of several passes are not supported"
                ),
            );
    }
}

#[test]
fn all_that_a_kattis_helper_files_is_shown_however_it_ends() {
    let files = "cd \"$3\"; for name in judgemessage judgeerror teammessage score; do printf in-$name >$name.txt; done";
    let ends = |end: &str, options: &str| {
        Desk::new()
            .write("helper", format!("{files}; {end}"))
            .judge(&format!("--protocol kattis --checker 'sh helper' {options}"), "cat")
    };
    let all =
        "*in-judgemessage*judgeerror.txt: in-judgeerror*teammessage.txt: in-teammessage*score.txt: in-score*";
    ends("exit 43", "").is(1, all);
    ends("echo >score.txt; exit 42", "--show").is(0, "*in-judgemessage\n *in-teammessage\n1 passed*");
    ends("exit 42", "--show").is(0, all);
    for crash in ["exit 1", "kill -ABRT $$"] {
        ends(crash, "").is(2, &format!("referee: the checker crashed{all}"));
    }
}

#[test]
fn a_partial_result_of_testlib_is_no_verdict() {
    for points in [0, 1, 50] {
        let checker = format!("--checker 'echo \"partially correct ({points}) so-so\" >&2; exit {points} #'");
        Desk::new()
            .judge(&checker, "cat")
            .is(2, &format!("*status {points} on 1, which in testlib gives points*so-so*"));
    }
}
