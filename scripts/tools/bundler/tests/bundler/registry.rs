//! Crates from the registry go into the file where the judge lacks them.

use super::{Trial, assert_holds};

/// Returns the file, which is at most so many `kilobytes`.
fn carried(dependency: &str, main: &str, printed: &str, kilobytes: usize) -> String {
    let trial = Trial::new(dependency.split(' ').next().unwrap(), "2024", dependency, main);
    let source = trial.submit("rustc");
    trial.both_print("", printed);
    assert!(source.len() <= kilobytes * 1000, "it has {} bytes", source.len());
    source
}

const MIT: &str = "// Permission is hereby granted";

#[test]
fn either() {
    let main = r#"fn main() { print!("{:?}", either::Either::<u8, u8>::Left(1).flip().right()) }"#;
    assert_holds(&carried("either = '1'", main, "Some(1)", 20), &["from either 1.", MIT], &["map_left"]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn itertools() {
    let main = r#"use itertools::{Itertools, iproduct, izip};
        fn main() {
            let sorted = [3, 1, 2, 1].into_iter().sorted().dedup().collect_vec();
            let steps = sorted.iter().tuple_windows().map(|(a, b)| b - a).join(" ");
            print!("{steps} {} {} ", sorted.iter().permutations(2).count(), iproduct!(0..2, 0..4).count());
            print!("{:?}", izip!(0..1, 1..2, 2..3).next());
        }"#;
    let source = carried("itertools = '0.14'", main, "1 1 6 8 Some((0, 1, 2))", 40);
    assert_holds(&source, &["itertools 0.14.0, under MIT OR Apache-2.0", "// Copyright", MIT], &["kmerge"]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn ac_library() {
    let main = r#"use ac_library::{Dsu, Max, ModInt998244353 as Mint, Segtree};
        fn main() {
let mut sets = Dsu::new(3);
let tree = Segtree::<Max<i64>>::from(vec![4, 9, 2]);
            sets.merge(0, 2);
            print!("{} {} {}", sets.size(2), tree.prod(0..2), Mint::new(2).pow(30) + 1);
        }"#;
    let source = carried("ac-library-rs = '0.2'", main, "2 9 75497472", 40);
    assert_holds(&source, &["under CC0-1.0"], &["convolution", "Copyright"]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn superslice() {
    let main = r#"use superslice::Ext;
        fn main() { let mut a = [1, 3, 3]; print!("{} {} ", a.lower_bound(&3), a.upper_bound(&3)); a.next_permutation(); print!("{a:?}"); }"#;
    assert_holds(
        &carried("superslice = '1'", main, "1 3 [3, 1, 3]", 40),
        &["// Copyright", "Apache-2.0.html"],
        &[],
    );
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn num_integer() {
    let main = r#"use num_integer::{Integer, Roots, gcd};
        fn main() { print!("{} {} {} {}", gcd(12u64, 18), 4i32.lcm(&6), Integer::div_floor(&-7i64, &2), 99usize.sqrt()); }"#;
    assert_holds(&carried("num-integer = '0.1'", main, "6 12 -4 9", 75), &["from num-traits", MIT], &[]);
    let trial = Trial::new("num-integer", "2024", "num-integer = '0.1'", main);
    assert!(trial.bundle("codeforces").len() <= 65_536);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn fixedbitset() {
    let main = r#"use fixedbitset::FixedBitSet;
        fn main() {
let mut a = FixedBitSet::with_capacity(300);
let mut b = FixedBitSet::with_capacity(300);
            a.insert(3); b.set(299, true); a |= &b;
            print!("{} {:?} {}", a.count_ones(..), a.ones().collect::<Vec<_>>(), a[3]);
        }"#;
    assert_holds(&carried("fixedbitset = '0.5'", main, "2 [3, 299] true", 40), &[MIT], &[]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_crate_stays_a_use_line_only_for_a_judge_that_has_a_compatible_version() {
    let main = "use tools::Itertools;\nfn main() {\n    print!(\"{}\", [1, 2].iter().join(\"\"));\n}\n";
    let trial = Trial::new("versions", "2024", "tools = { package = 'itertools', version = '0.14' }", main);
    assert_holds(&trial.bundle("leetcode"), &[main, "extern crate itertools as tools;"], &["mod "]);
    trial.write("../../scripts/judges.toml", "leetcode.crates.itertools = '0.13'");
    assert_holds(&trial.bundle("leetcode"), &["mod itertools"], &["extern"]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_crate_that_cannot_go_in_is_named() {
    let main = "#[derive(serde::Deserialize)] struct A; fn main() { let _ = (A, itertools::max([1])); }";
    let trial = Trial::new(
        "misfit",
        "2024",
        "serde = { version = '1', features = ['derive'] }\nitertools = '0.14'",
        main,
    );
    assert_holds(&trial.refusal("codeforces"), &["trial-misfit uses serde, which this judge lacks"], &[]);
    let (source, notes) = trial.bundle_and_notes("atcoder");
    assert_holds(&source, &["serde::Deserialize"], &["mod "]);
    assert_holds(&notes, &["warning: serde cannot go into the file"], &[]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_file_is_tried_on_the_judges_own_versions() {
    let main =
        |call| format!("fn main() {{ print!(\"{{}}\", itertools::Either::<u8, u8>::Left(1).{call}) }}");
    let trial = Trial::new("exact", "2024", "itertools = '0.14'", &main("is_left_and(|n| n == 1)"));
    let warning =
        "warning: the file does not build on the versions that atcoder has: no method named `is_left_and`";
    let (source, notes) = trial.write_case("sample/1", "true").bundle_and_notes("atcoder");
    assert_holds(&(notes + &source), &[warning, "passes 1 of 1", "fn main"], &[]);
    let (_, notes) = trial.write("src/main.rs", &main("is_left()")).bundle_and_notes("atcoder");
    assert_holds(&notes, &["passes 1 of 1"], &["warning"]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn an_unused_glob_adds_nothing() {
    let main =
        "use num_traits::*; fn main() { print!(\"{}\", u8::max(1, String::from(\"ab\").len() as u8)) }";
    carried("num-traits = '0.2'", main, "2", 1);
}
