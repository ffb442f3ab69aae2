//! A file is printed whole and builds, or is not printed at all.

use super::{PROCONIO, Trial, assert_holds, manifest};

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_atcoder_form_is_the_source_itself_and_has_all_of_proconio() {
    let main = "use itertools::Itertools;
use proconio::{fastout, input, marker::Chars};

#[fastout]
fn main() {
    input! { h: usize, s: [Chars; h] }
    for row in s { println!(\"{}\", row.iter().rev().join(\"\")); }
}
";
    let trial = Trial::new("crates", "2024", &format!("{PROCONIO}\nitertools = '0.14'"), main);
    assert_eq!(trial.bundle("atcoder").split_once("\n\n").unwrap().1, main);

    // Naming a crate is no fault where nothing needs it.
    trial.write(
        "src/main.rs",
        "use itertools::Itertools;\nfn idle() { [1].iter().join(\"\"); }\nfn main() {}",
    );
    assert_holds(&trial.bundle("default"), &["fn main"], &["tertools", "proconio"]);

    trial.write(
        "src/main.rs",
        "#[proconio::derive_readable]\nstruct A(u8);\nfn main() { proconio::read_value!(A).0; }",
    );
    assert!(trial.refusal("default").ends_with("the `atcoder` form has all of proconio"));
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_file_that_would_not_build_is_not_printed() {
    let trial = Trial::new("broken", "2024", "own-macro.path = 'own-macro'", "fn main() { 1 }");
    let own_macro =
        "use proc_macro::TokenStream;\n#[proc_macro] pub fn same(x: TokenStream) -> TokenStream { x }";
    trial.write("own-macro/Cargo.toml", &(manifest("own-macro", "2024", "") + "[lib]\nproc-macro = true"));
    trial.write("own-macro/src/lib.rs", own_macro);
    assert_eq!(trial.refusal("default"), "bundle.sh: the build failed");

    trial.write("src/main.rs", "fn main() {\n    own_macro::same!(());\n}");
    for judge in ["default", "atcoder"] {
        let refusal = trial.refusal(judge);
        assert_holds(
            &refusal,
            &["bundle.sh: the one file does not build: ", ", at `own_macro::same!(());`"],
            &[],
        );
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_not() {
    let trial = Trial::new("output", "2024", "", "fn main() {}");
    let full = trial.command("default").stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert_eq!(full.status.code(), Some(2));
    assert!(String::from_utf8(full.stderr).unwrap().contains("bundle.sh: cannot write output"));
    let (_, writer) = std::io::pipe().unwrap();
    assert!(trial.command("default").stdout(writer).status().unwrap().success());
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn what_only_a_later_proconio_has_is_refused_with_atcoders_version() {
    let trial = Trial::new("later", "2024", "proconio = '0.6'", "fn main() { proconio::input_once! {} }");
    for judge in ["atcoder", "kattis"] {
        assert_holds(
            &trial.refusal(judge),
            &["input_once", "atcoder has proconio 0.5.0, not 0.6"],
            &["has all"],
        );
    }
}
