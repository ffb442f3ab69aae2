//! What every program promises about its input, output and flags. Each problem's `tests/program.rs`
//! includes this, with a `SAMPLE` of one question on one line and its `ANSWER`.

use super::{ANSWER, SAMPLE};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::{fs, sync::mpsc, thread, time::Duration};

const NAME: &str = env!("CARGO_PKG_NAME");

fn start(arguments: &str, stdout: impl Into<Stdio>) -> Child {
    Command::new(env!(concat!("CARGO_BIN_EXE_", env!("CARGO_PKG_NAME"))))
        .args(arguments.split_whitespace())
        .stdin(Stdio::piped())
        .stdout(stdout)
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// Writes each piece of input after a pause, and returns the status, the output and the errors.
fn finish(mut child: Child, pieces: impl Iterator<Item = Vec<u8>> + Send + 'static) -> (i32, String, String) {
    let mut stdin = child.stdin.take().unwrap();
    let pause = |_: &Vec<u8>| thread::sleep(Duration::from_millis(1));
    thread::spawn(move || pieces.inspect(pause).try_for_each(|piece| stdin.write_all(&piece)));
    let done = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (done.status.code().expect("no signal"), text(done.stdout), text(done.stderr))
}

pub fn run(arguments: &str, input: impl AsRef<[u8]>) -> (i32, String, String) {
    finish(start(arguments, Stdio::piped()), std::iter::once(input.as_ref().to_vec()))
}

/// The output of a run that must succeed in silence.
pub fn output(arguments: &str, input: &str) -> String {
    let (status, output, errors) = run(arguments, input);
    assert_eq!((status, errors.as_str()), (0, ""), "{:?}", input);
    output
}

/// Asserts status 2 after `printed`, with `message` as the one line of error.
pub fn refuses(arguments: &str, input: &str, printed: &str, message: &str) {
    assert_eq!(run(arguments, input), (2, printed.into(), format!("{}: {}\n", NAME, message)));
}

fn assert_refusal((status, output, errors): (i32, String, String), ending: &str) {
    assert_eq!((status, output.as_str(), errors.lines().count()), (2, "", 1), "{}", errors);
    assert!(errors.starts_with(NAME) && errors.trim_end().ends_with(ending), "{} for {}", errors, ending);
}

fn saved_forms() -> Vec<Vec<u8>> {
    let mut texts = vec![SAMPLE.to_string()];
    for space in &["\n", "\r\n", "\r", "\t", "\n\n \n", "\x0b", "\x0c", "\u{a0}", "\u{3000}", "\u{202f}"] {
        texts.push(format!("{0}{1}{0}", space, SAMPLE.replace(' ', space)));
    }
    for prefix in &["+", "00", "+000000000000000000000000000000000000000000"] {
        texts.push(SAMPLE.split(' ').map(|token| format!("{}{} ", prefix, token)).collect());
    }
    texts.extend(["\x1a", "\r\n\x1a", "\n\x1a\n"].iter().map(|end| format!("{}{}", SAMPLE, end)));
    let marked = |text: &str| format!("\u{feff}{}", text);
    let utf16 = |text, unit: fn(u16) -> [u8; 2]| marked(text).encode_utf16().flat_map(unit).collect();
    let forms = texts.iter().flat_map(|text| {
        let little = utf16(text, u16::to_le_bytes);
        let big = utf16(text, u16::to_be_bytes);
        vec![text.clone().into_bytes(), marked(text).into_bytes(), little, big]
    });
    forms.collect()
}

#[test]
fn input_as_people_save_it_gives_the_clean_answer_however_it_arrives() {
    let try_form = |form: Vec<u8>| {
        let clean = (0, ANSWER.to_string(), String::new());
        assert_eq!(run("", &form), clean, "{:?}", form);
        let bytes = form.clone().into_iter().map(|byte| vec![byte]);
        assert_eq!(finish(start("", Stdio::piped()), bytes), clean, "byte by byte: {:?}", form);
    };
    // Most of the time is pauses, so a few forms go at once.
    for forms in saved_forms().chunks(8) {
        thread::scope(|scope| {
            for form in forms {
                scope.spawn(move || try_form(form.clone()));
            }
        });
    }
}

#[test]
fn an_answer_appears_while_input_is_still_open() {
    assert_answers_at_once(SAMPLE, ANSWER);
}

pub fn assert_answers_at_once(question: &str, expected: &str) {
    let mut child = start("", Stdio::piped());
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    let (sender, receiver) = mpsc::channel();
    writeln!(child.stdin.as_ref().unwrap(), "{}", question).unwrap();
    thread::spawn(move || {
        let mut line = String::new();
        stdout.read_line(&mut line).unwrap();
        sender.send(line)
    });
    let answer = receiver.recv_timeout(Duration::from_secs(30));
    assert!(child.wait().unwrap().success());
    assert_eq!(answer.unwrap(), expected);
}

#[test]
fn a_bad_token_is_shown_escaped() {
    for token in &["x", "1,000", "1e9", "3.5", "1_0", "0x1", "-", "+-1", "１", "1\u{200b}", "\0", "1\x1a2"] {
        assert_refusal(run("", token), &format!("expected an integer, found {:?}", token));
    }
    assert_refusal(run("", b"7\xff"), "found \"7\u{fffd}\"");
    assert_refusal(run("", b"\xff\xfe7\x001"), "found \"7\u{fffd}\"");
}

#[test]
fn every_line_end_counts_once() {
    let (_, _, errors) = run("", "\n\r\n\r \nx");
    assert!(errors.starts_with(&format!("{}: line 5: ", NAME)), "{}", errors);
}

#[test]
fn empty_input_is_refused() {
    for input in &["", " \r\n", "\u{feff}", "\x1a"] {
        assert_refusal(run("", input), "expected an integer, found the end of input");
    }
}

#[test]
fn a_number_never_wraps() {
    for number in &["-1", "18446744073709551617", "-18446744073709551615"] {
        assert_refusal(run("", format!("{} 1 1 1", number)), &format!("found {}", number));
    }
    assert_refusal(run("", "340282366920938463463374607431768211457"), "340282366920938463463374...\"");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn an_endless_token_is_refused() {
    for &byte in b"09x" {
        let endless = std::iter::repeat(vec![byte; 1 << 16]);
        assert_refusal(finish(start("", Stdio::piped()), endless), "a token has 16 MiB");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = start("", Stdio::piped());
    drop(child.stdout.take());
    assert_eq!(finish(child, std::iter::once(SAMPLE.into())), (0, String::new(), String::new()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let full = fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    let outcome = finish(start("", full), std::iter::once(SAMPLE.into()));
    assert_refusal(outcome, "cannot write output: No space left on device (os error 28)");
}

#[test]
fn help_and_version_work_and_other_arguments_do_not() {
    assert!(output("--help", "").starts_with(&format!("Usage: {} ", NAME)));
    assert_eq!(output("--version", ""), format!("{} {}\n", NAME, env!("CARGO_PKG_VERSION")));
    refuses("--fast", SAMPLE, "", "unknown argument \"--fast\"; see --help");
    refuses("case.in", SAMPLE, "", "unknown argument \"case.in\"; see --help");
    refuses("--explain=no", SAMPLE, "", "unknown argument \"--explain=no\"; see --help");
    refuses("--explain --explain", SAMPLE, "", "--explain is given twice");
}

#[test]
fn the_examples_on_the_manual_page_are_real() {
    let page = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/README.md")).unwrap();
    assert!(page.contains("\n$ echo "));
    for example in page.split("\n$ echo ").skip(1) {
        let (command, shown) = example.split("\n```").next().unwrap().split_once('\n').unwrap();
        let (input, arguments) = command.split_once(&format!(" | cargo run -qrp {}", NAME)).unwrap();
        assert_eq!(output(arguments.trim_start_matches(" -- "), input).trim_end(), shown);
    }
}

/// Asserts that `text` holds `lines` lines, which fit a terminal.
pub fn assert_fits(text: &str, lines: std::ops::RangeInclusive<usize>) {
    assert!(lines.contains(&text.lines().count()), "{}", text);
    assert!(text.lines().all(|line| line.chars().count() <= 80), "{}", text);
}
