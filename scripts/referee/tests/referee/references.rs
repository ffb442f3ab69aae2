//! A reference runs as a solution does and is tried first, and a stress run says what it has tried.

use super::sources::{in_workspace, with_a_language_of_its_own};
use super::{Desk, Ran};

/// The problem `p`, whose programs repeat their input.
fn problem(generator: &str, reference: &str) -> Desk {
    let desk = with_a_language_of_its_own();
    desk.write("problems/p/main.sh", "cat")
        .write("problems/p/g.sh", generator)
        .write("problems/p/r.sh", reference);
    desk.write("problems/p/options", "--generator g.sh --reference r.sh --time-limit 20");
    desk.write("testcases/p/sample/1.in", "7\n").write("testcases/p/sample/1.out", "7\n");
    desk
}

fn stress(generator: &str, reference: &str, options: &str) -> Ran {
    in_workspace(&problem(generator, reference), &format!("stress p --seed 1 {options}"))
}

#[test]
fn a_reference_and_a_compiled_program_meet_no_file_of_the_users() {
    let opens_files = "if [ -e input.txt ]; then cat input.txt >output.txt; else cat; fi";
    let desk = problem("echo $1", opens_files);
    for folder in ["", "problems/p/"] {
        desk.write(&format!("{folder}input.txt"), "0").write(&format!("{folder}output.txt"), "mine");
    }
    in_workspace(&desk, "stress p --runs 3").is(0, "*3 passed, 0 failed");
    in_workspace(&desk, "stress p --runs 3 --reference problems/p/r.sh").is(0, "*3 passed, 0 failed");
    assert_eq!([desk.read("output.txt"), desk.read("problems/p/output.txt")], ["mine"; 2]);

    desk.write("a.rs", r#"fn main() { println!("{}", 1 + std::fs::read_dir(".").unwrap().count()) }"#);
    desk.finished(desk.command("rustc", &["a.rs"]).output().unwrap()).is(0, "");
    desk.run("--cases cases -- ./a", &[]).is(0, "AC *");
    desk.run("stress --runs 2 --generator 'echo 1; :' --reference ./a -- cat", &[]).is(0, "*");
    desk.script("mine", "cat cases/1.out").run("--cases cases -- ./mine", &[]).is(0, "AC *");
}

#[test]
fn a_reference_that_fails_a_sample_is_used_but_blames_no_solution() {
    let desk = problem("echo $2", "read n; echo $((n < 5 ? n : -1))");
    in_workspace(&desk, "stress p --runs 3 --max-size 4")
        .is(0, "*3 passed*warning: the reference fails p/sample/1*");
    in_workspace(&desk, "stress p --runs 3 --save")
        .is(
            2,
            "*differs from the reference*input:\n5\n*the reference fails p/sample/1, so either may be wrong",
        )
        .lacks("WA  p ");
    in_workspace(&desk, "stress p --runs 3 --save -- false").is(1, "*RE  p *not kept as a case*");
    in_workspace(&desk, "generate p").is(2, "WA  p/sample/1 *the reference fails p/sample/1, so *");
    assert_eq!(desk.path("testcases/p").read_dir().unwrap().count(), 1);

    in_workspace(desk.write("testcases/p/edge/mine.in", "9"), "check p").is(
        2,
        "AC  p/sample/1 *1 passed, 0 failed*skipped p/edge/mine.in*the reference fails p/sample/1, so *",
    );
}

#[test]
fn a_sample_that_is_too_large_for_the_reference_is_passed_over() {
    let desk = problem("echo $1", "read n; [ $n != 7 ] || exit 3; [ $n != 8 ] || sleep 600; echo $n");
    desk.write("testcases/p/sample/2.in", "8\n").write("testcases/p/sample/2.out", "8\n");
    in_workspace(&desk, "stress p --runs 2")
        .is(0, "*2 passed*gets RE on p/sample/1, so that sample is passed over");
}

#[test]
fn an_input_with_no_expected_file_is_judged_by_the_reference() {
    let desk = problem("", "read n; echo $((n == 3 ? 4 : n))");
    desk.write("testcases/p/edge/a.in", "2\n").write("testcases/p/edge/b.in", "3\n");
    let note = "    judged by the reference, as it has no expected file\n";
    in_workspace(&desk, "check p")
        .is(1, &format!("AC  p/edge/a *{note}WA  p/edge/b *\"4\"*{note}*2 passed, 1 failed"));
    in_workspace(&desk, "check p/edge/b --show").is(1, "WA *expected:\n      4\n*");
    assert_eq!(desk.path("testcases/p/edge").read_dir().unwrap().count(), 2);
    in_workspace(desk.write("problems/p/r.sh", "read n; [ $n = 7 ] && echo 7"), "check p/edge/b --show")
        .is(0, "--  p/edge/b *the reference crashed*");
    in_workspace(&desk, "check p --checker true").is(0, "*3 passed*the reference crashed*");
    in_workspace(desk.write("problems/p/r.sh", "if"), "check p/edge/b --show")
        .is(0, "--  p/edge/b *does not build");
    in_workspace(&desk, "check p/edge/b").is(2, "*r.sh does not build");
    in_workspace(desk.write("problems/p/options", ""), "check p")
        .is(2, "*a.in has no expected output *add --show");
}

#[test]
fn an_all_clear_says_how_little_it_rests_on() {
    stress("echo $1", "cat", "--runs 9").is(0, "seed 1\n9 passed, 0 failed");
    stress("echo $(($1 % 2))", "cat", "--runs 9").is(0, "seed 1\n9 inputs, 2 distinct\n9 passed, 0 failed");
    stress("echo $2", "cat", "--runs 9")
        .is(0, "*9 passed*the generator ignores SEED*the same input every time");
    stress("echo $$", "cat", "--runs 9")
        .is(0, "*9 passed*the generator ignores SEED*two inputs for one SEED*");
    stress("echo $1", "echo 7", "--runs 9 -- echo 7")
        .is(0, "*9 passed*the same answer to every input, \"7\", *");
}

#[test]
fn max_size_caps_every_call_of_the_generator_and_is_named_when_the_reference_is_too_slow() {
    let slow = "read n seed; [ $n -le 9 ] || sleep 600; echo $n $seed";
    let desk = problem("echo $2 $1; echo $2 >>\"$DESK/sizes\"", slow);
    in_workspace(&desk, "stress p --runs 12 --max-size 9 -- sed s/^9/0/").is(1, "*WA *");
    assert_eq!(desk.read("sizes").lines().map(|size| size.parse::<u8>().unwrap()).max(), Some(9));
    in_workspace(&desk, "stress p --runs 100 --helper-time-limit 0.5")
        .is(2, "*the reference did not finish *SIZE 10; 9 runs had passed, and --max-size *");
}

#[test]
fn a_failure_shows_the_arguments_that_make_it() {
    let desk = problem("echo $1 $2 | tee -a \"$DESK/calls\"", "cat");
    let ran = in_workspace(&desk, "stress p --runs 100 -- sed 's/ 5$//'");
    let arguments =
        ran.is(1, "*run 5 of 100 failed*").after("    first failed on the generator's SEED SIZE: ");
    assert_eq!(desk.read("calls").lines().nth(4), Some(arguments));
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_larger_samples_are_not_tried_once_the_reference_has_run_out_of_time_on_two() {
    let desk = problem("echo 7", "read n; echo $n >>\"$DESK/tried\"; [ $n = 7 ] || sleep 600; echo $n");
    for (name, input) in [("2", "1000\n"), ("3", "100\n"), ("4", "10\n")] {
        desk.write(&format!("testcases/p/sample/{name}.in"), input);
        desk.write(&format!("testcases/p/sample/{name}.out"), input);
    }
    in_workspace(&desk, "stress p --runs 1").is(0, "*1 passed*");
    assert!(desk.read("tried").starts_with("7\n10\n100\n7\n"), "{}", desk.read("tried"));
}

#[test]
fn a_reference_is_not_asked_to_pass_a_sample_as_only_a_solution_could() {
    let desk = problem("echo $1", "cat");
    in_workspace(&desk, "stress p --runs 2 --input-file a --output-file b -- cp a b").is(0, "*2 passed*");
    desk.write("problems/p/r.sh", "echo data for the interactor");
    let interactor = "--interactor 'read word; [ \"$word\" = hello ]; exit; :'";
    in_workspace(&desk, &format!("stress p --runs 2 {interactor} -- echo hello")).is(0, "*2 passed*");
}

#[test]
fn the_reference_answers_no_input_in_another_judges_format() {
    let desk = problem("", "cat");
    desk.write("problems/p/submissions.txt", "other src/judges/other.rs theirs");
    desk.write("testcases/p/theirs/a.in", "2\n");
    in_workspace(&desk, "check p").is(2, "*a.in has no expected output *");
}

#[test]
fn a_reference_is_built_with_the_flags_of_a_solution_in_its_language() {
    let desk = problem("echo $1", "cat");
    let table = desk.read("scripts/languages.toml").replace("sh {source}", "sh {source} {build}");
    desk.write("scripts/languages.toml", table).script("log", "echo \"$*\" >>\"$DESK/builds\"");
    in_workspace(&desk, "stress p --runs 1 --flags -DMINE").is(0, "*1 passed*");
    let builds = desk.read("builds");
    let has_flags = |file| builds.lines().any(|line| line.contains(file) && line.contains("-DMINE"));
    assert_eq!(["main.sh", "r.sh", "g.sh"].map(has_flags), [true, true, false]);
}

#[test]
fn a_stored_max_size_holds_only_where_the_reference_runs() {
    let desk = problem("echo $2 $1", "cat");
    desk.write("problems/p/options", desk.read("problems/p/options") + " --max-size 9");
    in_workspace(&desk, "generate p").is(0, "p: wrote 20 cases");
    assert!(desk.read("testcases/p/generated/20.in").starts_with("9 "));
    in_workspace(&desk, "stress p --slowest --runs 1").is(0, "*SIZE 100\n*");
    in_workspace(&desk, "stress p --slowest --runs 1 --max-size 8").is(0, "*SIZE 8\n*");
}
