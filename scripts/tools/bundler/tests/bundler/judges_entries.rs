//! A file of any language is built and run as its judge's entry says.

use super::source_files::{lone_file, passing};
use super::{Trial, assert_holds, succeed};
use std::process::Command;

const JUDGES: &str = "../../scripts/judges.toml";

fn shell_script(problem: &str, code: &str) -> Trial {
    let trial = lone_file(problem, "main.sh", code);
    trial.write("../../scripts/languages.toml", "sh = { extensions = ['sh'], run = 'sh {source}' }");
    trial
}

#[test]
fn needs_cpp_what_fails_only_under_a_judges_flag_is_never_said_to_pass() {
    let trial =
        lone_file("flags", "main.c", "#include <stdio.h>\nint main() { asm(\"\" :::); puts(\"1\"); }");
    trial.write(JUDGES, "a.flags.c = ['-fno-such-flag', '-DA', '-fno-asm']\nb.flags.c = ['-fno-such-flag']");
    let warning = "warning: a builds with -fno-asm, and so the file does not build";
    assert_holds(&trial.bundle_and_notes("a").1, &[warning, "AC on 1 of 1"], &["passes"]);
    passing(&trial, "b");
    trial.write(JUDGES, "both.flags.c = ['-Dputs=,', '-Dmain=,']");
    assert_holds(&trial.bundle_and_notes("both").1, &["builds with -Dputs=, -Dmain=,"], &["passes"]);
}

#[test]
fn needs_cpp_code_that_a_judge_refuses_is_named_only_where_that_would_read_it() {
    let main = "#include <stdio.h>\nint main() { puts(\"1\"); return 0 * sizeof \"#pragma GCC optimize\"; }";
    let trial = lone_file("refused", "main.c", &format!("# pragma  GCC optimize(\"O3\")\n{main}"));
    let warning = "luogu refuses a source that has `#pragma GCC optimize`";
    assert_holds(&trial.bundle_and_notes("luogu").1, &[warning], &["passes"]);
    trial.write("main.c", &format!("#ifndef ONLINE_JUDGE\n#pragma GCC optimize(3)\n#endif\n{main}"));
    passing(&trial, "luogu");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn needs_cpp_atcoder_allows_less_work_at_compile_time() {
    // Clang has other limits, and lacks that flag.
    if succeed(Command::new("g++").arg("--version")).contains("clang") {
        return;
    }
    let main = "#include <cstdio>
        struct Table { int at[200000] {}; constexpr Table() { for (int i = 0; i < 200000; i++) at[i] = i % 7 + 1; } };
        constexpr Table table; int main() { printf(\"%d\", table.at[0]); }";
    let notes = lone_file("constexpr", "main.cpp", main).bundle_and_notes("atcoder").1;
    assert_holds(&notes, &["builds with -fconstexpr-ops-limit=2097152, and"], &["passes"]);
}

#[test]
fn a_judges_variables_reach_the_check() {
    let trial = shell_script("variables", "echo $ONE");
    passing(trial.write(JUDGES, "a.variables.ONE = '1'\nb = {}"), "a");
    assert_holds(&trial.bundle_and_notes("b").1, &["fails 1 of 1"], &[]);
}

#[test]
fn a_check_that_cannot_be_made_is_status_2_and_keeps_the_failures_so_far() {
    let trial = shell_script("unchecked", "echo 1");
    trial.write("checker.sh", "[ -s \"$3\" ] && exit 1; exit 9").write_case("sample/2", "");
    assert_holds(&trial.refusal("default"), &["the checker crashed", "--no-check"], &[]);
    let notes = String::from_utf8(trial.command("default").output().unwrap().stderr).unwrap();
    assert_holds(&notes, &["fails 1 of 2 cases, first with WA on trial-unchecked/sample/1"], &[]);
    assert_eq!(succeed(trial.command("default").arg("--no-check")), "echo 1");
    assert_holds(&trial.write("main.sh", "\n").refusal("default"), &["main.sh is empty"], &[]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_rust_file_is_printed_as_it_is_only_if_it_suits_its_judge() {
    let plain = "// Mine.\r\nfn main() { let  one = 1; print!(\"{}\", one); }\r\nfn unused() {}";
    let trial = lone_file("plain-rust", "main.rs", plain);
    trial.write(JUDGES, "new.edition = '2024'\nsmall.size-limit = 200\nown.cfg = ['own']");
    assert_eq!(passing(&trial, "new"), plain);
    assert_holds(&passing(trial.write("main.rs", &plain.replace("one", "gen")), "new"), &["r#gen"], &[]);
    assert!(passing(trial.write("main.rs", &format!("{plain}{:300}", "")), "small").len() <= 200);
    trial.write("main.rs", "fn main() { print!(\"{}\", 1 + cfg!(own) as u8) }");
    assert_holds(&trial.refusal("own"), &["only when it stands alone"], &[]);

    let far = trial.write("far.rs", "pub const ONE: u8 = 1;").folder.join("far.rs");
    trial.write("main.rs", &format!("#[path = {far:?}] mod far; fn main() {{ print!(\"{{}}\", far::ONE) }}"));
    assert_holds(&passing(&trial, "default"), &["const ONE"], &["far.rs"]);
}

#[test]
fn another_program_of_a_crate_is_bundled_if_it_is_named() {
    let trial = Trial::new("other-program", "2024", "", "fn main() { print!(\"2\") }");
    trial.write("submissions", "default src/main.rs").write("src/lib.rs", "pub const ONE: u8 = 1;");
    trial
        .write("src/bin/alt.rs", "fn main() { print!(\"{}\", trial_other_program::ONE) }")
        .write_case("1", "1");
    let bundle = |file| succeed(trial.bundler().arg(file).current_dir(&trial.folder));
    assert_holds(&bundle("src/bin/alt.rs"), &["const ONE"], &["\"2\""]);
    assert_holds(&bundle("src/lib.rs"), &["\"2\""], &["const ONE"]);
}
