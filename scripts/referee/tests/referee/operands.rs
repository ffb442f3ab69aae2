//! A source that is named is the one that is used, and no operand is ignored in silence.

use super::building::{add_problem, workspace};
use super::round::{contest, within};
use super::{Desk, Ran};

/// The problem `p` has a wrong `v2.sh`, and three cases.
fn problem() -> Desk {
    let desk = contest();
    desk.write("problems/p/v2.sh", "echo 0").write("problems/p/main.sh", "cat").write("far.sh", "echo 2");
    for case in ["sample/2", "edge/a"] {
        desk.write(&format!("testcases/p/{case}.in"), "2").write(&format!("testcases/p/{case}.out"), "2");
    }
    desk
}

fn in_folder(desk: &Desk, line: &str) -> Ran {
    within(desk, "problems/p", line)
}

#[test]
fn a_source_in_the_problems_folder_is_judged_on_its_cases() {
    let desk = problem();
    in_folder(&desk, "check v2.sh").is(1, "* sample/2 v2.sh\n0 passed, 3 failed");
    in_folder(&desk, "check v2.sh 2").is(1, "WA  p/sample/2 *0 passed, 1 failed");
    in_folder(&desk, "stress v2.sh --runs 2").is(1, "* v2.sh --cases *");
    in_folder(&desk, "run v2.sh").is(0, "0");
    within(&desk, "", "check problems/p/v2.sh q")
        .is(1, "AC  q/*p/sample/2 problems/p/v2.sh\n1 passed, 3 failed");
    within(&desk, "problems", "check p/v2.sh").is(1, "*0 passed, 3 failed");
}

#[test]
fn the_problems_own_solution_is_always_an_operand_with_no_note() {
    let desk = problem();
    in_folder(&desk, "check main.sh").is(0, "*3 passed, 0 failed");
    in_folder(&desk, "check main.sh -- cat").is(0, "*3 passed, 0 failed");
    in_folder(desk.write("problems/p/options", "--solution Brute.sh"), "check Brute.sh").is(0, "*0 failed");
}

#[test]
fn any_other_source_stands_as_after_two_dashes() {
    let desk = problem();
    in_folder(&desk, "check ../../far.sh").is(1, "*sample/1 -- ../../far.sh\n*2 passed, 1 failed");
    within(desk.write("testcases/p/stray.sh", "echo 2"), "testcases/p", "check stray.sh").is(1, "*1 failed*");
    within(&desk, "", "check p/edge far.sh").is(0, "*1 passed, 0 failed");
    within(&desk, "", "check far.sh").is(2, "check.sh: a COMMAND needs a PROBLEM or --cases");
    within(&desk, "", "generate far.sh").is(2, "check.sh: far.sh is in no problem's folder");
    desk.write("a.rs", "fn main() { print!(\"1\") }").run("--cases cases a.rs", &[]).is(0, "AC *");
}

#[test]
fn two_solutions_are_refused() {
    let desk = problem();
    for others in ["main.sh", "../../far.sh", "-- cat", "--solution main.sh"] {
        in_folder(&desk, &format!("check v2.sh {others}")).is(2, "check.sh: * are two solutions; *");
    }
    in_folder(&desk, "check ../../far.sh -- cat")
        .is(2, "check.sh: cat and ../../far.sh are two solutions; *");
}

#[test]
fn a_file_that_is_no_solution_chooses_its_problem_with_a_note() {
    let desk = problem();
    desk.write("problems/p/in.txt", "7")
        .write("problems/p/own.sh", "cat")
        .write("problems/p/options", "--validator own.sh");
    for helper in ["gen.sh", "Brute.sh", "own.sh"] {
        in_folder(&desk, &format!("check {helper}"))
            .is(0, &format!("*0 failed\ncheck.sh: {helper} is no solution, *main.sh"));
    }
    in_folder(&desk, "check in.txt v2.sh")
        .is(1, "*whose solution is v2.sh; if it is an input, give check.sh --cases in.txt");
    in_folder(&desk, "check --show --cases in.txt")
        .is(0, "AC  in *input:\n      7\n*judged by the reference*");
    in_folder(&desk, "check ../../cases/1.in").is(2, "*1.in is no source *an input after --cases");
}

#[test]
fn an_input_that_its_folder_would_skip_chooses_itself_alone() {
    let desk = problem();
    desk.write("testcases/p/edge/.mine.in", "7");
    within(&desk, "", "check testcases/p/edge/.mine.in").is(0, "AC  p/edge/.mine *\n1 passed, 0 failed*");
}

#[test]
fn an_input_may_have_any_name() {
    let desk = Desk::new();
    for name in ["in", "big.txt", "x_input.txt"] {
        desk.write(name, "7")
            .run(&format!("--show --cases {name} -- cat"), &[])
            .is(0, "--  *stdout:\n      7\n*");
        desk.run(&format!("--cases {name} -- cat"), &[]).is(2, "*has no expected output; *add --show");
    }
}

#[test]
fn in_a_problems_folder_its_cases_have_short_names() {
    let desk = problem();
    for (name, case) in [("2", "sample/2"), ("sample/2", "sample/2"), ("edge", "edge/a"), ("edge/", "edge/a")]
    {
        in_folder(&desk, &format!("check {name}")).is(0, &format!("AC  p/{case} *\n1 passed, 0 failed"));
    }
    in_folder(&desk, "check 3").is(2, "check.sh: unknown problem, case or file '3'; *");
    in_folder(&desk, "stress edge --runs 2").is(0, "*p/edge stands for its whole problem");
    // A problem's name comes first, so this case keeps its own.
    desk.write("testcases/p/q.in", "1").write("testcases/p/q.out", "2");
    in_folder(&desk, "check p/q").is(1, "*rerun: * p/q\n*");
    in_folder(&desk, "check q").is(0, "AC  q/sample/1 *");
}

#[test]
fn another_program_of_a_crate_is_built_by_cargo_and_gets_no_other_judges_format() {
    let desk = workspace();
    desk.write("scripts/languages.toml", include_str!("../../src/languages.toml"));
    add_problem(&desk, "p", "", "1");
    desk.write("problems/p/src/lib.rs", "pub const TWO: u8 = 2;")
        .write("problems/p/src/bin/alt.rs", "fn main() { print!(\"{}\", p::TWO) }");
    desk.write("problems/p/submissions", "x src/judges/x.rs x")
        .write("testcases/p/x/1.in", "")
        .write("testcases/p/x/1.out", "1");
    in_folder(&desk, "check src/bin/alt.rs")
        .is(1, "WA *0 passed, 1 failed\n*it is in another judge's format");
    in_folder(&desk, "check src/lib.rs").is(0, "*2 passed*whose solution is src/main.rs");
    in_folder(&desk, "check src/main.rs").is(0, "*2 passed, 0 failed");
    in_folder(desk.write("problems/p/src/main.rs", ""), "check").is(2, "*problems/p/src/main.rs is empty*");
}
