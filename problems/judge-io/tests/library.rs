//! The library, in small programs of its own. Each test runs its program as a child of itself.

use judge_io::local::{fold, Random};
use judge_io::Io;
use proconio::marker::{Bytes, Chars, Isize1, Usize1};
use proconio::source::{line::LineSource, Source};
use proconio::{input, read_value};
use std::io::Write;
use std::process::{exit, Command, Stdio};
use std::{any, env, thread};

/// Calls the program on an input, and gives `STATUS: OUTPUT` and then its errors.
fn program(answer: impl FnOnce(&Io)) -> impl Fn(&[u8]) -> String {
    let test = any::type_name_of_val(&answer).split("::").nth(1).unwrap();
    if env::var_os("IS_CHILD").is_some() {
        judge_io::run("p", answer);
        exit(0);
    }
    move |input| {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", test, "--nocapture", "--quiet"]).env("IS_CHILD", "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let input = input.to_vec();
        thread::spawn(move || stdin.write_all(&input));
        let done = child.wait_with_output().unwrap();
        let text = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
        let (_, printed) = text.split_once("running 1 test\n").unwrap();
        format!("{}: {}", done.status.code().unwrap(), printed.trim_end())
    }
}

#[test]
fn stock_fields_mix_with_ranged_ones() {
    let run = program(|io| {
        input! {
            from io.source(),
            n: with io.ranged("n", 1..=3usize),
            a: [i64; n],
            x: f64,
            k: with io.ranged("k", -5..=5),
            word: Chars,
            edge: (Usize1, Usize1),
        }
        io.print(format!("{:?}", (a, x, k, word, edge)));
    });
    assert_eq!(run("2\n-1 7\n2.5e0 -5 é!\n1 3".as_bytes()), "0: ([-1, 7], 2.5, -5, ['é', '!'], (0, 2))");
    assert_eq!(run(b"1 1 1\n6"), "2: p: line 2: k must be at most 5, found 6");
}

/// judge-io knows proconio's panics by their words, so a new version of proconio may break this.
#[test]
fn each_of_proconios_panics_becomes_one_line() {
    let run = program(|io| {
        io.print("so far");
        input! { from io.source(), _a: u8, _b: Usize1, _c: Isize1, _d: Bytes }
    });
    let least = format!("1 1 {}", isize::MIN);
    let endless = format!("1 1 1 {}", "x".repeat(16 << 20));
    for (input, error) in [
        (&b"\n256"[..], "line 2: expected u8, found \"256\""),
        (b"`x`", "line 1: expected u8, found \"`x`\""),
        (b"1\r\n\r\n0", "line 3: expected Usize1, found \"0\""),
        (least.as_bytes(), "line 1: expected Isize1, found \"-9223372036854775808\""),
        (b"1\n1\n\n", "line 2: expected a value, found the end of input"),
        (b"1 1 1 a\xff", "line 1: expected UTF-8 text, found \"a\u{fffd}\""),
        (endless.as_bytes(), "cannot read input: a token has 16 MiB"),
    ] {
        assert_eq!(run(input), format!("2: so far\np: {error}"));
    }
}

#[test]
fn any_other_panic_keeps_its_message_and_the_answers_so_far() {
    let run = program(|io| {
        io.print(1);
        panic!("broken {}", read_value!(from io.source(), u8));
    });
    let printed = run(b"7");
    assert!(printed.starts_with("101: 1\n") && printed.contains("broken 7"), "{}", printed);
}

#[test]
fn every_kind_of_field_serves_in_one_input() {
    let run = program(|io| {
        input! {
            from io.source(),
            n: with io.ranged("n", 1..=9),
            fixed: u8,
            words: [String; 2],
            terms: with io.stream("term", n, -9..=9),
        }
        io.print(format!(
            "{} {:?} {}",
            fixed,
            words.iter().map(String::len).collect::<Vec<_>>(),
            terms.len()
        ));
        io.print(terms.sum::<i32>());
        io.print(io.source().is_empty());
    });
    let long = "x".repeat(100_000);
    assert_eq!(run(format!("2 5 ab {long} -4 9").as_bytes()), "0: 5 [2, 100000] 2\n5\ntrue");
    assert_eq!(run(b"1 5 a b 1 more"), "0: 5 [1, 1] 1\n1\nfalse");
    assert_eq!(run(b"0"), "2: p: line 1: n must be at least 1, found 0");
}

#[test]
fn no_field_may_follow_an_unfinished_stream() {
    let run = program(|io| {
        input! { from io.source(), kind: char, used: usize, mut terms: with io.stream("term", 3, 0..=9) }
        terms.by_ref().take(used).for_each(drop);
        io.print(match kind {
            'r' => read_value!(from io.source(), with io.ranged("k", 0..=9)),
            's' => read_value!(from io.source(), with io.stream("k", 1, 0..=9)).sum(),
            _ => read_value!(from io.source(), i32),
        });
    });
    for kind in "rst".chars() {
        assert_eq!(run(format!("{kind} 3\n1 2 3\n9").as_bytes()), "0: 9");
        for (used, unread) in [(0, 3), (2, 1)] {
            let error = match kind {
                's' => "a stream follows another; use that up".to_string(),
                _ => format!("a field follows a stream with {unread} unread; use it up"),
            };
            assert_eq!(run(format!("{kind} {used}\n1 2 3\n9").as_bytes()), format!("2: p: {error}"));
        }
    }
}

#[test]
fn our_fields_take_their_tokens_from_the_source_of_their_input() {
    let run = program(|io| {
        input! {
            from LineSource::from("7 1\n2 x"),
            x: with io.ranged("x", 0..=9),
            terms: with io.stream("term", 2, 0..=9),
            word: String,
        }
        input! { from &mut io.source(), own: with io.stream("own", 1, 0..=9) }
        io.print(format!("{x} {:?} {word} {:?}", terms.collect::<Vec<_>>(), own.collect::<Vec<_>>()));
    });
    assert_eq!(run(b"3"), "0: 7 [1, 2] x [3]");
}

#[test]
fn a_token_or_a_wide_space_may_straddle_two_chunks() {
    let run = program(|io| {
        input! { from io.source(), a: with io.ranged("a", 0..=u64::MAX), b: String, _c: u8 }
        io.print(format!("{a} {b}"));
    });
    let tail = "18446744073709551615\u{3000}é\u{a0}\r\n";
    for shift in 1..=tail.len() {
        let text = " ".repeat((1 << 16) - shift) + tail;
        assert_eq!(run(format!("{text}1").as_bytes()), "0: 18446744073709551615 é");
        assert_eq!(run(format!("{text}x").as_bytes()), "2: p: line 2: expected u8, found \"x\"");
    }
}

#[test]
fn a_streams_plain_items_are_read_and_held_to_the_range() {
    let run = program(|io| {
        io.print(read_value!(from io.source(), with io.stream("term", 2, 3..=500)).sum::<i32>())
    });
    let padded = |text: &str| run(format!("{text}{:40}", "").as_bytes());
    assert_eq!(padded("37 500"), "0: 537");
    assert_eq!(padded("3\n02"), "2: p: line 2: term 2 of 2 must be at least 3, found 02");
    assert_eq!(padded("3 501\n"), "2: p: line 1: term 2 of 2 must be at most 500, found 501");
}

#[test]
fn an_item_in_the_middle_of_a_long_line_is_held_to_both_ends_of_the_range() {
    let run = program(|io| {
        io.print(read_value!(from io.source(), with io.stream("term", 201, 3..=500)).sum::<i32>())
    });
    let around = |item| run(format!("{0}{item} {0}", "10 ".repeat(100)).as_bytes());
    assert_eq!([around(3), around(500)], ["0: 2003", "0: 2500"]);
    assert_eq!(around(2), "2: p: line 1: term 101 of 201 must be at least 3, found 2");
    assert_eq!(around(501), "2: p: line 1: term 101 of 201 must be at most 500, found 501");
}

#[test]
fn a_stream_reads_nothing_until_it_is_used() {
    let run = program(|io| {
        let terms = read_value!(from io.source(), with io.stream("term", 1, 0..=9));
        io.print("first");
        io.print(terms.sum::<i32>());
    });
    assert_eq!(run(b"x"), "2: first\np: line 1: term 1 of 1: expected an integer, found \"x\"");
}

#[test]
fn an_empty_stream_waits_for_no_source() {
    struct Waiting;
    impl Source<std::io::Empty> for Waiting {
        fn next_token(&mut self) -> Option<&str> {
            panic!("it would wait")
        }
        fn is_empty(&mut self) -> bool {
            panic!("it would wait")
        }
    }
    let run = program(|io| io.print(read_value!(from Waiting, with io.stream("term", 0, 0..=9)).len()));
    assert_eq!(run(b""), "0: 0");
}

#[test]
fn the_input_ends_only_after_a_streams_last_item_wherever_a_block_ends() {
    let run = program(|io| {
        input! { from io.source(), count: u32, terms: with io.stream("term", count, 0..=9) }
        let mut ends_seen = 0;
        for _ in terms {
            if io.at_end() {
                ends_seen += 1;
            }
        }
        io.print(ends_seen);
    });
    for count in 31..=35 {
        assert_eq!(run(format!("{count} {}{}", "1 ".repeat(count), "\n".repeat(99)).as_bytes()), "0: 1");
    }
}

#[test]
fn a_token_may_have_a_byte_less_than_16_mib() {
    let run = program(|io| io.print(read_value!(from io.source(), String).len()));
    assert_eq!(run(format!(" {}", "x".repeat((16 << 20) - 1)).as_bytes()), "0: 16777215");
    assert_eq!(run(&vec![b'x'; 16 << 20]), "2: p: cannot read input: a token has 16 MiB");
}

/// The first token chooses between a stream, which reads ahead in blocks, and one plain field for each item.
#[test]
fn reading_ahead_changes_no_item_no_line_and_no_error() {
    let run = program(|io| {
        input! { from io.source(), way: char, count: u32 }
        let range = -1..=10i64.pow(17);
        let use_item = |term| match term {
            6 => io.refuse("six".into()),
            7 => io.refuse(format!("seven, {}", io.at_end())),
            _ => io.print(term),
        };
        if way == 's' {
            read_value!(from io.source(), with io.stream("term", count, range)).for_each(use_item);
        } else {
            for number in 1..=count {
                let name = format!("term {number} of {count}");
                use_item(read_value!(from io.source(), with io.ranged(name, range.clone())));
            }
        }
        io.expect_end("term");
    });
    let mut state = 1u64;
    let mut below = |bound: u64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 4) % bound
    };
    let oddities = ["6", "7", "-1", "-2", "+9", "009", "9x", "100000000000000001", "99999999999999999999"];
    let mut endings = std::collections::HashSet::new();
    for round in 0..60 {
        let count = 1 + below(6000);
        let mut text = format!("{count} ");
        for _ in 0..count - 1 + below(3) {
            let digits = 1 + below(1 + round % 17) as u32;
            match below(4000) as usize {
                oddity if oddity < oddities.len() => text += oddities[oddity],
                _ => text += &(8 + below(10u64.pow(digits) - 8)).to_string(),
            }
            text += ["\n", "  ", "\r\n", "\t"].get(below(500) as usize).unwrap_or(&" ");
        }
        let plain = run(format!("p {text}").as_bytes());
        assert!(run(format!("s {text}").as_bytes()) == plain, "round {}", round);
        let kinds = ["six", "seven", "at least", "at most", "\"9x\"", "end of input", "warning"];
        endings.extend(kinds.iter().position(|kind| plain.contains(kind)));
    }
    assert_eq!(endings.len(), 7, "the inputs miss a kind of error");
}

#[test]
fn values_lines_and_errors_are_right_with_plenty_of_input_ahead() {
    let run = program(|io| {
        input! { from io.source(), word: String, terms: with io.stream("term", 4, 0..=u64::MAX - 1) }
        io.print(format!("{word} {:?}", terms.collect::<Vec<_>>()));
        read_value!(from io.source(), with io.ranged("last", 0..=9));
        io.expect_end("number");
    });
    let padded = |text: &str| run(format!("{text}{:40}", "").as_bytes());
    let terms = "007\n\n1234567890  9999999999999999999\n18446744073709551614 0\n";
    let printed = "007 [1234567890, 9999999999999999999, 18446744073709551614, 0]";
    assert_eq!(padded(&format!("{terms}9")), format!("0: {printed}"));
    assert_eq!(
        padded(&format!("{terms}10")),
        format!("2: {printed}\np: line 5: last must be at most 9, found 10")
    );
    assert_eq!(
        padded(&format!("{terms}9\n1")),
        format!("0: {printed}\np: line 6: warning: ignored what follows the last number")
    );
    assert!(padded("1 1 99999999999999999999").starts_with("2: p: line 1: term 2 of 4 must be at most"));
    assert!(padded(&format!("1 {}", "x".repeat(24))).ends_with("xx\""));
}

#[test]
fn utf_16_of_any_length_is_read_whole() {
    let run = program(|io| io.print(read_value!(from io.source(), String)));
    let word = "é抽🂡".repeat(20_000);
    let bytes: Vec<_> = format!("\u{feff}{word}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(run(&bytes) == format!("0: {word}"));
}

#[test]
fn an_integer_of_any_type_is_held_to_its_range() {
    let run = program(|io| {
        input! { from io.source(), a: with io.ranged("a", i128::MIN..=0), b: with io.ranged("b", 0..=u8::MAX) }
        io.print(format!("{a} {b}"));
    });
    assert_eq!(run(b"-18446744073709551617 -0"), "0: -18446744073709551617 0");
    assert_eq!(run(format!("0 {}7", "0".repeat(65_534)).as_bytes()), "0: 0 7");
    assert!(run(format!("0 {}7", "0".repeat(65_535)).as_bytes()).starts_with("2: p: line 1: b: expected an"));
    assert_eq!(run(b"0 256"), "2: p: line 1: b must be at most 255, found 256");
    assert_eq!(run(b"0 -1"), "2: p: line 1: b must be at least 0, found -1");
}

#[test]
fn a_generator_wants_a_seed_and_a_size() {
    let run = program(|io| io.print(Random::from_arguments(io).uniform(1, 6)));
    assert_eq!(run(b""), "2: p: expected the arguments SEED and SIZE (1..100)");
}

#[test]
fn a_listing_holds_200_lines() {
    let run = program(|io| {
        let count = read_value!(from io.source(), usize);
        io.print(io.list(vec!["a\nb".to_string(); count]));
    });
    let lines = "a\nb\n".repeat(100);
    assert_eq!(run(b"100"), format!("0: {lines}true"));
    assert_eq!(run(b"101"), format!("0: {lines}... cut: a listing stops at 200 lines\nfalse"));
}

#[test]
fn phrases_fold_at_80_columns() {
    let wide = "é".repeat(78);
    assert_eq!(fold(&[&wide, "a", "b", "c"], "> "), format!("{wide} a\n> b c"));
    assert_eq!(fold(&[&wide, "ab"], ""), format!("{wide}\nab"));
}

#[test]
fn a_validator_takes_only_an_input_that_it_reads_whole() {
    let run = program(|_| {
        judge_io::local::validate(|io| io.print(read_value!(from io.source(), with io.ranged("n", 1..=9))))
    });
    assert_eq!(run(b"1\n"), "0: 1");
    assert_eq!(run(b"1\n2\n"), "2: 1\nvalidator: line 2: expected the end of input");
}
