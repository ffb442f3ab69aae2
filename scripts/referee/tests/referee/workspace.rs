//! The referee as the scripts call it, in a workspace of shell scripts.

use super::{Desk, REFEREE, Ran};
use itertools::Itertools;
use std::{env, fs};

/// Logs what it is asked for, and reports the scripts in `built` as Cargo reports its programs.
const CARGO: &str = r#"
for word; do
    name=${word#*=}
    case $word in
        --profile=*) echo "$name" >>asked; continue ;;
        --package=*) package=$name; continue ;;
        --bin=*) kind=bin ;;
        --example=*) kind=example ;;
        *) continue ;;
    esac
    echo "$name" >>asked
    : >"built/$name.d"
    [ ! -f "built/$name" ] || echo '{"reason": "compiler-artifact", "package_id": "", "fresh": true,
        "manifest_path": "'"$(pwd -P)/problems/$package/Cargo.toml"'", "executable": "'"$PWD/built/$name"'",
        "target": {"name": "'$name'", "kind": ["'$kind'"], "src_path": ""}, "features": [], "filenames": [],
        "profile": {"opt_level": "3", "debug_assertions": false, "overflow_checks": false, "test": false}}' |
        paste -s -
done"#;

/// The problem `p` repeats its input and its arguments. `q` is unfinished.
fn workspace() -> Desk {
    let desk = Desk::new();
    desk.script("bin/cargo", CARGO).write("Cargo.toml", "workspace.members = []");
    add_problems(&desk, ["p", "q"]);
    desk.script("built/p", "echo $(cat) $*").script("built/q", "").script("built/p-validator", "");
    desk.script("built/p-generator", "echo $(($2 == 100 ? 100 + $1 : $2))")
        .script("built/p-reference", "cat")
        .write("scripts/check.sh", "");
    for example in ["p-generator.rs", "p-reference/main.rs", "p-validator.rs"] {
        desk.write(&format!("problems/p/examples/{example}"), "");
    }
    for case in ["sample/1", "edge/1", "secret/1", "secret/2"] {
        desk.write(&format!("testcases/p/{case}.in"), "1").write(&format!("testcases/p/{case}.out"), "1");
    }
    desk
}

fn add_problems(desk: &Desk, names: impl IntoIterator<Item = impl std::fmt::Display>) {
    for name in names {
        desk.write(&format!("problems/{name}/Cargo.toml"), "")
            .write(&format!("problems/{name}/src/main.rs"), "");
    }
}

/// Runs the script's `line` in a `folder` of the desk.
fn call(desk: &Desk, folder: &str, script: &str, line: &str) -> Ran {
    let root = fs::canonicalize(desk.path("")).unwrap();
    let mut command = desk.command(REFEREE, &["--workspace", script, root.to_str().unwrap(), "target"]);
    command.env("PATH", format!("{}:{}", desk.path("bin").display(), env::var("PATH").unwrap()));
    desk.finished(command.current_dir(desk.path(folder)).args(shlex::split(line).unwrap()).output().unwrap())
}

fn run(desk: &Desk, line: &str) -> Ran {
    call(desk, "", &format!("scripts/{}.sh", line.split(' ').next().unwrap()), line)
}

#[test]
fn only_what_is_needed_is_built() {
    let desk = workspace();
    let plan = |line| {
        run(desk.write("asked", ""), line).is(0, "*");
        desk.read("asked").lines().join(" ")
    };
    assert_eq!(plan("check"), "release p q");
    assert_eq!(plan("check p/edge --debug"), "checked p");
    assert_eq!(plan("check p -- cat"), "");
    assert_eq!(plan("stress p --runs 2 --generator echo -- cat"), "release p-reference p-validator");
    assert_eq!(plan("generate"), "release p-generator p-reference p-validator");
    run(desk.write("problems/p/examples/p-checker.rs", ""), "check p").is(2, "check.sh: the build failed");
    desk.script("built/p-checker", "");
    assert_eq!(plan("check p -- cat"), "release p-checker");
}

#[test]
fn a_path_chooses_its_problem_group_or_case() {
    let desk = workspace();
    desk.write("testcases/p/secret/notes.md", "");
    for (folder, operand, chosen) in [
        ("", "problems/p/", "*4 passed, 0 failed"),
        ("problems/p/src", ".", "*4 passed, 0 failed"),
        ("problems", "p/src/main.rs", "*4 passed, 0 failed"),
        ("problems/q", "../p", "*4 passed, 0 failed"),
        ("testcases/p", "secret", "AC  p/secret/1 *2 passed, 0 failed"),
        ("", "testcases/p/secret/notes.md", "AC  p/secret/1 *2 passed, 0 failed"),
        ("", "testcases/p/secret/2.in", "AC  p/secret/2 *1 passed, 0 failed"),
        ("testcases", "p/secret/2.out", "AC  p/secret/2 *1 passed, 0 failed"),
    ] {
        call(&desk, folder, "check.sh", &format!("check {operand}")).is(0, &format!("{chosen}*"));
    }
    call(&desk, "problems/p", "stress.sh", "stress . --runs 2").is(0, "*2 passed, 0 failed");
    run(&desk, "generate testcases/p/edge").is(0, "p: wrote 20 cases*");
    run(&desk, "check cases/1.in").is(2, "check.sh: cases/1.in is no source *");
}

#[test]
fn a_prefix_chooses_a_contest_unless_it_names_a_problem() {
    let desk = workspace();
    add_problems(&desk, ["abc1-a", "abc1-b", "abc1-c", "abc12-a", "p-2"]);
    for name in ["abc1-a", "abc1-b", "abc1-c", "abc12-a"] {
        desk.script(&format!("built/{name}"), "");
    }
    for name in ["abc1-a", "abc1-b", "abc12-a", "p-2"] {
        desk.write(&format!("testcases/{name}/1.in"), "").write(&format!("testcases/{name}/1.out"), "");
    }
    run(&desk, "check abc1")
        .is(0, "AC  abc1-a/1 *AC  abc1-b/1 *2 passed, 0 failed\ncheck.sh: no cases in abc1-c*");
    run(&desk, "check p").is(0, "*4 passed, 0 failed");
    run(&desk, "generate abc1").is(0, "generate.sh: abc1-a has no generator*abc1-c has no generator*");
    run(&desk, "check abc").is(2, "check.sh: unknown problem 'abc'; *");
    desk.write("problems/notes/ideas.md", "").write("testcases/notes/1.in", "");
    run(&desk, "check notes").is(2, "check.sh: problems/notes has no crate, and no main.EXT *");
}

#[test]
fn among_many_problems_a_slip_gets_the_nearest_names() {
    let desk = workspace();
    add_problems(
        &desk,
        (400..440).cartesian_product('a'..='e').map(|(round, task)| format!("abc{round}-{task}")),
    );
    run(&desk, "check ACB415_b")
        .is(2, "check.sh: unknown problem 'ACB415_b'; the nearest are abc415-b abc405-b abc410-b");
    run(&desk, "stress")
        .is(2, "stress.sh: expected a PROBLEM, *; choose from the 202 in the folder problems");
}

#[test]
fn a_command_gets_the_cases_that_are_in_no_group() {
    let desk = workspace();
    desk.write("testcases/p/2.in", "2").write("testcases/p/2.out", "1");
    run(&desk, "check p -- cat")
        .is(1, "AC *WA  p/2 *rerun: scripts/check.sh p/2 -- cat\n2 passed, 1 failed*");
}

#[test]
fn operands_select_problems_groups_and_cases() {
    let desk = workspace();
    run(&desk, "check p/secret/2 p/edge/").is(0, "AC  p/secret/2 *\nAC  p/edge/1 *\n2 passed, 0 failed");
    run(&desk, "check").is(
        0,
        "*4 passed, 0 failed\ncheck.sh: no cases in q; save a sample as testcases/q/sample/1.in and 1.out",
    );
    let standard = "AC  p/sample/1 *\nAC  p/edge/1 *\n2 passed, 0 failed";
    run(&desk, "check p -- cat").is(
        0,
        &format!("{standard}\ncheck.sh: skipped p/secret: a COMMAND gets that group only if you name it"),
    );
    desk.write("problems/p/submissions", "default src/main.rs secret");
    run(&desk, "check p -- cat").is(0, standard);
    run(&desk, "check p/secret -- echo 2").is(1, "WA *rerun: scripts/check.sh p/secret/1 -- echo 2\n*");
    desk.write("testcases/p/atcoder/in_1.txt", "1").write("testcases/p/atcoder/out_1.txt", "1");
    run(&desk, "check p/atcoder/in_1").is(0, "AC  p/atcoder/in_1 *");
}

#[test]
fn the_rerun_line_names_a_check_sh_that_exists() {
    let desk = workspace();
    let root = fs::canonicalize(desk.path("")).unwrap();
    let script =
        |typed| shlex::split(call(&desk, "", typed, "check p/edge -- true").rerun()).unwrap().remove(0);
    assert_eq!(script("bin/link"), format!("{}/scripts/check.sh", root.display()));
    std::os::unix::fs::symlink("scripts/check.sh", desk.path("check.sh")).unwrap();
    assert_eq!(script("stress.sh"), "./check.sh");
}

#[test]
fn a_wrong_selection_is_refused_under_the_scripts_name() {
    let desk = workspace();
    desk.write("testcases/p/empty/notes.txt", "");
    for (line, message) in [
        ("check r/edge", "unknown problem 'r'; choose from p q"),
        ("check p q", "*no cases in q; save a sample as *"),
        ("check p/none", "no cases in p/none"),
        ("check p/empty", "skipped p/empty/notes.txt: *no cases in p/empty; looked for *"),
        ("check p/none --cases cases", "unknown group 'p/none'"),
        ("check --cases cases", "--cases needs one PROBLEM or a COMMAND"),
        ("check p q --cases cases", "--cases needs one PROBLEM or a COMMAND"),
        ("check -- cat", "a COMMAND needs a PROBLEM or --cases"),
        ("stress", "expected a PROBLEM, or --generator and a COMMAND; choose from p q"),
        ("stress -- cat", "expected a PROBLEM, *"),
        ("stress --generator echo", "expected a PROBLEM, *"),
        ("stress p q", "expected only one PROBLEM"),
        ("stress p/absent", "unknown problem 'p/absent'; *"),
        (
            "stress q",
            "q has no generator; write problems/q/gen.EXT in any language, or put --generator CMD in problems/q/options",
        ),
        ("generate q", "q has no generator; *"),
    ] {
        run(&desk, line).is(2, &format!("{}.sh: {message}", line.split(' ').next().unwrap()));
    }
    run(&desk, "check --cases cases -- cat").is(0, "AC *");
    run(&desk, "check q --cases cases").is(1, "WA *rerun: scripts/check.sh q --cases cases/1.in\n*");
    run(&desk, "stress --runs 2 --generator echo --reference cat -- cat").is(0, "*2 passed, 0 failed");
}

#[test]
fn the_submissions_file_says_which_judge_a_group_uses() {
    let desk = workspace();
    desk.write(
        "problems/p/submissions",
        "# x src/judges/x.rs edge\ndefault src/main.rs sample\nalias src/judges/j.rs sample secret\n",
    );
    desk.write("testcases/p/secret/1.out", "1 --judge j").write("cases/1.out", "1 --judge j");
    run(&desk, "check p/sample p/edge p/secret/1").is(0, "*3 passed, 0 failed");
    run(&desk, "check p/secret --cases cases").is(0, "AC *");
    run(&desk, "check p/secret/2 -- built/p").is(0, "AC *");
    desk.write("problems/p/Cargo.toml", "package.name = 'p'");
    run(&desk, "check p/secret/2 -- problems/p/").is(0, "AC *");
}

#[test]
fn the_options_file_applies_in_its_folder_unless_the_command_line_overrides_it() {
    let desk = workspace();
    desk.write(
        "problems/p/options",
        "\u{feff}# Any output will do.\r\n--checker 'sh lenient'\r\n--runs 3 --memory-limit 0.001\r\n",
    );
    desk.write("problems/p/lenient", "[ -f \"$1\" ]");
    run(&desk, "check p/edge").is(1, "MLE *rerun: scripts/check.sh p/edge/1\n*");
    run(&desk, "check p --cases cases --memory-limit 99 -- echo 7").is(0, "AC *");
    run(&desk, "stress p --memory-limit 99").is(0, "*3 passed, 0 failed");
    for (text, message) in [
        ("--fast", "unknown argument '--fast'*"),
        ("'", "a quote is not closed"),
        ("x", "expected an option, found 'x'"),
        ("-- cat", "a command *"),
    ] {
        run(desk.write("problems/p/options", text), "check p")
            .is(2, &format!("check.sh: problems/p/options: {message}"));
    }
    run(desk.write("problems/p/options", b"\xff"), "check p")
        .is(2, "check.sh: problems/p/options: cannot use *");
}

#[test]
fn a_problems_failure_is_saved_under_its_name_and_can_be_kept() {
    let desk = workspace();
    desk.script("built/p-validator", "[ $(cat) -gt 0 ] && { [ -e once ] || ! touch once; }");
    let ran = run(&desk, "stress p --runs 2 -- true");
    ran.is(1, "*input:\n1\n*WA  p *rerun: scripts/check.sh p --cases target/stress/p.in -- true");

    fs::remove_dir_all(desk.path("testcases/p")).unwrap();
    desk.finished(desk.command("sh", &["-c", ran.after("    keep: ")]).output().unwrap()).is(0, "");
    run(&desk, "check p -- true").is(1, "WA  p/edge/stress-*expected \"1\"*0 passed, 1 failed");
}

#[test]
fn generating_replaces_only_what_it_wrote_and_nothing_if_a_helper_fails() {
    let desk = workspace();
    desk.write("testcases/p/generated/mine.in", "5").write("testcases/p/generated/mine.out", "5");
    desk.script("built/p-reference", "read -r n; echo $n; [ $n -lt 100 ]");
    run(&desk, "generate p").is(2, "generate.sh: p: the reference crashed with status 1 on SEED *, SIZE 100");
    run(&desk, "check p/generated").is(0, "AC  p/generated/mine *1 passed, 0 failed");

    desk.script("built/p-reference", "cat");
    run(&desk, "generate").is(0, "p: wrote 20 cases\ngenerate.sh: q has no generator; *");
    run(&desk, "check p/generated").is(0, "AC  p/generated/01 *AC  p/generated/mine *21 passed, 0 failed");
    assert_eq!(desk.read("testcases/p/generated/19.out"), "95\n");

    desk.write("testcases/p/generated/01.out", "edited").script("built/p-generator", "echo ${2}0");
    run(&desk, "generate p").is(0, "p: wrote 19 cases\ngenerate.sh: kept p/generated/01, *");
    let files = ["01.in", "01.out", "20.out", "mine.in"]
        .map(|name| desk.read(&format!("testcases/p/generated/{name}")));
    assert_eq!(files, ["1\n", "edited", "1000\n", "5"]);
    assert_eq!(fs::read_dir(desk.path("testcases/p/generated")).unwrap().count(), 43);
}

#[test]
fn whatever_is_wrong_with_one_problem_the_others_are_judged() {
    for (file, text, cause) in [
        ("problems/q/options", &b"--fast"[..], "problems/q/options: unknown argument*"),
        ("problems/q/submissions", b"\xff", "cannot use *submissions*"),
        ("problems/q/options", b"--checker 'exit 9; :'", "the checker crashed with status 9 on q/1"),
        ("testcases/q/3.in", b"", "*q/3.in has no expected output*"),
    ] {
        let desk = workspace();
        for case in ["1.in", "1.out", "2.in", "2.out"] {
            desk.write(&format!("testcases/q/{case}"), "");
        }
        desk.write(file, text);
        run(&desk, "check p").is(0, "*4 passed, 0 failed");
        for line in ["check q p", "check p q --jobs 2", "check"] {
            run(&desk, line).is(2, &format!("AC  p/*\n4 passed, 0 failed\ncheck.sh: {cause}"));
        }
    }
}

#[test]
fn a_generator_that_fails_holds_up_no_other_problem() {
    let desk = workspace();
    desk.write("problems/q/options", "--generator false --reference cat");
    run(&desk, "generate q p").is(2, "p: wrote 20 cases\ngenerate.sh: q: the generator crashed*");
}

#[test]
fn each_problem_runs_under_its_own_jobs() {
    let desk = workspace();
    // p tells which worker runs it. Each of q's cases waits until the other has begun.
    desk.script("built/p", "echo $PPID >>\"$DESK/workers\"; cat");
    desk.script("built/q", "cd \"$DESK\"; touch $(cat); until [ -e one ] && [ -e two ]; do sleep 0.01; done");
    for case in ["one", "two"] {
        desk.write(&format!("testcases/q/{case}.in"), case).write(&format!("testcases/q/{case}.out"), "");
    }
    run(desk.write("problems/q/options", "--jobs 4"), "check --time-limit 20").is(0, "*6 passed, 0 failed");
    assert!(desk.read("workers").lines().all_equal());
}
