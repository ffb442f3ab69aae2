//! The stand-in does as the real proconio does, and so does a shortened judge-io, with `BUNDLE_RUSTC` too if that is set.

use super::{PROCONIO, PROJECT, Trial, assert_holds, succeed};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::{env, sync::mpsc, thread, time::Duration};

/// Submits to the old compiler, if there is one, and checks the other editions that it has.
fn submit_anywhere(trial: &Trial) -> String {
    let old_rustc = env::var("BUNDLE_RUSTC").ok();
    let editions = if old_rustc.is_some() { &["2015"][..] } else { &["2015", "2021", "2024"] };
    let rustc = old_rustc.as_deref().unwrap_or("rustc");
    let source = trial.submit(rustc);
    for edition in editions {
        succeed(trial.rustc(rustc).args(["--emit=metadata", "--edition", edition]));
    }
    source
}

#[test]
fn the_usual_fields_read_as_with_the_real_proconio() {
    let main = r#"use proconio::{input, marker::*};
        fn main() { input! { n: usize, pairs: [(Usize1, Isize1); n], rest: [Bytes], word: Chars } print!("{:?}", (pairs, rest, word)) }"#;
    let trial = Trial::new("usual", "2018", "proconio = '0.5'", main);
    trial.submit("rustc");
    trial.both_print("2\n1 0\r\n 5 -3\n\n1 a é!", "([(0, -1), (4, -4)], [[97]], ['é', '!'])");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn stock_fields_read_as_with_the_real_proconio() {
    let main = r#"
        use proconio::marker::{self, Bytes, Chars, Isize1, Usize1};
        use proconio::source::{line::LineSource, once::OnceSource, RuntimeReadable, Source};
        use proconio::{input, is_stdin_empty, read_value};

        struct Times(u32);
        impl RuntimeReadable for Times {
            type Output = u32;
            fn read<R: std::io::BufRead, S: Source<R>>(self, source: &mut S) -> u32 {
                self.0 * read_value!(from source, u32)
            }
        }

        fn main() {
            input! { h: usize, w: usize, grid: [[i64; w]; h], mut x: f64, c: char, word: String, }
            x += 1.0;
            println!("{:?}", (grid, x, c, word));
            input! {
                rows: [Chars; h - 1], bytes: Bytes, (a, mut b): (Usize1, Isize1), _: u8,
                edges: [(Usize1, marker::Usize1, [u8; 2]); 1], jagged: [[u128]; 2], times: with Times(3)
            }
            b *= 2;
            println!("{:?}", (rows, bytes, a, b, edges, jagged, times));
            input! {}
            let mut source = OnceSource::from("4 5\n6");
            input! { from &mut source, p: [u8; 2] }
            input! { from LineSource::from("x\n"), q: Chars }
            println!("{:?}", (p, q, read_value!(from &mut source, u8), source.is_empty()));
            while !is_stdin_empty() {
                println!("{:?}", read_value!([(String, bool)]));
            }
        }"#;
    let trial = Trial::new("stock", "2018", PROCONIO, main);
    submit_anywhere(&trial);
    let input = "2 1\n-7\n+8\n1e1 é wörd\n#.\nab 1 0 9\n2 3 4 5\n0 2 6 7\n5\n1 a true 0";
    let expected = "([[-7], [8]], 11.0, 'é', \"wörd\")
([['#', '.']], [97, 98], 0, -2, [(1, 2, [4, 5])], [[], [6, 7]], 15)
([4, 5], ['x'], 6, true)
[(\"a\", true)]
[]
";
    for space in ["\n", " ", "\r\n\r\n\t", "\u{3000}"] {
        trial.both_print(format!("{space}{}", input.replace('\n', space)), expected);
        trial.both_print(format!("{}{space}", input.replace('\n', space)), expected);
    }
    for bad in ["", "2 1 x", &input.replace("ab 1", "ab 0"), &input.replace("true", "yes")] {
        for program in [trial.original(), trial.submitted()] {
            let (status, printed) = trial.run(&program, bad);
            assert!(status != Some(0) && printed.contains("panicked"), "{program:?} on {bad:?}");
        }
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn an_interactive_solution_answers_while_input_is_still_open() {
    let main = r#"
        fn main() {
            proconio::input_interactive! { a: u32 }
            println!("{}", a + 1);
            proconio::input! { b: u32 }
            println!("{}", b + 1);
            println!("{}", proconio::read_value!(u32) + 1);
        }"#;
    let trial = Trial::new("interactive", "2018", PROCONIO, main);
    assert_holds(&submit_anywhere(&trial), &[], &["Chars", "is_stdin_empty", "OnceSource"]);
    let mut child =
        Command::new(trial.submitted()).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let replies = BufReader::new(child.stdout.take().unwrap());
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || replies.lines().try_for_each(|line| sender.send(line.unwrap())));
    for question in 1..=3 {
        writeln!(child.stdin.as_ref().unwrap(), "{question}").unwrap();
        assert_eq!(receiver.recv_timeout(Duration::from_secs(60)), Ok((question + 1).to_string()));
    }
    assert!(child.wait().unwrap().success());
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn fastout_keeps_its_buffering_on_every_way_out() {
    let main = r#"
        use proconio::{fastout, input};
        struct Printer;
        impl Printer {
            #[proconio::fastout]
            fn twice(n: u8) -> u8 { print!("{0}{0}", n); println!(); eprintln!("inner"); n }
        }
        #[fastout]
        fn main() {
            #![allow(unused)]
            input! { n: u8 }
            println!("{} {x}", Printer::twice(n), x = 1);
            eprintln!("outer");
            if n == 0 { return; }
            for i in 0..n { println!("{}", i) }
        }"#;
    let trial = Trial::new("fastout", "2018", PROCONIO, main);
    submit_anywhere(&trial);
    trial.both_print("0", "inner\n00\nouter\n0 1\n");
    trial.both_print("2", "inner\n22\nouter\n2 1\n0\n1\n");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn macro_use_and_a_conditional_fastout_work() {
    let main = r#"#[macro_use] extern crate proconio;
        #[cfg_attr(unix, proconio::fastout)] fn on(n: u8) { println!("{}", n); eprintln!("first"); }
        #[cfg_attr(windows, inline, proconio::fastout)] fn off(n: u8) { println!("{}", n); eprintln!("last"); }
        fn main() { input_interactive! { n: u8 } on(n); off(read_value!(u8)); }"#;
    let trial = Trial::new("macro-use", "2018", PROCONIO, main);
    submit_anywhere(&trial);
    trial.both_print("1\n2\n", "first\n1\n2\nlast\n");
}

fn with_judge_io(name: &str, fields: &str, then: &str) -> Trial {
    let main = format!(
        "use proconio::input;\nfn main() {{ judge_io::run(\"p\", |io| {{ input! {{ {fields} }} {then} }}) }}"
    );
    Trial::new(
        name,
        "2018",
        &format!("proconio = '0.5'\njudge-io.path = {:?}", format!("{PROJECT}/problems/judge-io")),
        &main,
    )
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn judge_io_gives_the_same_answers_and_errors_in_a_submission() {
    let fields =
        r#"from io.source(), n: with io.ranged("n", 1..=3), mut terms: with io.stream("term", n, -9..=9)"#;
    let then = r#"io.print(terms.by_ref().take(2).sum::<i32>());
        io.each_question(|| { input! { from io.source(), k: with io.ranged("k", 0..=std::u64::MAX) } io.print(k) });"#;
    let trial = with_judge_io("short", fields, then);
    assert_holds(&submit_anywhere(&trial), &[], &["UTF-16", "--help", "cfg", "LineSource", "trait Readable"]);
    for input in ["2 -4 +009 7 0", "2\r\n-4 9  7\t0\r\n"] {
        trial.both_print(input, "5\n7\n0\n");
    }
    for (input, printed) in [
        ("", ""),
        ("4", ""),
        ("1 -10", ""),
        ("1 1x", ""),
        ("1 1.5", ""),
        ("1 -", ""),
        ("\r1\r\n\u{a0}x", ""),
        ("1 1", "1\n"),
        ("1 1 18446744073709551616", "1\n"),
        ("3 1 2 3 9", "3\n"),
    ] {
        let (status, text) = trial.run(&trial.original(), input);
        assert_eq!((status, text.strip_prefix(printed).unwrap().lines().count()), (Some(2), 1), "{input}");
        assert_eq!(trial.run(&trial.submitted(), input), (status, text));
    }
    assert_eq!(trial.run(&trial.submitted(), b"\xff\xfe1\0 \x001\0 \x001\0").0, Some(2));
    assert_holds(&trial.bundle("atcoder"), &["use proconio::input;"], &["mod proconio"]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn stock_fields_may_stand_beside_judge_ios() {
    let fields = r#"from io.source(), n: with io.ranged("n", 1..=3), words: [String; n]"#;
    let trial = with_judge_io("mixed", fields, "io.print(words.concat());");
    assert_holds(&trial.submit("rustc"), &[], &["--help", "Random"]);
    trial.both_print("2 a b", "ab\n");
    let refusal = (Some(2), "p: line 1: expected a value, found the end of input\n".into());
    assert_eq!(trial.run(&trial.original(), "2 a"), refusal);
    assert_eq!(trial.run(&trial.submitted(), "2 a").0, Some(101));
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn fastout_drops_a_last_expressions_values_when_proconio_does() {
    let main = r#"use std::cell::RefCell;
        struct Loud;
        impl Drop for Loud { fn drop(&mut self) { println!("dropped") } }
        impl Loud { fn unit(&self) {} }
        #[proconio::fastout] fn loud() { println!("buffered"); Loud.unit() }
        #[proconio::fastout] fn main() { loud(); let cell = RefCell::new(1); println!("{}", cell.borrow()) }"#;
    let trial = Trial::new("fastout-tail", "2018", PROCONIO, main);
    submit_anywhere(&trial);
    trial.both_print("", "dropped\nbuffered\n1\n");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_once_source_reads_everything_and_lets_its_reader_go() {
    let main = r#"use proconio::source::auto::AutoSource;
        fn main() {
            let stdin = std::io::stdin();
            let mut source = AutoSource::new(stdin.lock());
            proconio::input! { from &mut source, a: u8 }
            let rest = stdin.read_line(&mut String::new()).unwrap();
            print!("{} {} {}", a, rest, proconio::read_value!(from &mut source, u8));
        }"#;
    let trial = Trial::new("once", "2018", PROCONIO, main);
    submit_anywhere(&trial);
    trial.both_print("1\n2\n", "1 0 2");
}
