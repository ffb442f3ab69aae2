//! Stress runs with helpers of any kind.

use super::{Desk, REFEREE, Ran};
use itertools::Itertools;

/// Prints a number from 1 to 10 times SIZE.
const NUMBERS: &str = "echo $((1 + $1 / 7 % (10 * $2)))";
const FROM_120: &str = "read -r n; [ $n -ge 120 ] || echo $n";

fn stress(desk: &Desk, generator: &str, options: &str, solution: &str) -> Ran {
    desk.write("generator", generator);
    desk.run(
        &format!("stress --seed 1 --time-limit 20 --generator 'sh generator' {options} -- sh -c"),
        &[solution],
    )
}

#[test]
fn seeds_are_distinct_plain_integers_and_sizes_grow_from_1_to_100() {
    let arguments = |options: &str| {
        let desk = Desk::new();
        stress(&desk, "echo $* | tee -a log", &format!("--reference cat {options}"), "cat")
            .is(0, "seed * passed, 0 failed");
        let numbers =
            desk.read("log").split_whitespace().map(|word| word.parse::<i32>().unwrap()).collect_vec();
        // The last three calls ask whether it heeds its seed.
        numbers.into_iter().dropping_back(6).tuples().unzip::<_, _, Vec<_>, Vec<_>>()
    };
    let (seeds, sizes) = arguments("--runs 12");
    assert_eq!(sizes, [1, 10, 19, 28, 37, 46, 55, 64, 73, 82, 91, 100]);
    assert!(seeds.iter().all_unique() && seeds.iter().all(|&seed| seed >= 0));
    assert_eq!(arguments("--runs 12").0, seeds);
    assert!(
        arguments("--runs 12 --seed any-text")
            .0
            .iter()
            .chain(&arguments("--runs 12 --seed 2").0)
            .chain(&seeds)
            .all_unique()
    );
    assert_eq!(arguments("--runs 1").1, [100]);
}

#[test]
fn the_seed_is_the_time_unless_given() {
    let ran = Desk::new().run("stress --runs 1 --generator echo --reference cat -- cat", &[]);
    let seed: u64 =
        ran.is(0, "seed *\n1 passed, 0 failed").0.split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!(std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() - seed < 600);
}

#[test]
fn a_failure_is_shrunk_saved_and_shown_whatever_the_jobs() {
    let runs = ["1", "3"].map(|jobs| {
        let desk = Desk::new();
        let ran = stress(&desk, NUMBERS, &format!("--runs 20 --reference cat --jobs {jobs}"), FROM_120);
        let shown = "seed 1\nrun * of 20 failed; shrinking it in target/stress/failure.in\nthis input was edited*unchecked*\n\
                     the smallest failure that the generator made is in target/stress/failure.generated.in\n\
                     input:\n120\nexpected:\n120\nfound:\nWA  failure *no output*";
        ran.is(1, shown).lacks("is flaky").lacks("same input");
        assert_eq!(desk.read("target/stress/failure.in") + &desk.read("target/stress/failure.out"), "120\n120\n");
        desk.finished(desk.command("sh", &["-c", ran.rerun()]).output().unwrap()).is(1, "WA  target/stress/failure *");
        let generated: u32 = desk.read("target/stress/failure.generated.in").trim().parse().unwrap();
        assert!((121..200).contains(&generated));
        (ran.0.lines().nth(1).unwrap().to_string(), generated)
    });
    assert_eq!(runs[0], runs[1]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_candidate_needs_the_validator_the_reference_and_the_same_verdict() {
    let shrinks_to = |options: &str, solution, smallest: &str| {
        let desk = Desk::new();
        let ran = stress(
            &desk,
            "echo $((900 + $1 % 99))",
            &format!("--runs 2 --validator true {options}"),
            solution,
        );
        ran.is(1, &format!("*\ninput:\n{smallest}\n*")).lacks("unchecked");
        assert!(!desk.path("target/stress/failure.generated.in").exists());
    };
    shrinks_to("--reference cat --validator '[ $(cat) -ge 130 ] && exit 42'", FROM_120, "130");
    shrinks_to("--reference 'read -r n; echo $n; [ $n -ge 140 ]'", FROM_120, "140");
    shrinks_to("--reference 'read -r n; [ $n -lt 5 ] || echo $n'", "echo wrong", "5");
    shrinks_to("--reference cat", "[ $(cat) -ge 150 ]", "150");
    shrinks_to("--checker 'check() { [ $(cat \"$1\") -ge 7 ] && exit 1; exit 3; }; check'", "true", "7");
}

#[test]
fn the_generator_is_asked_for_a_failure_that_no_edit_reaches() {
    let generator = "case $2 in 100) echo enormous ;; 3) echo tiny ;; *) echo ok ;; esac";
    let options = "--runs 1 --reference cat --validator 'grep -qxE \"enormous|tiny|ok\"'";
    stress(&Desk::new(), generator, options, "echo ok").is(1, "*\ninput:\ntiny\n*");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_reference_that_hangs_on_an_edited_input_is_not_waited_for() {
    let desk = Desk::new();
    desk.write("reference", "[ $(cat) = 2 ] || { sleep 25; touch waited; }; echo 0");
    let options = "--runs 1 --reference 'sh reference' --validator 'grep -qx [12]'";
    stress(&desk, "echo 2", options, "true").is(1, "*\ninput:\n2\n*");
    assert!(!desk.path("waited").exists());
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn an_interactive_solution_needs_no_reference() {
    let desk = Desk::new();
    desk.write("interactor", r#"cat "$1"; read -r reply; [ "$reply" = $(cat "$1") ]"#);
    stress(&desk, NUMBERS, "--runs 5 --interactor 'sh interactor'", FROM_120)
        .is(1, "*input:\n120\nfound:\nWA *--interactor*");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_helper_that_fails_is_named_with_its_seed_and_last_words() {
    for (options, message) in [
        ("--generator 'echo oops >&2; exit 1; :'", "generator crashed with status 1 on SEED *, SIZE 1: oops"),
        ("--generator ./absent", "generator could not be run on SEED *absent*"),
        (
            "--reference 'sleep 60' --helper-time-limit 1",
            "reference did not finish in 1 s (--helper-time-limit) on SEED *",
        ),
        ("--reference 'kill -ABRT $$'", "reference crashed with SIGABRT on SEED *"),
        ("--reference true", "reference printed nothing on SEED *"),
        ("--validator 'exit 101'", "generator makes no valid input: *"),
        ("--validator 'kill -ABRT $$'", "generator makes no valid input: *"),
        ("--validator 'kill -SEGV $$'", "validator crashed with SIGSEGV on SEED *"),
        ("--validator ./absent", "validator could not be run on SEED *"),
        (
            "--validator 'echo no >&2; exit 43'",
            "generator makes no valid input: of 100, the last was refused on SEED *: no",
        ),
        ("--checker 'exit 5; :'", "checker crashed with status 5 on SEED *"),
    ] {
        let ran = Desk::new()
            .run(&format!("stress --seed 1 --generator echo --reference cat {options} -- cat"), &[]);
        ran.is(2, &format!("seed 1\nreferee: the {message}"));
    }
}

#[test]
fn an_empty_answer_and_a_refused_input_are_no_errors() {
    let odd_only = "read -r n; [ $((n % 2)) = 0 ] || echo $n";
    stress(&Desk::new(), NUMBERS, &format!("--runs 9 --reference '{odd_only}'"), odd_only)
        .is(0, "seed 1\n9 passed, 0 failed");
    let ran = stress(
        &Desk::new(),
        NUMBERS,
        "--runs 9 --reference cat --validator '[ $(($(cat) % 2)) = 1 ]'",
        odd_only,
    );
    ran.is(
        0,
        "*9 passed, 0 failed\nreferee: the validator refused * of the generated inputs; others were drawn",
    );
}

#[test]
fn a_generator_that_ignores_its_seed_is_noted() {
    for (solution, status) in [("cat", 0), ("true", 1)] {
        let ran = stress(&Desk::new(), "echo 5", "--runs 2 --reference cat", solution);
        ran.is(status, "*the generator ignores SEED*the same input every time*").lacks("edited");
    }
}

#[test]
fn a_flaky_failure_is_noted() {
    let every_other = "if [ -e flag ]; then rm flag; cat; else touch flag; fi";
    stress(&Desk::new(), "echo 5", "--reference cat", every_other)
        .is(1, "*a flaky failure: this input got WA in 4 of 9 more runs*");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn at_most_25_runs_reach_the_time_limit() {
    // Each number takes many steps to lower, and each step that succeeds is a timeout.
    let desk = Desk::new();
    let slow =
        "read -r a b; [ $a -lt 100001 ] || [ $b -lt 100001 ] || { echo >>timeouts; sleep 60; }; echo 0";
    let ran = stress(
        &desk,
        "echo 999999999999 999999999999",
        "--reference 'echo 0' --validator true --time-limit 0.02",
        slow,
    );
    ran.is(1, "*gave up shrinking after 20 runs that reached the time limit*TLE *");
    assert!(desk.read("timeouts").len() <= 25);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn two_runs_at_once_each_keep_their_own_failure() {
    let desk = Desk::new();
    desk.write("generator", NUMBERS);
    let start = |own: u32, other: u32| {
        let solution = format!(
            "touch {own}; until [ -e {other} ]; do sleep 0.01; done; read -r n; [ $n -ge {own} ] || echo $n"
        );
        let arguments = [
            "stress",
            "--runs=9",
            "--time-limit=20",
            "--generator=sh generator",
            "--reference=cat",
            "--",
            &solution,
        ];
        (own, desk.command(REFEREE, &arguments).env_remove("TMPDIR").spawn().unwrap())
    };
    let outputs =
        [start(50, 120), start(120, 50)].map(|(own, referee)| (own, referee.wait_with_output().unwrap()));
    for (own, output) in outputs {
        let ran = desk.finished(output);
        ran.is(1, &format!("*input:\n{own}\n*"));
        assert_eq!(desk.read(&shlex::split(ran.rerun()).unwrap()[2]), format!("{own}\n"));
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_failure_that_cannot_be_saved_is_printed_whole_with_its_seed() {
    let desk = Desk::new();
    let options = "--runs 1 --reference cat --validator '[ $(grep -cx 1) -ge 25 ]'";
    let ran = stress(desk.write("target/stress", "a file"), "yes 1 | head -n 25", options, "true");
    let said = "referee: the failure, found with --seed 1 on SEED *, SIZE 100, was not saved: cannot use *";
    ran.is(1, &format!("seed 1\n*input:\n{}expected:*WA *{said}", "1\n".repeat(25))).lacks("rerun");
}

#[test]
fn a_hunt_asks_for_the_largest_size_only_and_keeps_the_slowest_input() {
    let desk = Desk::new();
    let work = "read seed size; echo $seed $size >>seen; [ $(wc -l <seen) != 3 ] || awk 'BEGIN { for (; i < 5e6;) i++ }'";
    let ran = desk.run("stress --slowest --time-limit 20 --generator echo -- sh -c", &[work]);
    let seen = desk.read("seen");
    let inputs: Vec<_> = seen.lines().filter_map(|line| line.strip_suffix(" 100")).collect();
    assert_eq!(inputs.len(), 20);
    ran.is(
        0,
        &format!("seed *highest time * s  on SEED {}, SIZE 100\nhighest memory * MB on SEED *", inputs[2]),
    );
    assert_eq!(desk.read("target/stress/failure.slowest.in"), format!("{} 100\n", inputs[2]));
}

#[test]
fn a_hunt_ends_at_a_failure_and_saves_it_whole() {
    let desk = Desk::new();
    desk.run("stress --slowest --generator 'seq 9; :' -- false", &[])
        .is(1, "*run 1 of 20 failed on SEED *RE *");
    assert_eq!(desk.read("target/stress/failure.slowest.in").lines().count(), 9);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_generator_of_large_inputs_only_is_told_to_heed_size() {
    let generator = "echo 99999; seq $1 $(($1 + 99998)); :";
    Desk::new()
        .run("stress --reference 'echo 0' --generator", &[&format!("sh -c '{generator}' sh"), "--", "true"])
        .is(
            1,
            "*gave up shrinking after finding no way*the generator made no small input; it should heed SIZE*",
        );
}
