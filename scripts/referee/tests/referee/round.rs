//! What a contestant need not type.

use super::building::{add_problem, workspace};
use super::sources::{in_workspace, judge, with_a_language_of_its_own};
use super::{Desk, Ran};
use itertools::Itertools;

/// The problems `p` and `q` must repeat their input. `p` cannot from 50 up, and has helpers.
pub fn contest() -> Desk {
    let desk = with_a_language_of_its_own();
    desk.write("scripts/languages.toml", "shell = { extensions = ['sh'], run = 'sh {source}' }");
    desk.write("problems/p/main.sh", "read n; echo $((n < 50 ? n : 0))").write("problems/q/main.sh", "cat");
    desk.write("problems/p/gen.sh", "echo $(($2 + $1 % 2))").write("problems/p/Brute.sh", "cat");
    for problem in ["p", "q"] {
        desk.write(&format!("testcases/{problem}/sample/1.in"), "1")
            .write(&format!("testcases/{problem}/sample/1.out"), "1");
    }
    desk
}

pub fn within(desk: &Desk, folder: &str, line: &str) -> Ran {
    desk.finished(desk.as_script(desk, line).current_dir(desk.path(folder)).output().unwrap())
}

#[test]
fn the_current_folder_is_the_problem() {
    let desk = contest();
    desk.write("problems/q/deep/er/notes", "");
    for folder in ["problems/q", "problems/q/deep/er", "testcases/q", "testcases/q/sample"] {
        within(&desk, folder, "check").is(0, "AC  q/sample/1 *1 passed, 0 failed");
    }
    within(&desk, "problems/q", "check -- echo 1").is(0, "AC  q/sample/1 *");
    within(&desk, "problems/q", "check p").is(0, "AC  p/sample/1 *1 passed, 0 failed");
    within(&desk, "problems", "check").is(0, "*2 passed, 0 failed");
    within(&desk, "problems/p", "generate").is(0, "p: wrote 20 cases");
}

#[test]
fn helpers_are_found_by_name_unless_an_option_names_one_or_two_would_do() {
    let desk = contest();
    within(&desk, "problems/p", "stress --runs 5").is(1, "*input:\n50\n*");
    desk.write("problems/p/validator.sh", "read n; [ $n -lt 50 ] || [ $n -gt 59 ]");
    within(&desk, "problems/p", "stress --runs 2").is(1, "*input:\n60\n*");
    desk.write("problems/p/naive.sh", "");
    within(&desk, "problems/p", "stress").is(2, "check.sh: p has Brute.sh and naive.sh; to choose one, *");
    within(&desk, "problems/p", "stress --runs 2 --reference main.sh").is(0, "*");
    within(&desk, "problems/p", "check").is(0, "AC *");
}

#[test]
fn a_saved_failure_fails_the_check_until_the_solution_is_mended() {
    let desk = contest();
    let stress = || within(&desk, "problems/p", "stress --runs 5 --save");
    let case = stress().is(1, "*").lacks("keep:").after("    saved as the case ").to_string();
    stress().is(1, &format!("*this input is {case} already*"));
    assert_eq!(desk.path("testcases/p/edge").read_dir().unwrap().count(), 2);
    in_workspace(&desk, "check p").is(1, &format!("WA  {case} *1 passed, 1 failed"));

    desk.write(&format!("testcases/{case}.in"), "51\n").write(&format!("testcases/{case}.out"), "51\n");
    stress().is(1, &format!("*saved as the case {case}-new*"));
    in_workspace(desk.write("problems/p/main.sh", "cat"), "check p").is(0, "*3 passed, 0 failed");
}

#[test]
fn a_saved_failure_hides_no_case_of_another_layout() {
    let desk = contest();
    for group in ["edge", "own"] {
        desk.write(&format!("testcases/p/{group}/input1.txt"), "1")
            .write(&format!("testcases/p/{group}/output1.txt"), "2");
    }
    within(&desk, "problems/p", "stress --runs 5 --save").is(1, "*saved as the case p/edge/stress/stress-*");
    within(&desk, "problems/p", "check").is(1, "WA  p/edge/input1 *WA  p/edge/stress/*WA  p/own/input1 *");
}

#[test]
fn a_checker_and_an_interactor_are_found_by_name() {
    let desk = contest();
    within(desk.write("problems/q/checker.sh", "echo no; exit 1"), "problems/q", "check")
        .is(1, "WA *checker: no*");
    within(desk.write("problems/p/interactor.sh", "echo 60; read n; [ $n = 0 ]"), "problems/p", "check")
        .is(0, "AC *");
}

#[test]
fn a_judges_variables_reach_the_solution_and_the_reference_of_a_problem_from_its_site() {
    let desk = contest();
    desk.write("scripts/judges.toml", "a = { sites = ['example.org'], variables.ONE = '1' }");
    desk.write("problems/p/main.sh", "echo $ONE").write("problems/p/Brute.sh", "echo $ONE");
    within(&desk, "problems/p", "check").is(1, "WA *");
    desk.write("problems/p/options", "# https://www.Example.org:80/1");
    within(&desk, "problems/p", "check").is(0, "AC *");
    within(&desk, "problems/p", "stress --runs 2").is(0, "*2 passed*");
    within(&desk, "problems/p", "run").is(0, "1");
}

#[test]
fn a_stress_run_has_several_jobs_unless_a_helper_writes_in_the_folder_that_they_share() {
    let desk = contest();
    let workers = |generator: &str| {
        desk.write(
            "problems/p/gen.sh",
            format!("{generator} echo $PPID >>\"$DESK/workers\"; sleep 0.02; echo 1"),
        );
        within(desk.write("workers", ""), "problems/p", "stress --runs 8").is(0, "*");
        // The first run has a worker of its own.
        desk.read("workers").lines().skip(1).take(7).unique().count()
    };
    assert_eq!(workers("") > 1, std::thread::available_parallelism().unwrap().get() > 1);
    assert_eq!(workers(": >draft; rm draft;"), 1);
}

#[test]
fn a_rust_file_has_its_problems_crates_or_else_the_templates() {
    let desk = workspace();
    desk.write("scripts/languages.toml", include_str!("../../src/languages.toml"));
    for (library, value) in [("own", 1), ("usual", 2)] {
        desk.write(
            &format!("problems/{library}/Cargo.toml"),
            format!("package.name = '{library}'\npackage.edition = '2021'"),
        );
        desk.write(&format!("problems/{library}/src/lib.rs"), format!("pub const N: u8 = {value};"));
    }
    add_problem(&desk, "p", "own.path = '../own'", "own::N");
    desk.write("scripts/template/Cargo.toml", "dependencies.usual.path = '../usual'");
    let printing = |value: &str| format!("fn main() {{ println!(\"{{}}\", {value}) }}");
    desk.write("mine.rs", printing("usual::N - 1")).write("problems/p/brute.rs", printing("own::N"));
    in_workspace(&desk, "check p -- mine.rs").is(0, "AC *");
    in_workspace(&desk, "stress p --runs 2 --generator echo").is(0, "*2 passed*");
    in_workspace(&desk, "stress p --runs 2 --generator echo -- problems/p/").is(0, "*2 passed*");
    desk.write("problems/usual/src/lib.rs", "pub const N: u8 = 3;");
    in_workspace(&desk, "check p -- mine.rs").is(1, "WA *");
    judge(&desk, "", "mine.rs").is(2, "*the installed referee has no crates, such as usual, *");
    desk.write("pack/problem.yaml", "").write("pack/submissions/accepted/a.rs", printing("usual::N"));
    desk.write("pack/data/secret/1.in", "").write("pack/data/secret/1.ans", "3");
    in_workspace(&desk, "check --package pack").is(1, "BROKEN *does not build*");
    in_workspace(desk.write("mine.rs", printing("own::N")), "check p -- mine.rs")
        .is(2, "*if own is a crate, add it to scripts/template/Cargo.toml");
}

#[test]
fn debug_gives_the_users_line_for_an_overflow_in_the_standard_library() {
    let desk = workspace();
    let overflows = "\n\n[200u8, std::hint::black_box(99)].iter().sum::<u8>()";
    add_problem(&desk, "p", "", overflows);
    in_workspace(&desk, "check p --debug")
        .is(1, "RE *\n    at /*/problems/p/src/main.rs:3:*")
        .lacks("view-of");
    judge(&desk, "--debug", "problems/p/src/main.rs").is(1, "RE *\n    at /*/problems/p/src/main.rs:3:*");

    let elsewhere = Desk::new();
    elsewhere.write("Cargo.toml", "package.name = 'own'\npackage.edition = '2021'");
    elsewhere.write("src/main.rs", desk.read("problems/p/src/main.rs"));
    let mut referee = desk.as_script(&desk, "check p --debug --");
    desk.finished(referee.arg(elsewhere.path("")).output().unwrap()).is(1, "RE *\n    at /*/src/main.rs:3:*");
}

#[test]
fn two_close_integers_and_an_interactor_with_no_data_get_their_hints() {
    let desk = contest();
    desk.write("cases/1.out", "0.5 1000000000");
    desk.judge("--tolerance 1e-6", "echo 0.5000001 1000000001")
        .is(1, "WA *Rust prints a whole f64 with no point*");
    desk.judge("--tolerance 1e-6", "echo 0.5 1100000000").is(1, "WA *").lacks("f64");
    desk.write("problems/r/main.sh", "cat").write("problems/r/options", "--interactor cat");
    in_workspace(&desk, "check r").is(2, "*save the interactor's data as testcases/r/sample/1.in");
}

mod needs_cpp {
    use super::*;

    #[test]
    fn debug_shows_the_compilers_warnings() {
        let desk = Desk::new();
        desk.write("a.c", "int puts(const char *);\nint main(int n, char **_) { if (n = 3) puts(\"1\"); }");
        judge(&desk, "--debug", "a.c").is(0, "AC *a.c:2:*warning*");
    }
}
