//! The real binary.

#[path = "../../judge-io/tests/every_program/mod.rs"]
mod every_program;

use every_program::{assert_fits, output, refuses};

const SAMPLE: &str = "200";
const ANSWER: &str = "952\n";

#[test]
fn each_question_gets_a_line() {
    assert_eq!(output("", "0 10\n1000000000000000000 1"), "0\n16\n53960757718747709498\n0\n");
}

#[test]
fn a_question_shorter_than_a_byte_order_mark_is_answered_at_once() {
    every_program::assert_answers_at_once("4", "4\n");
}

#[test]
fn numbers_that_straddle_two_reads_stay_whole() {
    assert_eq!(output("", &"100\u{3000}10\r\n200 ".repeat(50_000)), "400\n16\n952\n".repeat(50_000));
}

#[test]
fn answers_before_bad_input_stay_printed() {
    refuses("", "10\n-1", "16\n", "line 2: n must be at least 0, found -1");
    let too_large = "line 1: n must be at most 1000000000000000000, found 1000000000000000001";
    refuses("", "10 1000000000000000001", "16\n", too_large);
}

#[test]
fn a_secret_plays_one_game() {
    let game = "16\nguess 7: higher, paid 7\nguess 9: lower, paid 16\nguess 8: correct, paid 16\n";
    assert_eq!(output("--secret 8", "10"), game);
    assert_eq!(output("--secret=8", "10"), game);
}

#[test]
fn a_secret_must_be_in_range() {
    refuses("--secret 0", "10", "", "line 1: --secret must be in 1..10, found 0");
    refuses("--secret 11", "10", "", "line 1: --secret must be in 1..10, found 11");
    refuses("--secret", "10", "", "--secret needs a value");
    refuses("--judge uva", "10", "", "unknown argument \"--judge\"; see --help");
}

#[test]
fn strategies_fit_a_terminal() {
    assert_fits(&output("--explain", "0"), 2..=2);
    assert_fits(&output("--explain", "200"), 202..=202);
    assert_fits(&output("--explain", "1000000000000000000"), 18..=40);
    assert_fits(&output("--secret 1", "1000000000000000000"), 2..=202);
}

#[test]
fn a_tree_is_whole_up_to_200_and_says_when_it_is_cut() {
    let cut = "... only the top 4 levels are drawn";
    assert!(!output("--explain", "200").contains("only the top") && output("--explain", "201").contains(cut));
}

#[test]
fn a_folded_line_carries_the_branch_only_if_more_is_drawn_below() {
    let tree = output("--explain", "1000000000000000000");
    let lines: Vec<_> = tree.lines().collect();
    let mut kinds = std::collections::HashSet::new();
    for pair in lines.windows(2).filter(|pair| pair[0].ends_with(':')) {
        let depth = pair[0].chars().take_while(|mark| !mark.is_ascii_digit() && *mark != '*').count() / 3;
        assert_eq!(pair[1].contains("│ guess"), depth < 3, "{:?}", pair);
        kinds.insert(depth < 3);
    }
    assert_eq!(kinds.len(), 2);
}

#[test]
fn the_marked_guesses_add_up_to_the_answer() {
    for n in 2..=200 {
        let tree = output("--explain", &n.to_string());
        let marked =
            tree.lines().filter(|line| line.contains("* ")).filter_map(|line| line.split_once("guess "));
        let paid: u64 = marked.map(|(_, rest)| rest.split(',').next().unwrap().parse::<u64>().unwrap()).sum();
        assert_eq!(Some(paid.to_string().as_str()), tree.lines().next());
    }
}
