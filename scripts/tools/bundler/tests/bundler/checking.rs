//! The file is built as its judge builds it, and judged before it is printed.

use super::{Trial, assert_holds, succeed};
use std::fs;

fn with_case(name: &str, main: &str, expected: &str) -> Trial {
    let trial = Trial::new(name, "2024", "[lints.rust]\nunexpected_cfgs = 'allow'", main);
    trial.write_case("sample/1", expected);
    trial
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_file_that_fails_where_the_crate_passes_is_not_printed() {
    for (name, fault, verdict) in [("wrong", "print!(\"2\")", "WA "), ("crash", "panic!()", "RE ")] {
        let trial =
            with_case(name, &format!("fn main() {{ print!(\"1\"); #[cfg(ONLINE_JUDGE)] {fault}; }}"), "1");
        let (source, notes) = trial.bundle_and_notes("luogu");
        assert_eq!(
            notes,
            format!("bundle.sh: the file passes 1 of 1 cases; it has {} bytes\n", source.len())
        );
        assert_holds(&trial.refusal("codeforces"), &["sample/1, which the crate passes", "--no-check"], &[]);
        assert!(trial.command("codeforces").output().unwrap().stderr.starts_with(verdict.as_bytes()));
        assert_holds(&succeed(trial.command("codeforces").arg("--no-check")), &["ONLINE_JUDGE"], &[]);
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn any_other_failure_is_a_warning_and_the_problems_options_apply() {
    let trial = with_case("warned", "fn main() { print!(\"yes\") }", "YES");
    let notes = || trial.bundle_and_notes("default").1;
    assert_holds(
        &notes(),
        &["warning: the file fails 1 of 1 cases, first with WA on trial-warned/sample/1"],
        &[],
    );
    trial.write("options", "--ignore-case");
    assert_holds(&notes(), &["passes 1 of 1"], &["warning"]);
    fs::remove_dir_all(trial.folder.join("../../testcases")).unwrap();
    assert_holds(&notes(), &["warning: the file was not checked: there are no cases"], &[]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn each_submission_gets_the_cases_in_its_own_format() {
    let trial = with_case("formats", "fn main() { print!(\"1\") }", "1");
    let adapter = "impl Solution { pub fn three() -> u8 { 3 } }";
    trial.write("two.rs", "fn main() { print!(\"2\") }").write("site/3.rs", adapter);
    trial.write("submissions", "\u{feff}kattis two.rs two\r\nleetcode-3 site/3.rs three\r\n");
    trial.write_case("two/1", "2").write_case("two/2", "2").write_case("three/1", "3");
    assert_holds(&trial.bundle_and_notes("codeforces").1, &["passes 1 of 1"], &[]);
    assert_holds(&trial.bundle_and_notes("kattis").1, &["passes 2 of 2"], &[]);
    assert_holds(&trial.bundle_and_notes("leetcode-3").1, &["no examples/trial-formats-leetcode-3.rs"], &[]);
    let driver =
        "include!(\"../site/3.rs\"); struct Solution; fn main() { print!(\"{}\", Solution::three()) }";
    trial.write("examples/trial-formats-leetcode-3.rs", driver);
    assert_holds(&trial.bundle_and_notes("leetcode-3").1, &["passes 1 of 1"], &[]);
}

#[test]
fn a_judges_limits_only_warn() {
    let trial = with_case("limits", "fn main() { print!(\"{}\", 1u32.isqrt()) }", "1");
    trial.write(
        "../../scripts/judges.toml",
        "[old]\nrust = '1.70'\nsize-limit = 50\n[new]\nrust = '1.84'\nsize-limit = 500",
    );
    let warnings =
        ["over the size limit of old, which is 50 bytes", "old has Rust 1.70, but", "1.84", "passes 1 of 1"];
    assert_holds(&trial.bundle_and_notes("old").1, &warnings, &["the file passes"]);
    assert_holds(&trial.bundle_and_notes("new").1, &[], &["warning"]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn newer_code_is_built_in_the_judges_edition_as_it_is() {
    let trial =
        with_case("newer", "fn main() { if let Some(n) = Some(1) && n > 0 { print!(\"{n}\") } }", "1");
    assert_holds(&trial.refusal("kattis"), &["does not build", "2024"], &[]);
}

#[test]
fn a_malformed_table_of_judges_gets_one_line_with_its_place() {
    let trial = Trial::new("table", "2024", "", "fn main() {}");
    for fault in [
        "edition = '2020'",
        "rust = 1.88",
        "rust = 'new'",
        "size_limit = 1",
        "crates = ['a']",
        "cfg = [",
        "[a]",
    ] {
        trial.write("../../scripts/judges.toml", &format!("# Ours.\r\n[a]\r\n{fault}"));
        assert!(trial.refusal("default").starts_with("bundle.sh: scripts/judges.toml: line 3: "), "{fault}");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn ctrl_c_leaves_no_temporary_folder() {
    let trial = with_case("interrupted", "fn main() {}", "");
    let temporary = tempfile::tempdir().unwrap();
    // The checker runs last, when every folder has been made.
    trial.write(
        "options",
        "--checker 'until [ -s id ]; do sleep 0.1; done; kill -s INT $(cat id); sleep 60; :'",
    );
    let mut bundler = trial.command("default").env("TMPDIR", temporary.path()).spawn().unwrap();
    trial.write("id", &bundler.id().to_string());
    assert_eq!(bundler.wait().unwrap().code(), Some(130));
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn newer_syntax_is_named_unless_the_judges_rust_can_be_asked() {
    let main = "fn main() { if let Some(n) = Some(1) && n > 0 { print!(\"{n}\") } }
        #[cfg(unset)] fn f() { match a { _ if let B { c: 1..=2 } = d() => {} } } #[cfg(unset)] fn main() { f() }";
    let trial = with_case("syntax", main, "1");
    trial.write("../../scripts/judges.toml", "old.rust = '1.2'\nnew.rust = '1.94'");
    let guard = "has Rust 1.94, but a guard with `if let` needs 1.95, at `#[cfg(unset)] fn f()";
    assert_holds(&trial.bundle_and_notes("new").1, &[guard], &["chain", "Some(n)"]);
    assert_holds(&trial.bundle_and_notes("old").1, &["a chain of `let` needs 1.88"], &[]);

    // This stands for a rustup with Rust 1.2, which has no 2024 edition.
    let list = format!("echo 1.20.0-x /absent; echo \"1.2.0-x (default) {}\"", trial.folder.display());
    trial.desk.script("bin/rustup", &list);
    trial.desk.script("problems/trial-syntax/bin/rustc", "exec rustc $(echo \"$@\" | sed s/2024/2021/)");
    let path = trial.desk.search_path();
    let notes = String::from_utf8(trial.command("old").env("PATH", path).output().unwrap().stderr).unwrap();
    assert_holds(
        &notes,
        &["does not build on the versions that old has: let chains", "passes 1 of 1"],
        &["needs"],
    );
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_file_over_the_size_limit_is_made_to_fit() {
    let steps = "    // Nothing happens here.\n    n = n * (1 + 0);\n".repeat(40);
    let main = format!(
        "// Copyright Us\nfn main() {{\n    let mut n = \"\n    1\".len() - 5;\n{steps}    print!(\"{{n}}\");\n}}"
    );
    let trial = with_case("squeezed", &main, "1");
    for (limit, kept) in [(3000, "\n    // Nothing"), (1900, "\n// Nothing"), (900, "\nn = n"), (700, ";n=n")]
    {
        trial.write("../../scripts/judges.toml", &format!("tight.size-limit = {limit}"));
        let (source, notes) = trial.bundle_and_notes("tight");
        assert!(source.len() <= limit, "{source}");
        assert_holds(&(source + &notes), &[kept, "// Copyright Us", "passes 1 of 1"], &["warning"]);
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn an_input_with_no_output_leaves_the_other_cases_judged() {
    let trial = with_case("unanswered", "fn main() { print!(\"{}\", 1 + cfg!(ONLINE_JUDGE) as u8) }", "1");
    trial.write("../../testcases/trial-unanswered/sample/mine.in", "");
    assert_holds(&trial.refusal("codeforces"), &["sample/1, which the crate passes"], &[]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_users_cargo_settings_do_not_reach_the_check() {
    let trial =
        Trial::new("settings", "2024", "proconio = '0.5'", "fn main() { proconio::input! {} print!(\"1\") }");
    trial.write_case("sample/1", "1");
    for setting in ["panic = 'abort'", "lto = true", "[build]\nbuild-dir = '{workspace-root}/build'"] {
        trial.write("../../.cargo/config.toml", &format!("[profile.release]\n{setting}"));
        assert_holds(&trial.bundle_and_notes("atcoder").1, &["passes 1 of 1"], &["warning"]);
    }
}
