//! A package's own submissions: what they promise, and the time limit that follows from them.

use super::Desk;
use super::packages::{CURRENT, judge, package};

const RIGHT: &str = "echo yes 100";
const ENDLESS: &str = "while :; do :; done";

/// A package with the cases 1, 2 and 3, whose input is their name.
fn three_cases(config: &str) -> Desk {
    let desk = package(config);
    for case in 1..=3 {
        desk.write(&format!("p/data/secret/g/{case}.in"), format!("{case}\n"));
        desk.write(&format!("p/data/secret/g/{case}.ans"), "yes 100");
    }
    desk
}

/// It runs one piece of shell code for each case, and logs that.
fn submit(desk: &Desk, name: &str, [first, second, third]: [&str; 3]) {
    let code = format!(
        "read n; echo {name} $n >>\"$DESK/log\"; case $n in 1) {first};; 2) {second};; 3) {third};; esac"
    );
    desk.script(&format!("p/submissions/{name}/run"), &code);
}

fn runs(desk: &Desk, name: &str) -> usize {
    desk.read("log").lines().filter(|line| line.starts_with(name)).count()
}

#[test]
fn each_folder_of_the_legacy_format_has_its_promise() {
    let desk = three_cases("");
    submit(&desk, "accepted/a", [RIGHT; 3]);
    submit(&desk, "run_time_error/a", ["echo no", "exit 3", RIGHT]);
    submit(&desk, "time_limit_exceeded/a", ["echo no", ENDLESS, ENDLESS]);
    submit(&desk, "wrong_answer/a", [RIGHT, "echo no", RIGHT]);
    desk.write("p/submissions/accepted/b.hs", "").write("p/submissions/other/c.py", "");
    desk.run("--package p --time-limit 0.5", &[]).is(
        0,
        "kept    accepted/a * AC * s on secret/g/*\nskipped accepted/b.hs *languages.toml\nskipped other/c.py *nothing\n\
         kept    run_time_error/a * RE *kept    time_limit_exceeded/a * TLE * s on secret/g/2\nkept    wrong_answer/a * WA *\
         4 kept their promise, 0 broke it, 2 skipped*",
    );
    assert_eq!(["accepted", "run_time", "time_limit", "wrong"].map(|name| runs(&desk, name)), [3, 2, 2, 3]);

    submit(&desk, "accepted/a", ["echo no", RIGHT, RIGHT]);
    submit(&desk, "time_limit_exceeded/a", [RIGHT; 3]);
    submit(&desk, "wrong_answer/a", ["echo no", RIGHT, "exit 3"]);
    desk.write("p/submissions/accepted/c.rs", "no Rust").write("log", "");
    desk.run("--package p --time-limit 20", &[]).is(
        1,
        "BROKEN  accepted/a * WA *; it promises only AC\n*BROKEN  accepted/c.rs *does not build\n*\
         BROKEN  time_limit_exceeded/a * AC *, and some TLE\nBROKEN  wrong_answer/a * RE *1 kept their promise, 4 broke it*",
    );
    assert_eq!(runs(&desk, "accepted"), 1);
    desk.run("--package p --time-limit 20 --fail-fast", &[])
        .is(1, "*\n0 kept their promise, 1 broke it, 6 not run*");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_current_format_is_stricter_and_has_submissions_yaml() {
    let desk = three_cases(&format!("{CURRENT}limits: {{time_limit: 0.5, output: 1}}"));
    submit(&desk, "rejected/a", ["yes", RIGHT, RIGHT]);
    submit(&desk, "time_limit_exceeded/a", [ENDLESS, "echo no", RIGHT]);
    desk.run("--package p", &[])
        .is(1, "kept    rejected/a * OLE *BROKEN  time_limit_exceeded/a * WA *only AC or TLE, and*");
    assert_eq!(runs(&desk, "rejected"), 1);

    let verify = |yaml: &str| desk.write("p/submissions/submissions.yaml", yaml).run("--package p", &[]);
    verify("time_limit_exceeded: {permitted: [AC, WA, TLE]}").is(0, "*2 kept*");
    verify("time_limit_exceeded/*: {permitted: [AC, WA, TLE]}").is(1, "*1 kept*");
    verify("'*/{a,b}': {secret/*/3: {required: [WA]}}")
        .is(1, "BROKEN  rejected/a *it promises some WA on secret/*/3\n*");
    verify("rejected: {message: too far}").is(1, "BROKEN  rejected/a *and the message \"too far\"\n*");
    verify("rejected: {required: [MLE]}")
        .is(2, "*submissions.yaml: rejected: required: expected some of AC, WA*");
    package("")
        .run("--package p", &[])
        .is(2, "referee: p has no submissions; to judge a solution, name it after --");
}

#[test]
fn running_out_of_memory_is_a_crash() {
    let desk = three_cases("limits: {memory: 1}");
    submit(&desk, "run_time_error/a", [RIGHT; 3]);
    submit(&desk, "wrong_answer/a", [RIGHT; 3]);
    desk.run("--package p", &[]).is(1, "kept    run_time_error/a * MLE *BROKEN  wrong_answer/a * MLE *");
}

#[test]
fn the_time_limit_is_derived_when_a_case_needs_it_and_is_kept() {
    let limits = "limits: {time_resolution: 0.1, time_multipliers: {ac_to_time_limit: 2000}}";
    let desk = three_cases(&format!("{CURRENT}{limits}"));
    judge(&desk, "", RIGHT).is(0, "*the time limit is 2 s, as no accepted submission runs here*");

    let work = "i=0; while [ $i -lt 9999 ]; do i=$((i + 1)); done; echo yes 100";
    submit(&desk, "accepted/a", [RIGHT, work, RIGHT]);
    submit(&desk, "accepted/broken", ["exit 3"; 3]);
    submit(&desk, "time_limit_exceeded/a", [ENDLESS; 3]);
    desk.write("log", "");
    judge(&desk, "--time-limit 0.01", "sleep 0.4").is(1, "TLE *").lacks("derive");
    assert_eq!(desk.read("log"), "");

    let slow = "sleep 0.4; echo yes 100";
    let ran = judge(&desk, "", slow);
    ran.is(0, "*3 passed*the time limit is * s: 2000 times the * s of accepted/a on secret/g/2, rounded up");
    let limit = ran.figure(" s: ");
    let slowest = ran.figure(" s of");
    assert!((-1.0..1.1).contains(&(limit - 2000.0 * slowest)), "{}", ran.0);
    judge(&desk, "", slow).is(0, &format!("*the time limit is {limit} s: *")).lacks("timing");
    assert_eq!([runs(&desk, "accepted/a"), runs(&desk, "time_limit")], [3, 0]);
    judge(desk.write("p/data/secret/g/2.in", "1\n"), "", slow).is(0, "*timing the package's submissions*");
}

#[test]
fn the_legacy_limit_is_five_times_the_slowest_accepted_run() {
    let desk = three_cases("");
    submit(&desk, "wrong_answer/a", [ENDLESS; 3]);
    judge(&desk, "", RIGHT).is(0, "*as no accepted submission runs here*");
    submit(&desk, "accepted/a", [RIGHT; 3]);
    judge(&desk, "", RIGHT).is(0, "*3 passed*").lacks("timing");

    submit(&desk, "partially_accepted/a", ["echo no", RIGHT, RIGHT]);
    desk.run("--package p", &[]).is(
        1,
        "kept    accepted/a * AC *kept    partially_accepted/a * WA *BROKEN  wrong_answer/a * TLE *\
         the time limit is 1 s: 5 times the * of accepted/a *",
    );
    assert_eq!(runs(&desk, "accepted"), 3);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_run_that_was_timed_for_the_limit_is_held_to_it_too() {
    let desk = three_cases(&format!("{CURRENT}limits: {{time_resolution: 0.5}}"));
    let a_second = format!("(ulimit -t 1; {ENDLESS}); {RIGHT}");
    submit(&desk, "accepted/slow", [&a_second, "echo no", RIGHT]);
    submit(&desk, "rejected/a", ["echo no"; 3]);
    desk.write("p/submissions/submissions.yaml", "rejected: {use_for_time_limit: lower}");
    desk.run("--package p", &[])
        .is(1, "BROKEN  accepted/slow * TLE *the time limit is 0.5 s: * of rejected/a on *");
}

#[test]
fn fail_fast_starts_no_case_after_a_failure() {
    let desk = three_cases("");
    let code = "read n; echo run >>\"$DESK/log\"; [ $n = 2 ] || echo yes 100";
    judge(&desk, "--fail-fast --time-limit 20", code)
        .is(1, "AC *WA *1 passed, 1 failed, 1 not run*")
        .lacks("fail-fast");
    assert_eq!(runs(&desk, "run"), 2);
}

#[test]
fn a_limit_is_stored_only_if_every_submission_was_timed() {
    let desk = three_cases("");
    submit(&desk, "accepted/a", [RIGHT; 3]);
    submit(&desk, "accepted/b", [RIGHT; 3]);
    desk.script("p/submissions/accepted/b/build", "[ ! -e \"$DESK/crowded\" ] || kill -KILL $$");
    let is_stored = || judge(&desk, "", RIGHT).is(0, "AC *").0.contains("the time limit is");
    desk.run("--package p --checker 'exit 43; :' --protocol kattis", &[]).is(1, "*");
    assert!(!is_stored());
    desk.write("crowded", "").script("p/submissions/accepted/b/more", "");
    desk.run("--package p", &[]).is(2, "*1 kept their promise, 0 broke it*");
    assert!(!is_stored());
    desk.script("p/submissions/accepted/b/build", "");
    submit(&desk, "accepted/b", [RIGHT, "[ ! -e \"$DESK/crowded\" ] || kill -KILL $$; echo yes 100", RIGHT]);
    desk.run("--package p", &[]).is(1, "*BROKEN  accepted/b * RE *");
    assert!(!is_stored());
    std::fs::remove_file(desk.path("crowded")).unwrap();
    desk.run("--package p", &[]).is(0, "*");
    assert!(is_stored());
}

#[test]
fn a_submission_may_be_too_slow_by_printing_without_end_or_open_a_file_of_its_own() {
    let desk = three_cases("");
    submit(&desk, "time_limit_exceeded/endless", ["yes"; 3]);
    submit(&desk, "accepted/folder", ["cat table.txt"; 3]);
    desk.write("p/submissions/accepted/folder/table.txt", "yes 100");
    desk.run("--package p --time-limit 20", &[]).is(0, "kept *AC *kept *OLE *2 kept*");
    desk.run("--package p --time-limit 20 -- p/submissions/accepted/folder/", &[]).is(0, "AC *");
}

#[test]
fn a_submission_whose_name_the_format_does_not_allow_is_absent() {
    let desk = three_cases(CURRENT);
    submit(&desk, "accepted/a", [RIGHT; 3]);
    submit(&desk, "accepted/a copy", ["echo no"; 3]);
    desk.run("--package p --time-limit 20", &[]).is(0, "*1 kept*accepted/a copy: *does not allow its name*");
}

#[test]
fn included_code_stops_only_a_solution_in_its_language() {
    let desk = three_cases("");
    desk.write("p/include/java/Grader.java", "").write("a.rs", "fn main() { println!(\"yes 100\") }");
    desk.run("--package p -- a.rs", &[]).is(0, "AC *");
    desk.write("p/include/rust/grader.rs", "");
    desk.run("--package p -- a.rs", &[]).is(2, "referee: p: its folder include/rust, *is not supported");
}

#[test]
fn a_shim_for_an_interpreter_that_is_not_active_is_passed_over() {
    let desk = three_cases("");
    desk.script("bin/pypy3", "exit 127").script("bin/python3", RIGHT).write("a.py", "code");
    let mut referee = desk.command(super::REFEREE, &["--package", "p", "--", "a.py"]);
    desk.finished(referee.env("PATH", desk.search_path()).output().unwrap()).is(0, "AC *");
}

#[test]
fn a_tle_on_cpython_says_that_pypy_is_missing() {
    let desk = Desk::new();
    desk.write("p/problem.yaml", "").write("p/data/secret/1.in", "").write("p/data/secret/1.ans", "");
    let sleeper = "case $* in *-B*) sleep 600; esac";
    desk.script("bin/python3", sleeper).write("p/submissions/accepted/a.py", "code");
    for (pypy, is_said) in [("exit 127", true), (sleeper, false)] {
        for solution in [&[][..], &["--", "p/submissions/accepted/a.py"]] {
            let mut referee = desk
                .script("bin/pypy3", pypy)
                .command(super::REFEREE, &["--package", "p", "--time-limit", "0.05"]);
            let ran = desk.finished(referee.args(solution).env("PATH", desk.search_path()).output().unwrap());
            assert_eq!(ran.is(1, "*TLE *").0.contains("PyPy is not installed"), is_said);
        }
    }
}
