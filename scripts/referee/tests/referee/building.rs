//! What Cargo builds for a check, in small workspaces of real crates.

use super::sources::in_workspace;
use super::{Desk, Ran};
use std::fs::{self, File};
use std::time::SystemTime;

/// Has the project's own profiles.
pub fn workspace() -> Desk {
    workspace_in("")
}

/// The same, in a `folder` of the desk.
fn workspace_in(folder: &str) -> Desk {
    let desk = Desk::new();
    add_workspace(&desk, folder);
    desk
}

fn add_workspace(desk: &Desk, folder: &str) {
    let ours = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../Cargo.toml")).unwrap();
    let is_general = |table: &&str| table.starts_with("[profile.") && !table.contains(".package]");
    let tables = ours.split("\n\n").map(|table| &table[table.find('[').unwrap()..]).filter(is_general);
    let profiles = tables.collect::<Vec<_>>().join("\n");
    let members = ours.lines().find(|line| line.starts_with("members")).unwrap();
    desk.write(&format!("{folder}Cargo.toml"), format!("[workspace]\n{members}\nresolver = '2'\n{profiles}"));
}

fn add_crate(desk: &Desk, name: &str, more: &str) {
    let manifest = format!("[package]\nname = '{name}'\nedition = '2024'\n{more}");
    desk.write(&format!("problems/{name}/Cargo.toml"), manifest);
}

/// A problem that must print 1.
pub fn add_problem(desk: &Desk, name: &str, dependencies: &str, printed: &str) {
    add_crate(desk, name, &format!("[dependencies]\n{dependencies}"));
    desk.write(&format!("problems/{name}/src/main.rs"), main_that_prints(printed));
    desk.write(&format!("testcases/{name}/1.in"), "").write(&format!("testcases/{name}/1.out"), "1");
}

fn main_that_prints(value: &str) -> String {
    format!("fn main() {{ println!(\"{{}}\", {value}); }}")
}

/// Writes a file that is older than any build.
pub fn backdate(desk: &Desk, name: &str, text: &str) {
    desk.write(name, text);
    File::open(desk.path(name)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
}

fn check_with_target(desk: &Desk, target: &Desk, operands: &str) -> Ran {
    desk.finished(desk.as_script(target, &format!("check --time-limit 20 {operands}")).output().unwrap())
}

fn check(desk: &Desk, operands: &str) -> Ran {
    check_with_target(desk, desk, operands)
}

#[test]
fn what_runs_is_built_from_the_bytes_that_are_there_whatever_their_date() {
    let desk = workspace();
    add_problem(&desk, "a", "own.path = '../own'", "own::ONE");
    add_crate(&desk, "own", "");
    desk.write("problems/own/src/lib.rs", "pub const ONE: u8 = include!(\"the value\");");
    desk.write("problems/own/src/the value", "1");
    check(&desk, "a").is(0, "AC *");
    let built = || fs::metadata(desk.path("target/release/a")).unwrap().modified().unwrap();
    let first = built();
    check(&desk, "a").is(0, "AC *");
    assert_eq!(built(), first, "it was built again for no reason");

    backdate(&desk, "problems/a/src/main.rs", &main_that_prints("own::ONE + 1"));
    check(&desk, "a").is(1, "WA *found    \"2\"*");
    // Cargo sees the one change, and would build it with the old library.
    desk.write("problems/a/src/main.rs", main_that_prints("own::ONE"));
    backdate(&desk, "problems/own/src/the value", "3");
    check(&desk, "a").is(1, "WA *found    \"3\"*");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn two_checkouts_may_share_a_target_folder() {
    let right = workspace();
    let wrong = workspace();
    add_problem(&right, "a", "", "1");
    add_problem(&wrong, "a", "", "2");
    for _ in 0..2 {
        check_with_target(&right, &right, "a").is(0, "AC *");
        check_with_target(&wrong, &right, "a").is(1, "WA *");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn neither_a_neighbours_options_nor_its_features_touch_a_problem() {
    let desk = workspace();
    add_problem(
        &desk,
        "a",
        "own.path = '../own'",
        "std::hint::black_box(255u8) + 2 + u8::from(own::HAS_MORE)",
    );
    add_problem(&desk, "b", "own.path = '../own'", "u8::from(cfg!(debug_assertions))");
    add_problem(&desk, "c", "own = { path = '../own', features = ['more'] }", "u8::from(own::HAS_MORE)");
    add_crate(&desk, "own", "[features]\nmore = []");
    desk.write("problems/own/src/lib.rs", "pub const HAS_MORE: bool = cfg!(feature = \"more\");");
    check(desk.write("problems/b/options", "--debug"), "a b c").is(0, "*3 passed, 0 failed");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_solution_may_catch_its_own_panic() {
    let desk = workspace();
    add_problem(&desk, "a", "", "u8::from(std::panic::catch_unwind(|| panic!()).is_err())");
    check(&desk, "a").is(0, "AC *");
    check(&desk, "a --debug").is(0, "AC *");
}

#[test]
fn a_problem_that_does_not_build_is_named_and_the_others_are_judged() {
    let desk = workspace();
    add_problem(&desk, "a", "", "absent");
    add_problem(&desk, "b", "", "1");
    check(&desk, "").is(2, "AC  b/1 *1 passed, 0 failed\nerror*absent*check.sh: the build failed for a");
    check(&desk, "a").is(2, "error*check.sh: the build failed");

    // With no such program, Cargo refuses to start at all.
    fs::rename(desk.path("problems/a/src/main.rs"), desk.path("problems/a/src/lib.rs")).unwrap();
    check(&desk, "").is(2, "AC  b/1 *1 passed, 0 failed\nerror*check.sh: the build failed for a");
}

#[test]
fn no_broken_neighbour_stops_a_problem() {
    let desk = workspace();
    add_problem(&desk, "good", "", "1");
    add_problem(&desk, "gone", "own.path = '../absent'", "1");
    add_problem(&desk, "typo", "own = {", "1");
    add_problem(&desk, "empty", "", "1");
    fs::remove_file(desk.path("problems/empty/src/main.rs")).unwrap();
    check(&desk, "good").is(0, "AC  good/1 *1 passed, 0 failed");
    check(&desk, "")
        .is(2, "AC  good/1 *1 passed, 0 failed\n*problems/absent*problems/typo/Cargo.toml:*the build failed for empty gone typo")
        .lacks("view-of");
}

#[test]
fn a_copy_is_judged_from_its_own_source() {
    let desk = workspace();
    add_problem(&desk, "a", "", "1");
    desk.write("problems/a/examples/a-checker.rs", "fn main() { eprint!(\"asked\") }");
    let copy = "cp -Rp problems/a problems/b && cp -R testcases/a testcases/b";
    desk.finished(desk.command("sh", &["-c", copy]).output().unwrap()).is(0, "");
    backdate(&desk, "problems/b/src/main.rs", &main_that_prints("2"));
    let note = "check.sh: problems/b/Cargo.toml says name = \"a\"; for plain Cargo's sake, make that \"b\"";
    check(&desk, "a b --show")
        .is(0, &format!("AC  a/1 *stdout:\n      1\n*AC  b/1 *stdout:\n      2\n*asked*{note}"));
}

#[test]
fn a_library_may_stand_outside_the_project_and_messages_name_the_real_files() {
    let desk = workspace_in("contests/ours/");
    let package = |name| format!("[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n");
    desk.write("contests/ours/problems/a/Cargo.toml", package("a") + "algo.path = '../../../algo'")
        .write("contests/ours/problems/a/src/main.rs", "fn main() { let idle = algo::ONE; }")
        .write("contests/algo/Cargo.toml", package("algo") + "base.path = '../../base'")
        .write("contests/algo/src/lib.rs", "pub use base::ONE; fn spare() {}")
        .write("base/Cargo.toml", package("base"))
        .write("base/src/lib.rs", "pub const ONE: u8 = 1;");
    let top = fs::canonicalize(desk.path("")).unwrap().display().to_string();
    let words = [&*format!("{top}/contests/ours"), &format!("{top}/target"), "a", "--cases", "cases"];
    desk.run("--workspace check.sh", &words)
        .is(1, &format!("WA *--> {top}/contests/algo/src/lib.rs:1*--> problems/a/src/main.rs:1*"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_inline_assembly_reads_is_a_source() {
    let desk = workspace();
    add_problem(&desk, "a", "", "");
    let table = desk.path("table").display().to_string();
    let code = format!(
        r#"std::arch::global_asm!(".data\n.globl DIGIT\nDIGIT: .incbin \"{table}\"\n.text");
        unsafe extern "C" {{ safe static DIGIT: u8; }}"#
    );
    desk.write("problems/a/src/main.rs", code + &main_that_prints("DIGIT as char"));
    check(desk.write("table", "1"), "a").is(0, "AC *");
    check(desk.write("table", "2"), "a").is(1, "WA *found    \"2\"*");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_file_that_a_build_script_reads_unannounced_is_a_source() {
    let desk = workspace();
    add_problem(&desk, "a", "", "env!(\"ANSWER\")");
    let answer = "std::fs::read_to_string(\"../../answer.txt\").unwrap()";
    desk.write(
        "problems/a/build.rs",
        main_that_prints(&format!("\"cargo::rustc-env=ANSWER=\".to_string() + &{answer}")),
    );
    backdate(&desk, "answer.txt", "1");
    check(&desk, "a").is(0, "AC *");
    backdate(&desk, "answer.txt", "2");
    check(&desk, "a").is(1, "WA *found    \"2\"*");
}

#[test]
fn an_older_file_that_is_copied_in_during_a_build_is_not_taken_for_built() {
    let desk = workspace();
    add_problem(&desk, "a", "", "1");
    backdate(&desk, "older", &main_that_prints("2"));
    let swap = r#"case "$*" in *main.rs*) [ ! -e "${0%/*}/older" ] || mv "${0%/*}/older" problems/a/src/main.rs; esac"#;
    desk.script("wrapper", &format!("\"$@\" || exit\n{swap}"));
    desk.write(".cargo/config.toml", "build.rustc-wrapper = './wrapper'");
    for _ in 0..2 {
        check(&desk, "a").is(1, "WA *found    \"2\"*");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn what_plain_cargo_has_built_is_not_trusted() {
    let desk = workspace();
    add_problem(&desk, "a", "", "1");
    desk.write("problems/notes/ideas.md", "");
    let build = || desk.finished(desk.command("cargo", &["build", "-qr"]).output().unwrap()).is(0, "").1;
    build();
    check(&desk, "a").is(0, "AC *");

    desk.write("problems/a/src/main.rs", main_that_prints("2 - 1"));
    build();
    backdate(&desk, "problems/a/src/main.rs", &main_that_prints("3"));
    check(&desk, "a").is(1, "WA *found    \"3\"*");
}

#[test]
fn a_crate_that_a_judge_has_and_a_problem_lacks_gets_the_command_that_adds_it() {
    let desk = workspace();
    desk.write("scripts/judges.toml", "site.crates = { ac-library-rs = '0.2.0', text_io = '0.1' }");
    add_problem(&desk, "a", "", "ac_library::f(text_io::f(), other::f())");
    add_problem(&desk, "b", "", "other::f()");
    check(&desk, "").is(2, "*: cargo add -p a *ac-library-rs@0.2.0*").is(2, "*text_io@0.1*").lacks("-p b");
}

#[test]
fn the_workspaces_path_may_have_marks_that_json_escapes() {
    let desk = Desk::named("a \"b\\c");
    add_workspace(&desk, "");
    add_problem(&desk, "p", "", "1");
    desk.finished(desk.as_script(&desk, "check p").output().unwrap()).is(0, "AC *");
}

#[test]
fn an_error_is_placed_rightly_whatever_the_problem_is_called() {
    let desk = workspace();
    add_problem(&desk, "review-of-x", "", "absent");
    in_workspace(&desk, "check review-of-x").is(2, "*--> problems/review-of-x/src/main.rs:*");
    desk.write("problems/review-of-x/Cargo.toml", "[package");
    in_workspace(&desk, "check review-of-x").is(2, "*/problems/review-of-x/Cargo.toml:1*").lacks("target/");
}
