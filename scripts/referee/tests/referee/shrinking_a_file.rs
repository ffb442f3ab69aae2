//! `stress.sh --shrink FILE`.

use super::round::{contest, within};
use super::{Desk, Ran};
use itertools::Itertools;

/// The input is a count of questions, each a list after its length. The answer to each is its sum, which the solution
/// gets wrong if there is a 13 in it.
fn sums() -> Desk {
    let desk = contest();
    let program =
        |term| format!("awk 'NR > 1 && NR % 2 {{ s = 0; for (i = 1; i <= NF; i++) s += {term}; print s }}'");
    desk.write("problems/q/main.sh", program("$i + ($i == 13)"))
        .write("problems/q/brute.sh", program("$i + 0"));
    desk.write("testcases/q/sample/1.in", "1\n2\n1 2\n").write("testcases/q/sample/1.out", "3\n");
    let question = |number: usize| {
        let mut terms = (0..3 + number % 4)
            .map(|at| if (number, at) == (637, 2) { 13 } else { 14 + (number * 7 + at) % 9 });
        format!("{}\n{}\n", terms.len(), terms.join(" "))
    };
    desk.write("problems/q/big.txt", format!("1000\n{}", (0..1000).map(question).join("")));
    desk
}

fn stress(desk: &Desk, options: &str) -> Ran {
    within(desk, "problems/q", &format!("stress {options}"))
}

#[test]
fn one_question_of_a_thousand_comes_out_smaller_and_can_be_saved() {
    let desk = sums();
    let before = desk.read("problems/q/big.txt");
    stress(&desk, "--shrink big.txt --save")
        .is(1, "big.txt failed; *input:\n1\n1\n13\nexpected:\n13\nfound:\n14\n*saved as the case q/edge/*")
        .lacks("SEED");
    assert!(desk.read("problems/q/big.txt") == before);
}

#[test]
fn the_file_is_never_changed_even_if_an_earlier_run_saved_it() {
    let desk = sums();
    for name in ["q.in", "q.generated.in"] {
        let file = format!("target/stress/{name}");
        stress(desk.write(&file, "1\n2\n13 5\n"), &format!("--shrink ../../{file}")).is(1, "*q.2.in*");
        assert_eq!(desk.read(&file), "1\n2\n13 5\n");
    }
}

#[test]
fn a_file_that_passes_is_status_0_and_one_that_a_helper_refuses_is_status_2() {
    let desk = sums();
    stress(&desk, "--shrink big.txt --solution brute.sh").is(0, "the solution passes big.txt, *");
    stress(&desk, "--shrink absent").is(2, "check.sh: cannot use \"absent\"*");
    stress(&desk, "--shrink big.txt --validator false").is(2, "check.sh: the validator refuses big.txt");
    stress(desk.write("problems/q/brute.sh", "sleep 600"), "--shrink big.txt --helper-time-limit 0.1")
        .is(2, "check.sh: the reference did not finish in 0.1 s (--helper-time-limit) on big.txt");
}
