use super::{Kattis, Rules};
use itertools::Itertools;

const EXACT: Rules = Rules { tolerance: None, ignore_case: false, ignore_space: false, kattis: None };

/// The difference on one line, or nothing.
fn shown(rules: Rules, expected: impl AsRef<[u8]>, found: impl AsRef<[u8]>) -> String {
    let difference = rules.difference(expected.as_ref(), found.as_ref()).unwrap_or_default();
    difference.replace("\n  expected ", ": ").replace("\n  found    ", " / ")
}

#[test]
fn line_ends_trailing_blanks_and_the_expected_files_encoding_do_not_matter() {
    for (expected, found) in [
        (&b"1\r\n2\r\n"[..], "1\n2\n"),
        (b"1\r2", "1\r\n2\r\n"),
        (b"\xef\xbb\xbf1\n", "1\n"),
        (b"\xff\xfe1\0\r\0\n\0\xe9\0", "1\né\n"),
        (b"\xfe\xff\x001\0\n", "1\n"),
        (b"1 \n2\n\n \n", "1\n2 \t"),
        (b"", "\n"),
    ] {
        assert_eq!(shown(EXACT, expected, found), "");
    }
    for half_a_character in [b"\xff\xfe1", b"\xfe\xff1"] {
        assert_ne!(shown(EXACT, half_a_character, "1"), "");
    }
}

#[test]
fn anything_else_is_shown_at_its_place() {
    for (expected, found, difference) in [
        ("1\n2\n", "1 2\n", r#"line 1, token 2: "1" / "1 2""#),
        ("1\n", "\n1\n", r#"line 1, token 1: "1" / """#),
        ("\n1", "\n2", r#"line 2, token 1: "1" / "2""#),
        ("1\n2\n", "1\n", r#"line 2 is missing: "2" / the end of output"#),
        ("1\n", "1\n2\n", r#"line 2 is extra: the end of output / "2""#),
        ("1\n", "", r#"line 1: no output: "1" / the end of output"#),
        ("1\n\n2\n", "1\r\n2\r\n", r#"line 2, token 1: "" / "2""#),
        ("1", " 1", r#"line 1, token 1: "1" / " 1""#),
        ("1 2", "1  2", r#"line 1, token 2: "1 2" / "1  2""#),
        ("1 2", "1\t2", r#"line 1, token 2: "1 2" / "1\t2""#),
        ("1", "\u{feff}1", r#"line 1, token 1: "1" / "\u{feff}1""#),
        ("1.5", "1.50", r#"line 1, token 1: "1.5" / "1.50""#),
        ("YES", "yes", r#"line 1, token 1: "YES" / "yes""#),
    ] {
        assert_eq!(shown(EXACT, expected, found), difference);
    }
    assert_eq!(shown(EXACT, "1", b"1\xc2\xa0\0\xff"), r#"line 1, token 1: "1" / "1\u{a0}\0\xff""#);
}

#[test]
fn a_long_line_is_shown_around_the_difference() {
    let count = |wrong| (1..=200_000).map(|i| if i == wrong { 0 } else { i }).join(" ");
    let expected = r#"..."123453 123454 123455 123456 123457 123458"..."#;
    let found = r#"..."123453 123454 123455 0 123457 123458 123459"..."#;
    assert_eq!(shown(EXACT, count(0), count(123_456)), format!("line 1, token 123456: {expected} / {found}"));
    let word = |middle| format!("{0}{middle}{0}", "a".repeat(100));
    let around = |middle| format!("...\"{}{middle}{}\"...", "a".repeat(26), "a".repeat(25));
    for rules in [EXACT, Rules { ignore_space: true, ..EXACT }] {
        assert!(shown(rules, word('x'), word('y')).ends_with(&format!("{} / {}", around('x'), around('y'))));
    }
}

#[test]
fn a_tolerance_covers_finite_numbers_unless_both_are_integers() {
    let within = |tolerance, pair: &str| {
        let (expected, found) = pair.split_once('/').unwrap();
        shown(Rules { tolerance: Some(tolerance), ..EXACT }, expected, found).is_empty()
    };
    for pair in ["1e-05/0.000010", "0/0.0000000", "2/2e0", "2/2E0", "2.0/2", "0/-0", "inf nan/inf nan"] {
        assert!(within(1e-6, pair), "{pair}");
    }
    assert!(within(0.001, "x 1.000\t2000.0 0.0/x 1.001\t2002 -1e-3"));
    assert!(within(0.1, "1.0/1.1") && within(0.0, "1.5/1.50") && !within(0.0, "1e9/1000000000.001"));
    assert!(!within(0.0, "1e-20/2e-20"));
    let apart = "1.0/nan 1.0/inf 1.0/1e999 1.0e999/2.0e999 inf/0 10.0/1_0 1000000007/1000000008 0/1 1/0 \
                 1.000/1.0011 2000.0/2002.1 1.0/0x1 9007199254740993/9007199254740992";
    for pair in apart.split(' ').chain(["1.0/1.0 1.0", "1.0 1.0/1.0"]) {
        assert!(!within(0.001, pair), "{pair}");
    }
}

#[test]
fn case_and_space_are_ignored_only_as_asked() {
    let case = Rules { ignore_case: true, ..EXACT };
    let space = Rules { ignore_space: true, ..EXACT };
    assert_eq!(shown(case, "YES Да", "yes дА"), "");
    assert_ne!(shown(case, b"\xffA", b"\xfea"), "");
    assert_ne!(shown(case, "YES NO", "yes\nno"), "");
    assert_eq!(shown(space, "1 2\n\n3\n", "\n 1\t2   3"), "");
    assert_eq!(shown(space, "1 YES", "1\nyes"), r#"token 2: "YES" / "yes""#);
    assert_eq!(shown(space, "1 2", "12"), r#"token 1: "1" / "12""#);
    assert_eq!(shown(space, "1 2", "1"), r#"token 2 is missing: "2" / the end of output"#);
    assert_eq!(shown(space, "1", "1 2"), r#"token 2 is extra: the end of output / "2""#);
    assert_eq!(shown(Rules { tolerance: Some(0.1), ignore_case: true, ..space }, "A 1.0", "a\n1.05"), "");
}

#[test]
fn advice_names_the_fewest_options_and_no_tolerance_for_a_wrong_number() {
    let advice = |expected: &str, found: &str| EXACT.advice(expected.as_bytes(), found.as_bytes());
    assert_eq!(
        advice("0.3333333", "0.333333333333"),
        "\nnote: only rounding differs, which --tolerance 1e-6 allows"
    );
    assert!(advice("1 0.3333", "1 0.333333").ends_with("which --tolerance 1e-4 allows"));
    assert!(advice("A 0.5", "a 0.50").ends_with("which --ignore-case --tolerance 1e-6 allow"));
    assert!(advice("1 2", "1\n2").ends_with("which --ignore-space allows"));
    for (expected, found) in [("0.3333333", "0.34"), ("1000000007", "1000000008"), ("0.5 1", "0.50 2")] {
        assert_eq!(advice(expected, found), "");
    }
}

#[test]
fn a_difference_after_a_long_common_part_keeps_its_place() {
    for end in ["\n", "\r\n", "\r", "\n\r"] {
        let same = format!("1 22{end}").repeat(5000);
        let expected = format!("{same}3 4");
        let found = format!("{same}3 5");
        let line = if end == "\n\r" { 10_001 } else { 5001 };
        assert_eq!(shown(EXACT, &expected, &found), format!(r#"line {line}, token 2: "3 4" / "3 5""#));
        assert_eq!(
            shown(Rules { ignore_space: true, ..EXACT }, expected, found),
            r#"token 10002: "4" / "5""#
        );
    }
}

#[test]
fn one_wrong_byte_is_found_wherever_it_stands_in_a_long_output() {
    let expected = "1 2\n".repeat(4096).into_bytes();
    for at in [0, 4094, 4096, 9000, expected.len() - 2] {
        let mut found = expected.clone();
        found[at] = b'7';
        let place = format!("line {}, token {}: ", at / 4 + 1, at % 4 / 2 + 1);
        assert!(shown(EXACT, &expected, &found).starts_with(&place), "{place}");
        let place = format!("token {}: ", at / 2 + 1);
        assert!(
            shown(Rules { ignore_space: true, ..EXACT }, &expected, &found).starts_with(&place),
            "{place}"
        );
    }
}

#[test]
fn tokens_that_only_the_rules_make_equal_count_towards_the_place() {
    let expected = format!("{}1", "0.50  ".repeat(20));
    let found = format!("{}2", "0.5  ".repeat(20));
    assert_eq!(
        shown(Rules { tolerance: Some(0.0), ..EXACT }, expected, found),
        r#"line 1, token 21: ..." 0.50  0.50  0.50  0.50  1" / ..."0.5  0.5  0.5  0.5  0.5  2""#
    );
    let rules = Rules { ignore_case: true, ..EXACT };
    assert_eq!(shown(rules, "A B 1", "a b 2"), r#"line 1, token 3: "A B 1" / "a b 2""#);
}

#[test]
fn only_short_outputs_with_more_than_the_difference_to_show_stand_side_by_side() {
    let rows = |rules: Rules, found: String| rules.side_by_side(b"1", found.as_bytes()).lines().count();
    for (lines, width, table) in
        [(1, 26, 0), (1, 27, 2), (2, 1, 3), (8, 48, 9), (9, 1, 0), (2, 49, 0), (2, 60, 0)]
    {
        assert_eq!(rows(EXACT, format!("{}\n", "x".repeat(width)).repeat(lines)), table, "{lines} {width}");
    }
    assert_eq!(rows(Rules { ignore_space: true, ..EXACT }, "2".into()), 2);
}

#[test]
fn the_default_validator_of_kattis_heeds_each_of_its_arguments() {
    let rules = |line: &str| Kattis::from_arguments(&line.split_whitespace().map(String::from).collect_vec());
    let spaces = "space_change_sensitive";
    let absolute = "float_absolute_tolerance 0.5";
    for (arguments, expected, found, place) in [
        ("", "Yes 1\n", "\nyES\n1", ""),
        ("", "Да", "да", "token 1"),
        ("", "1.0", "1", "token 1"),
        ("case_sensitive", "Yes", "yes", "token 1"),
        (spaces, "A b\n", "a B\n", ""),
        (spaces, "a b\n", " a b\n", "the spacing at the start"),
        (spaces, "a bb c", "a bb  c", "the spacing after token 2"),
        (spaces, "a\n", "a", "the spacing after token 1"),
        (absolute, "100", "100.5", ""),
        (absolute, "100", "99.25", "token 1"),
        ("float_relative_tolerance 0.25", "-100 0", "-125 0.0", ""),
        ("float_relative_tolerance 0.25", "100", "126", "token 1"),
        ("float_relative_tolerance 0.25", "0", "0.125", "token 1"),
        ("float_tolerance 0.25", "100 0", "75 0.25", ""),
        ("float_tolerance 0", "1 2", "1.0 two", "token 2"),
    ] {
        let difference = shown(Rules { kattis: Some(rules(arguments).unwrap()), ..EXACT }, expected, found);
        assert_eq!(difference.split(':').next(), Some(place), "{arguments} on {expected:?} and {found:?}");
    }
    for arguments in ["float_tolerance", "float_tolerance -1", "float_tolerance nan", "fuzzy"] {
        assert!(rules(arguments).is_err(), "{arguments}");
    }
}
