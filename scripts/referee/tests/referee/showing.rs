//! Seeing what a program did: `--show`, and short failures without it.

use super::Desk;

#[test]
fn show_prints_all_of_a_case_whatever_its_verdict() {
    let desk = Desk::new();
    desk.judge("--show", "cat; echo why >&2").is(
        0,
        "AC  1 * MB\n    input:\n      1\n    expected:\n      1\n    stdout:\n      1\n    stderr:\n      why\n1 passed, 0 failed",
    );
    desk.judge("--show", "yes 2 | head -n 99")
        .is(1, &format!("WA *stdout:\n{}    rerun: *", "      2\n".repeat(99)));
    desk.judge("--show --checker 'echo fine >&2; :'", "cat").is(0, "AC *    checker:\n      fine\n*");
}

#[test]
fn show_runs_an_input_with_no_expected_output_and_does_not_count_it() {
    let desk = Desk::new();
    desk.write("cases/2.in", "7");
    desk.judge("--show", "cat").is(0, "AC  1 *\n--  2 *not judged*stdout:\n      7\n1 passed, 0 failed");
    desk.judge("--show", "grep 1").is(0, "AC  1 *\n--  2 *exit status 1*\n1 passed, 0 failed");
}

#[test]
fn a_dialogue_is_shown_in_its_order() {
    let desk = Desk::new();
    desk.write(
        "interactor",
        "i=0; while [ $i -lt 9 ]; do echo q$i; read -r a; i=$((i + 1)); done; [ $a = q8 ]",
    );
    let whole: String = (0..9).map(|i| format!("      stdin: q{i}\n      stdout: q{i}\n")).collect();
    desk.judge("--interactor 'sh interactor' --show", "cat")
        .is(0, &format!("AC *the solution said):\n{whole}1 passed*"));
    desk.judge("--interactor 'sh interactor'", "while read -r q; do echo a$q; done").is(
        1,
        "WA *said):\n    stdin: q0\n    stdout: aq0\n    ...\n    stdout: aq5\n    stdin: q6\n*stdout: aq8\n    rerun*",
    );
}

#[test]
fn a_short_wrong_answer_stands_beside_the_expected_one() {
    let desk = Desk::new();
    desk.write("cases/1.out", "1\n2\n3\n");
    let table = "      expected | found\n      1        | 1\n    > 2        | 5\n    > 3        |\n";
    desk.judge("", "echo 1; echo 5").is(1, &format!("WA *line 2, token 1*\n{table}    input: 1\n*"));
    desk.judge("", "yes 1 | head -n 9").is(1, "WA *").lacks("| found");
}

#[test]
fn a_difference_in_case_or_spacing_alone_names_its_option() {
    let desk = Desk::new();
    desk.write("cases/1.out", "YES 1\n");
    desk.judge("", "echo yes 1").is(1, "WA *which --ignore-case allows*");
    desk.judge("", "echo YES; echo 1").is(1, "WA *which --ignore-space allows*");
    desk.judge("", "echo yes; echo 1").is(1, "WA *which --ignore-case --ignore-space allow*");
    desk.judge("", "echo yes 2").is(1, "WA *").lacks("--ignore");
}
