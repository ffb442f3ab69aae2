//! No file of the user's is lost, and no case is skipped in silence.

use super::Desk;
use super::packages::{CURRENT, judge, package};
use super::sources::{in_workspace, with_a_language_of_its_own};
use std::os::unix::fs::symlink;

#[test]
fn a_helper_that_writes_to_its_arguments_harms_no_case() {
    let desk = Desk::new();
    desk.script("vandal", r#"for file; do echo 7 >"$file"; done 2>/dev/null; cat >/dev/null; exit $STATUS"#);
    for role in ["checker", "interactor"] {
        for (protocol, status) in [("testlib", 0), ("kattis", 42)] {
            desk.judge(&format!("--{role} 'STATUS={status} ./vandal' --protocol {protocol}"), "echo 1")
                .is(0, "AC *");
            assert_eq!([desk.read("cases/1.in"), desk.read("cases/1.out")], ["1\n"; 2]);
        }
    }
}

#[test]
fn a_checker_gets_the_expected_text_without_its_byte_order_mark() {
    for expected in [&b"\xef\xbb\xbf1\n"[..], b"\xff\xfe1\0\n\0"] {
        let desk = Desk::new();
        desk.script("same", r#"cmp "$2" "$3""#).write("cases/1.out", expected);
        desk.judge("--checker ./same", "cat").is(0, "AC *");
    }
}

#[test]
fn a_case_that_cannot_be_read_is_not_generated_over() {
    let desk = with_a_language_of_its_own();
    desk.write("problems/p/main.sh", "cat").write("problems/p/options", "--generator echo --reference cat");
    desk.write("testcases/p/generated/02.in/notes", "");
    symlink("unmounted/01.in", desk.path("testcases/p/generated/01.in")).unwrap();
    in_workspace(&desk, "generate p").is(0, "p: wrote 18 cases\n*kept p/generated/01, 02, *");
    assert!(desk.path("testcases/p/generated/01.in").is_symlink());
}

#[test]
fn a_name_chooses_both_the_case_and_the_group_that_have_it() {
    let desk = with_a_language_of_its_own();
    desk.write("problems/p/main.sh", "cat")
        .write("testcases/p/edge.in", "1")
        .write("testcases/p/edge.out", "1");
    desk.write("testcases/p/edge/1.in", "1").write("testcases/p/edge/1.out", "2");
    in_workspace(&desk, "check p/edge").is(1, "AC  p/edge *WA  p/edge/1 *1 passed, 1 failed");
}

#[test]
fn a_linked_group_of_a_package_is_judged_by_its_own_rules() {
    let desk = package(CURRENT);
    desk.write("p/data/secret/h/test_group.yaml", "output_validator_args: [case_sensitive]");
    symlink("../g", desk.path("p/data/secret/h/g")).unwrap();
    symlink("..", desk.path("p/data/secret/h/loop")).unwrap();
    judge(&desk, "", "echo yes 100").is(1, "AC  secret/g/1 *WA  secret/h/g/1 *1 passed, 1 failed*");
}

#[test]
fn a_packages_cases_are_in_lexicographic_order_and_have_names_that_its_format_allows() {
    let desk = package(CURRENT);
    for name in ["2", "10", "1-a", "1 copy"] {
        desk.write(&format!("p/data/secret/g/{name}.in"), "")
            .write(&format!("p/data/secret/g/{name}.ans"), "yes 100");
    }
    judge(&desk, "", "echo yes 100")
        .is(0, "AC  secret/g/1 *g/1-a *g/10 *g/2 *4 passed*skipped data/secret/g/1 copy.in: *does not allow its name*");
    judge(desk.write("p/problem.yaml", ""), "", "echo yes 100").is(0, "*5 passed*");
}
