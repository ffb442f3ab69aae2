//! The real binary. The judges' formats also have their groups of cases.

#[path = "../../judge-io/tests/every_program/mod.rs"]
mod every_program;

use every_program::{assert_fits, output, refuses};

const SAMPLE: &str = "100 2";
const ANSWER: &str = "14\n";

#[test]
fn answers_before_bad_input_stay_printed() {
    refuses("", "100 2\n5 0", ANSWER, "line 2: eggs must be at least 1, found 0");
    refuses("", "100 2\n5\n", ANSWER, "line 2: eggs: expected an integer, found the end of input");
}

#[test]
fn a_terminator_may_be_missing_and_ends_the_input() {
    for input in &["2 100", "2 100\n0 0\n", "2 100\n0 0\n1 1\n"] {
        assert_eq!(output("--judge timus", input), ANSWER);
        assert_eq!(output("--judge uva", input), ANSWER);
    }
    refuses("--judge timus", "2 100\n0 5", ANSWER, "line 2: eggs must be at least 1, found 0");
}

#[test]
fn fewer_questions_than_promised_is_bad_input() {
    let missing = |name| format!("line 2: {}: expected an integer, found the end of input", name);
    refuses("--judge poj", "2\n1 2 100\n", "1 14\n", &missing("id"));
    refuses("--judge kattis", "18446744073709551615\n100 2\n", ANSWER, &missing("floors"));
    refuses("--judge codejam", "2\n100 14 2\n", "Case #1: 105 14 2\n", &missing("F"));
}

#[test]
fn code_jam_refuses_drops_that_no_eggs_make_enough() {
    refuses("--judge codejam", "1\n8 3 3", "", "line 2: D must be at least 4 when F is 8, found 3");
}

#[test]
fn code_jam_prints_minus_one_from_two_to_the_32_floors_on() {
    let answers = output("--judge codejam", "2\n1 4294967295 1\n1 4294967296 1");
    assert_eq!(answers, "Case #1: 4294967295 1 1\nCase #2: -1 1 1\n");
}

#[test]
fn floors_and_eggs_may_fill_64_bits_and_no_more() {
    assert_eq!(output("", "18446744073709551615 18446744073709551615\n0 1"), "64\n0\n");
    let limit = "must be at most 18446744073709551615, found 18446744073709551616";
    refuses("", "18446744073709551616 1", "", &format!("line 1: floors {}", limit));
    refuses("", "1 18446744073709551616", "", &format!("line 1: eggs {}", limit));
    refuses("", "-1 1", "", "line 1: floors must be at least 0, found -1");
}

#[test]
fn a_wrong_judge_or_mix_of_flags_is_refused() {
    let names = "nowcoder, timus, uva, poj, kattis, codejam";
    refuses("--judge spoj", SAMPLE, "", &format!("unknown judge \"spoj\"; choose from {}", names));
    for flags in &["--judge uva --explain", "--secret 1 --judge nowcoder"] {
        refuses(flags, SAMPLE, "", "--judge cannot be used with --explain or --secret");
    }
}

#[test]
fn a_secret_plays_one_game() {
    let game = "14\ndrop from 14: survives\ndrop from 27: breaks\ndrop from 15: survives\n\
                drop from 16: survives\ndrop from 17: breaks\nlowest breaking floor: 17, after 5 drops\n";
    assert_eq!(output("--secret 17", SAMPLE), game);
}

#[test]
fn the_secret_above_the_top_floor_is_the_last_in_range() {
    let game = output("--secret 18446744073709551616", "18446744073709551615 64");
    assert!(game.ends_with("lowest breaking floor: 18446744073709551616, after 64 drops\n"));
    refuses("--secret 102", SAMPLE, "", "line 1: --secret must be in 1..101, found 102");
    refuses("--secret 0", SAMPLE, "", "line 1: --secret must be in 1..101, found 0");
    refuses("--secret top", SAMPLE, "", "--secret: expected an integer in 1..2^64, found \"top\"");
}

#[test]
fn a_listing_stops_at_200_lines_and_says_so() {
    for flags in &["--explain", "--secret 18446744073709551616"] {
        for eggs in 1..=3 {
            let listing = output(flags, &format!("18446744073709551615 {}", eggs));
            assert_fits(&listing, 200..=202);
            assert!(listing.ends_with("... cut: a listing stops at 200 lines\n"));
        }
    }
    assert!(
        output("--explain", "200 1").ends_with("drop from 200: if it breaks, no floor is left to search\n")
    );
}
