//! The real binary.

#[path = "../../judge-io/tests/every_program/mod.rs"]
mod every_program;

use every_program::{assert_fits, output, refuses, run};

const SAMPLE: &str = "5 10 20 1 3 4 5 13";
const ANSWER: &str = "18.038\n";

#[test]
fn a_bad_card_is_named() {
    refuses("", "5 10 20\n1 3 4 x 13", "", "line 2: card 4 of 5: expected an integer, found \"x\"");
    refuses("", "1 0 0\n2147483648", "", "line 2: card 1 of 1 must be at most 2147483647, found 2147483648");
    let missing = "line 2: card 3 of 10000000: expected an integer, found the end of input";
    refuses("", "10000000 10 20\n1 3\n", "", missing);
}

#[test]
fn the_count_and_the_chances_have_limits() {
    refuses("", "0 10 20", "", "line 1: n must be at least 1, found 0");
    refuses("", "10000001 10 20", "", "line 1: n must be at most 10000000, found 10000001");
    refuses("", "1 101 20 5", "", "line 1: p must be at most 100, found 101");
    refuses("", "1 10 -1 5", "", "line 1: q must be at least 0, found -1");
    refuses("--secret 1", SAMPLE, "", "unknown argument \"--secret\"; see --help");
}

#[test]
fn each_limit_is_allowed_and_the_next_number_is_not() {
    assert_eq!(output("", "1 100 0 2147483647"), "2147483647.000\n");
    assert_eq!(output("", "1 0 100 -2147483648"), "-2147483648.000\n");
    refuses("", "1 -1 0 5", "", "line 1: p must be at least 0, found -1");
    refuses("", "1 0 101 5", "", "line 1: q must be at most 100, found 101");
    refuses(
        "",
        "1 0 0 -2147483649",
        "",
        "line 1: card 1 of 1 must be at least -2147483648, found -2147483649",
    );
    let deck = format!("201 0 0 {0}2147483648 {0}", "1 ".repeat(100));
    refuses("", &deck, "", "line 1: card 101 of 201 must be at most 2147483647, found 2147483648");
}

#[test]
fn a_listing_holds_200_cards() {
    let is_cut =
        |count| output("--explain", &format!("{} 50 50 {}", count, "1 ".repeat(count))).contains("cut");
    assert_eq!([is_cut(200), is_cut(201)], [false, true]);
}

#[test]
fn values_after_the_last_card_get_one_warning() {
    let warning = "draw-cards: line 2: warning: ignored what follows the last card\n";
    assert_eq!(run("", format!("{}\n7 x\n8", SAMPLE)), (0, ANSWER.into(), warning.into()));
}

#[test]
fn the_largest_deck_is_read_whole() {
    assert_eq!(output("", &format!("10000000 1 99\n{}", "3 ".repeat(10_000_000))), "15000000.000\n");
}

#[test]
fn a_long_deck_is_cut_and_both_scores_still_follow() {
    let listing = output("--explain", &format!("3001 50 50 {}", "-2 ".repeat(3001)));
    assert_fits(&listing, 205..=205);
    assert!(listing.ends_with("200 lines\nfirst player:  -3002.000\nsecond player: -3000.000\n"));
}
