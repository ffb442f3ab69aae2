//! Problems in the Kattis package format.

use super::sources::{in_workspace, with_a_language_of_its_own};
use super::{Desk, Ran};
use std::fs;
use std::os::unix::fs::symlink;

pub const CURRENT: &str = "problem_format_version: 2025-09\n";

/// A package `p`, with one case that wants `Yes 100`.
pub fn package(config: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", config);
    desk.write("p/data/secret/g/1.in", "5\n").write("p/data/secret/g/1.ans", "Yes 100\n");
    desk
}

pub fn judge(desk: &Desk, options: &str, code: &str) -> Ran {
    desk.run(&format!("--package p {options} -- sh -c"), &[code, "sh"])
}

#[test]
fn the_default_validator_takes_its_arguments_from_the_nearest_group() {
    let desk = package("name: P");
    judge(&desk, "", "printf ' yES\\n\\n100'")
        .is(0, "AC  secret/g/1 *the default validator; it leaves the time limit open, so that is derived*memory limit open, so that is 2048 MB*");
    judge(&desk, "", "echo Yes 101").is(1, "WA *");
    desk.write("p/data/testdata.yaml", "output_validator_flags: float_relative_tolerance 0.1");
    judge(&desk, "", "echo yes 101").is(0, "AC *");
    desk.write("p/data/secret/g/testdata.yaml", "output_validator_flags: float_absolute_tolerance 0.1");
    let ran = judge(&desk, "", "echo yes 101");
    desk.finished(desk.command("sh", &["-c", ran.is(1, "WA *").rerun()]).output().unwrap())
        .is(1, "WA  secret/g/1 *");
    desk.write("p/problem.yaml", "validator_flags: case_sensitive space_change_sensitive");
    for (printed, status) in [("Yes 100.05", 0), ("yes 100", 1), ("'Yes  100'", 1)] {
        judge(&desk, "", &format!("echo {printed}")).is(status, "*");
    }
}

#[test]
fn its_limits_hold_unless_the_command_line_has_others() {
    let desk = package(&format!("{CURRENT}type: scoring\nlimits: {{time_limit: 7.5, memory: 1}}"));
    judge(&desk, "", "echo yes 100").is(1, "MLE *a time limit of 7.5 s, a memory limit of 1 MB*not added up");
    judge(&desk, "--memory-limit 99", "echo yes 100")
        .is(0, "AC *its memory limit of 1 MB gives way to 99 MB*");
}

#[test]
fn a_problems_options_do_not_change_how_it_compares() {
    let desk = with_a_language_of_its_own();
    desk.write("problems/a/main.sh", "echo 2").write("problems/a/options", "--checker true");
    desk.write("p/problem.yaml", "").write("p/data/secret/1.in", "").write("p/data/secret/1.ans", "1");
    in_workspace(&desk, "check a --package p").is(1, "WA *");
    in_workspace(&desk, "check a --package p --checker true").is(0, "AC *");
}

#[test]
fn its_own_validator_is_built_elsewhere_and_gets_its_arguments() {
    let desk = package(CURRENT);
    desk.script("p/output_validator/build", "cp check run")
        .script(
            "p/output_validator/check",
            "touch log.txt; read found; [ \"$found\" = \"$4\" ] && exit 42; exit 43",
        )
        .write("p/data/secret/test_group.yaml", "output_validator_args: [two words]\nargs: [two]");
    judge(&desk, "", "echo $1 words").is(0, "AC *its output validator*");
    judge(&desk, "", "echo Yes 100").is(1, "WA *");
    judge(desk.write("p/data/secret/g/1.yaml", "args: [three]"), "", "echo $1 words").is(1, "WA *");
    for left in ["p/output_validator/run", "p/output_validator/log.txt", "p/log.txt", "log.txt"] {
        assert!(!desk.path(left).exists());
    }
}

#[test]
fn a_legacy_validator_counts_only_if_it_is_declared_and_may_be_an_interactor() {
    let desk = package("");
    desk.script(
        "p/output_validators/v/run",
        "cat \"$1\"; read found; [ \"$found\" = 6 ] && exit 42; exit 43",
    );
    judge(&desk, "", "echo yes 100").is(0, "AC *its output_validators are not used*");
    desk.write("p/problem.yaml", "validation: custom interactive");
    judge(&desk, "", "read n; echo $((n + 1))").is(0, "AC *its interactor*");
    judge(&desk, "", "read n; echo $n").is(1, "WA *");
}

#[test]
fn what_cannot_be_honoured_is_named() {
    for (config, complaint) in [
        ("type: multi-pass", "p: a problem of the type \"multi-pass\" is not supported"),
        ("problem_format_version: 2099-01", "p: problem_format_version \"2099-01\" is not supported"),
        ("validation: custom", "p lacks its output validator"),
        ("limits: {memory: lots}", "p/problem.yaml: limits: memory: expected a number above 0"),
        ("limits: {time_limit: -1}", "p/problem.yaml: limits: time_limit: expected a number above 0"),
        ("limits: {time_limit: inf}", "p/problem.yaml: limits: time_limit: expected a number above 0"),
        ("name: [", "p/problem.yaml: *line*"),
        ("validator_flags: fuzzy", "*fuzzy*"),
    ] {
        judge(&package(config), "", "true").is(2, &format!("*referee: {complaint}"));
    }
    Desk::new()
        .run("--package cases -- cat", &[])
        .is(2, "referee: cases is no Kattis package, as it has no problem.yaml");
}

#[test]
fn a_failure_on_a_packages_cases_says_how_its_contest_judged() {
    let desk = package("");
    desk.run("--cases p/data/secret -- echo yes 100", &[]).is(1, "WA *use --package p");
    desk.run("--cases p/data/secret -- echo Yes 100", &[]).is(0, "AC *").lacks("--package");
    desk.write("q/problem.xml", "<checker type=\"testlib\"><source path=\"files/check.cpp\"/></checker>");
    desk.write("q/tests/01", "1").write("q/tests/01.a", "2");
    desk.run("--cases q/tests -- cat", &[]).is(1, "WA *add --checker q/files/check.cpp");
}

#[test]
fn cases_names_a_part_of_a_package_or_all_of_it() {
    let desk = package("");
    for name in ["sample/1", "invalid_input/1"] {
        desk.write(&format!("p/data/{name}.in"), "").write(&format!("p/data/{name}.ans"), "yes 100");
    }
    judge(&desk, "--cases p/data/sample", "echo yes 100").is(0, "*\n1 passed*");
    judge(&desk, "--cases p/data", "echo yes 100").is(0, "*\n2 passed*");
}

#[test]
fn no_case_is_left_out_in_silence() {
    let with_sample = || {
        let desk = package("");
        desk.write("p/data/sample/1.in", "").write("p/data/sample/1.ans", "ok");
        desk
    };
    let desk = with_sample();
    fs::rename(desk.path("p/data/secret"), desk.path("p/data/Secret")).unwrap();
    desk.write("p/data/invalid_input/1.in", "").write("p/data/sample/2.interaction", "");
    judge(&desk, "", "echo ok").is(1, "AC  sample/1 *WA  Secret/g/1 *1 passed, 1 failed*").lacks("no secret");
    fs::rename(desk.path("p/data/Secret"), desk.path("p/data/hidden")).unwrap();
    judge(&desk, "", "echo ok").is(2, "referee: p/data/hidden is outside the folders sample and secret*");
    fs::remove_dir_all(desk.path("p/data/hidden")).unwrap();
    judge(&desk, "", "echo ok").is(0, "*it has no secret cases*");
    symlink("nowhere", desk.path("p/data/secret")).unwrap();
    judge(&desk, "", "echo ok").is(2, "referee: p/data/secret is a link that leads nowhere");

    for (files, complaint) in [
        (&["secret/2.in.gz", "secret/2.ans"][..], "unpack p/data/secret/2.in.gz first"),
        (&["secret/2.ans"], "p/data/secret/2.ans has no input (NAME.in)"),
        (&["more.zip"], "unpack p/data/more.zip first"),
    ] {
        let desk = with_sample();
        for file in files {
            desk.write(&format!("p/data/{file}"), "");
        }
        judge(&desk, "", "echo ok").is(2, &format!("referee: {complaint}"));
    }
    let desk = with_sample();
    desk.write("p/data/testdata.yaml", "grader_flags: ignore_sample").write("p/data/secret.tar.gz", "");
    judge(&desk, "", "echo yes 100").is(0, "AC  secret/g/1 *1 passed, 0 failed*ignore_sample*");
}

#[test]
fn the_forms_that_contests_publish_are_read() {
    let desk = package("Validation: Custom\n");
    desk.write("p/output_validators/v/build", "cp check run")
        .script("p/output_validators/v/check", "[ $4 = x ] && exit 42; exit 43");
    judge(desk.write("p/data/testdata.yaml", "output_validator_flags: {name: v, flags: x}"), "", "true")
        .is(0, "AC *");
    judge(desk.write("p/data/testdata.yaml", "output_validator_flags: {v: [y]}"), "", "true").is(1, "WA *");
    judge(desk.write("p/data/testdata.yaml", "output_validator_flags: {name: v}"), "", "true").is(1, "WA *");
    // Only a script with no `#!` line is for `sh`.
    let by_awk = "#!/usr/bin/awk -f\nBEGIN { exit 42 }\n";
    judge(desk.write("p/output_validators/v/check", by_awk), "", "true").is(0, "AC *");
    judge(&package("problem_format_version: draft"), "", "echo yes 100").is(0, "AC *");

    let desk = package("");
    fs::remove_file(desk.path("p/problem.yaml")).unwrap();
    judge(desk.write("p/domjudge-problem.ini", "timelimit = '7'"), "", "echo yes 100")
        .is(0, "AC *a time limit of 7 s*");
    judge(desk.write("p/domjudge-problem.ini", "timelimit = -7"), "", "true")
        .is(2, "referee: p: expected a time limit, found \"-7\"");
    judge(desk.write("p/domjudge-problem.ini", "special_compare=x"), "", "true")
        .is(2, "*lacks its output validator");
}

#[test]
fn a_validators_language_is_that_of_most_of_its_files() {
    let desk = package("validation: custom");
    desk.write("p/output_validators/v/gen_table.py", "if __name__ == '__main__': exit(43)");
    desk.write("p/output_validators/v/validate.rs", "mod table; fn main() { std::process::exit(42) }");
    judge(desk.write("p/output_validators/v/table.rs", ""), "", "true").is(0, "AC *");
}

#[test]
fn python_runs_as_kattis_runs_it() {
    let desk = package("validation: custom");
    desk.write("p/output_validators/v.py", "#!/usr/bin/env python2\n");
    let with_only = |programs: &[&str]| {
        for program in programs {
            desk.script(
                &format!("bin/{program}"),
                &format!("[ $1 = -m ] || {{ echo I am {program}; exit 43; }}"),
            );
        }
        let mut referee = desk.command(super::REFEREE, &["--package", "p", "--", "/bin/echo"]);
        desk.finished(referee.env("PATH", desk.path("bin")).output().unwrap())
    };
    with_only(&["python3"]).is(2, "*cannot run \"python2\"*");
    with_only(&["python2"]).is(1, "WA *I am python2*");
    desk.write("p/output_validators/v.py", "");
    with_only(&[]).is(1, "WA *I am python3*");
    with_only(&["pypy3"]).is(1, "WA *I am pypy3*");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_output_limit_counts_both_streams_unless_an_answer_is_larger() {
    let desk = package("");
    let flood = "head -c 4200000 /dev/zero | tr '\\0' ' '";
    desk.write("p/data/secret/g/1.ans", "yes 100".to_string() + &" ".repeat((8 << 20) - 7));
    judge(&desk, "--time-limit 20", &format!("echo yes 100; {flood}; echo note >&2")).is(0, "AC *");
    let both = format!("echo yes 100; {flood}; {flood} >&2");
    judge(&desk, "--time-limit 20", &both).is(1, "OLE *8 MB on standard output and error together*");
    desk.write("p/data/secret/2.in", "")
        .write("p/data/secret/2.ans", "yes 100".to_string() + &" ".repeat(8 << 20));
    judge(&desk, "--time-limit 20", &both).is(0, "*2 passed*");
}

#[test]
fn yaml_past_the_limits_is_refused() {
    let nested = |depth| format!("name: P\nx:\n{}1", "- ".repeat(depth));
    judge(&package(&nested(63)), "", "echo yes 100").is(0, "AC *");
    for depth in [64, 100_000] {
        judge(&package(&nested(depth)), "", "true")
            .is(2, "referee: p/problem.yaml: it is nested over 64 deep");
    }
    let aliases = |uses: &dyn Fn(usize) -> String| {
        String::from_iter((1..99).map(|line| format!("a{line}: &a{line} [{}]\n", uses(line - 1))))
    };
    let chained = format!("a0: &a0 []\n{}", aliases(&|last| format!("*a{last}")));
    judge(&package(&chained), "", "true").is(2, "*nested over 64 deep");
    let doubled = format!("a0: &a0 []\n{}", aliases(&|last| format!("*a{last}, *a{last}")));
    judge(&package(&doubled), "", "true").is(2, "*it has over 100000 values");
}

#[test]
fn constants_are_filled_into_a_validator_and_its_arguments() {
    for key in ["constants", "Constants"] {
        let desk = package(&format!("{CURRENT}{key}: {{most: 7, word: {{value: a, long: bb}}}}"));
        let check = "[ \"{{most}} {{word}} $4\" = '7 a bb' ] && exit 42; exit 43";
        desk.script("p/output_validator/run", check);
        desk.write("p/data/secret/test_group.yaml", "output_validator_args: ['{{word.long}}']");
        judge(&desk, "", "true").is(0, "AC *");
    }
    // A single file runs as its filled copy.
    let desk = package(&format!("{CURRENT}constants: {{status: 42}}"));
    desk.write("scripts/languages.toml", "shell = { extensions = ['sh'], run = 'sh {source}' }");
    desk.write("p/output_validator/v.sh", "exit {{status}}");
    super::sources::in_workspace(&desk, "check --package p -- true").is(0, "AC *");
    desk.write("p/submissions/accepted/a.sh", "[ {{status}} = 42 ]");
    super::sources::in_workspace(&desk, "check --package p").is(0, "kept *");
}
