//! Temporary values are dropped in the file when they are in the crate, whatever the judge's edition.

use super::{Trial, assert_holds, succeed};

const LOUD: &str = r#"#![allow(unused)] use std::{cell::RefCell, io::*};
    struct Loud(u8); impl Drop for Loud { fn drop(&mut self) { print!("{} ", self.0) } }
    impl Loud { fn none(&self) -> Option<u8> { None } fn one(&self) -> u8 { 1 } }"#;

/// Returns the file for a judge of the other edition, once that and the crate have both `printed` this.
#[track_caller]
fn crossed(name: &str, edition: &str, code: &str, printed: &str) -> String {
    let (judge, other) = if edition == "2024" { ("kattis", "2021") } else { ("codeforces", "2024") };
    let trial = Trial::new(name, edition, "", &format!("{LOUD}\n{code}"));
    let (source, notes) = trial.bundle_and_notes(judge);
    assert_holds(&notes.replace("warning: the file was not checked", ""), &[], &["warning"]);
    succeed(trial.write("judge/main.rs", &source).rustc("rustc").args(["--edition", other]));
    trial.both_print("7\n", printed);
    source
}

#[test]
fn newer_code_drops_a_guard_before_else() {
    let code = r#"macro_rules! or_push { ($m:ident, $e:expr) => { if let Some(&v) = $e { v } else { $m.borrow_mut().push(3); 3 } } }
        fn main() {
let a = RefCell::new(vec![]);
let b = RefCell::new(vec![]);
let c = RefCell::new(vec![]);
            let x = if let Some(&v) = a.borrow().first() { v } else { a.borrow_mut().push(1); 1 };
            print!("{x} {} ", if let Some(&v) = b.borrow().first() { v } else { b.borrow_mut().push(2); 2 });
            print!("{} ", or_push!(c, c.borrow().first()));
            loop { if let Some(_) = Loud(4).none() { continue } else if let Some(_) = Loud(5).none() {} else { print!("6"); break } }
            let plain = if let Some(v) = [1].iter().map(|x| x + 1).max() { v } else { 0 };
        }"#;
    assert_holds(&crossed("newer-if-let", "2024", code, "1 2 3 4 5 6"), &["let plain = if let"], &[]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn newer_code_drops_a_tails_values_before_its_variables() {
    let code = r#"fn order() -> u8 { let _late = Loud(2); Loud(1).one() }
        fn local() -> usize { let cell = RefCell::new(vec![1]); cell.borrow().len() }
        fn plain(text: &str) -> u8 { text.to_string().trim().parse().unwrap() }
        fn read() -> u8 { plain(&stdin().lock().lines().next().unwrap().unwrap()) }
        fn main() -> Result<()> {
            let cell = RefCell::new(order());
            let sum = { *cell.borrow() } + { *cell.borrow_mut() } + local() as u8;
            let mut last = BufWriter::new(stdout());
            write!(last, "{}", read())?;
            write!(BufWriter::new(stdout().lock()), "{sum} ")
        }"#;
    assert_holds(&crossed("newer-tail", "2024", code, "1 2 3 7"), &["{ text.to_string()"], &[]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn older_code_holds_a_guard_through_else() {
    let code = r#"fn read() -> usize { let input = stdin().lock(); let mut out = BufWriter::new(stdout()); input.lines().next().iter().count() }
        fn main() {
            let cell = RefCell::new(Vec::<u8>::new());
            print!("{} ", if let Some(_) = cell.borrow().first() { false } else { cell.try_borrow_mut().is_err() });
            if let Some(_) = Loud(2).none() {} else { print!("{} ", read()) }
            write!(BufWriter::new(stdout().lock()), "3").unwrap()
        }"#;
    crossed("older-if-let", "2021", code, "true 1 2 3");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn older_code_whose_destructors_would_change_places_is_refused() {
    for code in [
        "fn f() -> u8 { let _early = Loud(1); Loud(2).one() } fn main() { f(); }",
        "fn main() { let _sum = { Loud(2).one() } + { print!(\"1\"); 1 }; }",
        // Its probe keeps `Some(1)` from being a constant, so that no probe compiles.
        "fn f() -> &'static Option<u8> { if let Some(kept) = Some(&Some(1)) { kept } else { &None } }
        fn main() { let _sum = { Loud(2).one() } + { print!(\"1\"); f().unwrap() }; }",
        "fn main() -> Result<()> { let mut a = BufWriter::new(stdout()); a.write(b\"1\")?; BufWriter::new(stdout()).write_all(b\"2\") }",
    ] {
        let refusal = Trial::new("older-tail", "2021", "", &format!("{LOUD}\n{code}")).refusal("codeforces");
        assert_holds(&refusal, &["at `fn ", "give that value a name with `let`"], &[]);
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn rewritten_code_is_still_coerced_and_a_value_behind_a_question_mark_counts() {
    let code = r#"fn input() -> Box<dyn BufRead> {
            match std::fs::File::open("input.txt") {
                Ok(file) => Box::new(BufReader::new(file)),
                Err(_) => Box::new(BufReader::new(stdin())),
            }
        }
        fn shown(cell: &RefCell<Vec<u8>>) -> Box<dyn std::fmt::Debug> {
            if let Some(&x) = cell.borrow().get(9) { Box::new(x) } else { Box::new(cell.borrow_mut().pop()) }
        }
        fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
            let cell = RefCell::new(vec![]);
            if let Some(x) = cell.try_borrow()?.last() { println!("{x}"); } else { cell.borrow_mut().push(1); }
            print!("{:?} {}", shown(&cell), input().lines().count());
            Ok(())
        }"#;
    crossed("coerced", "2024", code, "Some(1) 1");
}
