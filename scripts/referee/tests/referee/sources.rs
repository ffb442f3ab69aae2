//! Source files in place of commands. test.sh skips a module `needs_NAME` if that compiler is missing.

use super::building::backdate;
use super::running::HOG;
use super::{Desk, Ran};
use std::fs;

pub fn judge(desk: &Desk, options: &str, source: &str) -> Ran {
    desk.run(&format!("--cases cases --time-limit 20 {options} --"), &[source])
}

/// Runs a script's command, with the desk as its workspace.
pub fn in_workspace(desk: &Desk, line: &str) -> Ran {
    desk.finished(desk.as_script(desk, line).output().unwrap())
}

/// A workspace whose one language is the shell. Each build is logged.
pub fn with_a_language_of_its_own() -> Desk {
    let desk = Desk::new();
    let table = "[shell]\nextensions = ['sh', 'dash']\nbuild = './log {source}'\nrun = 'sh {source}'";
    desk.write("scripts/languages.toml", table).script("log", "echo built >>\"$DESK/builds\"; sh -n \"$1\"");
    desk
}

#[test]
fn a_language_is_added_by_data_alone_and_an_unchanged_source_is_built_once() {
    let desk = with_a_language_of_its_own();
    let check = || in_workspace(&desk, "check --cases cases -- \"it's {build} $(a) -b.sh\" 1");
    desk.write("it's {build} $(a) -b.sh", "echo $1");
    check().is(0, "AC *");
    check().is(0, "AC *");
    assert_eq!(desk.read("builds"), "built\n");
    backdate(&desk, "it's {build} $(a) -b.sh", "echo 2");
    check().is(1, "WA *");
    desk.write("it's {build} $(a) -b.sh", "if");
    check().is(2, "*check.sh: it's {build} $(a) -b.sh does not build");
}

#[test]
fn a_source_that_runs_as_it_is_is_not_built() {
    let desk = with_a_language_of_its_own();
    in_workspace(desk.script("a.sh", "cat"), "check --cases cases -- a.sh").is(0, "AC *");
    assert!(!desk.path("builds").exists());
}

#[test]
fn a_folder_is_a_source_only_if_it_has_a_slash() {
    let desk = with_a_language_of_its_own();
    desk.write("cat/a.sh", "echo 3").write("cat/main.sh", "echo 2");
    desk.write("scripts/languages.toml", "shell = { extensions = ['sh'], run = 'sh {source}' }");
    in_workspace(&desk, "check --cases cases -- cat").is(0, "AC *");
    in_workspace(&desk, "check --cases cases -- ./cat").is(1, "WA *found    \"2\"*");
}

#[test]
fn a_folders_main_file_is_never_a_guess() {
    let desk = with_a_language_of_its_own();
    let check = |words: &str| in_workspace(&desk, &format!("check --cases cases -- {words}"));
    desk.write("f/b.sh", "echo 2");
    check("./f").is(1, "WA *");
    desk.write("f/a.sh", "echo 1").write("f/.hidden/main.sh", "");
    check("./f").is(2, "check.sh: ./f has no one main file; it could be a.sh, b.sh");
    check("f/a.sh f/b.sh").is(2, "check.sh: f/a.sh and f/b.sh are two solutions; judge one at a time");
    desk.write("f/c.sh", " main () { echo 3; }; main");
    check("./f").is(1, "WA *found    \"3\"*");
    desk.write("f/MAIN.sh", "echo 4");
    check("./f").is(1, "WA *found    \"4\"*");
    for number in 0..2000 {
        desk.write(&format!("f/data/{number}"), "");
    }
    check("./f")
        .is(2, "check.sh: ./f has over 2000 files or 100 MB, so it is no program; name the source file");
}

#[test]
fn a_source_in_an_unknown_language_names_the_table() {
    let desk = Desk::new();
    for name in ["M.CPP", "./a.cs"] {
        judge(desk.write(name, ""), "", name).is(
            2,
            &format!("referee: {name} is no command, and no source in a language of scripts/languages.toml"),
        );
    }
}

#[test]
fn a_build_is_stale_behind_a_link_under_another_compiler_or_where_a_flag_names_a_folder() {
    let desk = Desk::new();
    let table = |build: &str| {
        format!("x = {{ extensions = ['x'], build = '{build}', run = 'cat {{build}}/answer' }}")
    };
    let check = |source: &str| in_workspace(&desk, &format!("check --cases cases -- {source}"));
    desk.write("scripts/languages.toml", table("./cc {build}")).script("cc", "cp linked/one \"$1/answer\"");
    desk.write("f/a.x", "code").write("outside/one", "1");
    std::os::unix::fs::symlink("../outside", desk.path("f/linked")).unwrap();
    check("./f").is(0, "AC *");
    backdate(&desk, "outside/one", "2");
    check("./f").is(1, "WA *found    \"2\"*");
    desk.script("cc", "echo 3 >\"$1/answer\"");
    check("./f").is(1, "WA *found    \"3\"*");

    desk.write("scripts/languages.toml", table("./cc {build} -Ioutside"))
        .script("cc", "cp \"${2#-I}/one\" \"$1/answer\"");
    check("f/a.x").is(1, "WA *found    \"2\"*");
    backdate(&desk, "outside/one", "1");
    check("f/a.x").is(0, "AC *");
}

/// A desk whose one language is built by the shell code `compiler`, with these `words`. Its programs print `answer`.
fn with_compiler(extension: &str, words: &str, compiler: &str) -> Desk {
    let desk = Desk::new();
    let language =
        format!("extensions = ['{extension}']\nbuild = './cc {words}'\nrun = 'cat {{build}}/answer'");
    desk.write("scripts/languages.toml", format!("[x]\n{language}")).write(&format!("f/a.{extension}"), "1");
    desk.script("cc", &format!("echo >>\"$DESK/builds\"; {compiler}"));
    desk
}

#[test]
fn a_build_is_kept_only_if_all_that_it_has_read_is_known() {
    let listing = |rule: &str| format!("cp \"$2\" \"$1/answer\"; echo \"{rule}\" >\"$3\"");
    let whole = listing("answer: /dev/null");
    for (flag, compiler, builds) in [
        ("", &whole, 1),
        ("-lm", &whole, 1),
        ("-lown", &whole, 2),
        ("", &format!("{whole}; mkdir -p \"$DESK/f/unrelated\""), 1),
        ("", &listing("answer: ."), 2),
        ("", &listing("answer: /absent"), 2),
        ("", &listing("# env-dep:NAME"), 2),
    ] {
        let desk = with_compiler("x", &format!("{{build}} {{source}} {{includes}} {flag}"), compiler);
        for _ in 0..2 {
            in_workspace(&desk, "check --cases cases -- f/a.x").is(0, "AC *");
        }
        assert_eq!(desk.read("builds").len(), builds, "{flag} {compiler}");
    }
}

#[test]
fn a_compiler_that_names_nothing_sees_no_neighbour_and_builds_each_time_if_it_may_search() {
    let desk = with_compiler("x", "{build} {source}", "cp \"$2\" \"$1/answer\"; [ ! -e \"${2%/*}/b.x\" ]");
    desk.write("f/b.x", "").write("lib.jar", "");
    for class_path in ["f", "lib.jar"] {
        desk.write("builds", "");
        for _ in 0..2 {
            let mut referee = desk.as_script(&desk, "check --cases cases -- f/a.x");
            desk.finished(referee.env("CLASSPATH", class_path).output().unwrap()).is(0, "AC *");
        }
        assert_eq!(desk.read("builds").len(), 2, "{class_path}");
    }
}

#[test]
fn a_compiler_of_c_that_does_not_name_its_headers_builds_each_time() {
    let desk = with_compiler("c", "{build} {source}", "cp \"$DESK/header\" \"$1/answer\"");
    in_workspace(desk.write("header", "1"), "check --cases cases -- f/a.c").is(0, "AC *");
    in_workspace(desk.write("header", "2"), "check --cases cases -- f/a.c").is(1, "WA *");
}

#[test]
fn a_folder_that_is_swapped_during_a_build_is_not_taken_for_built() {
    // It waits until the file system's time has moved on.
    let swap = "cd \"$DESK\"; cp lib/one \"$1/answer\"; : >began; \
        [ ! -d next ] || { until echo >now && [ now -nt began ]; do :; done; mv lib old; mv next lib; }";
    let rule = r#"echo "$DESK/lib/one" | sed 's/ /\\ /g; s/^/answer: /' >"$2""#;
    let desk = with_compiler("x", "{build} {includes}", &format!("{swap}; {rule}"));
    desk.write("lib/one", "1").write("next/one", "2");
    let check = || in_workspace(&desk, "check --cases cases -- f/a.x");
    check().is(0, "AC *");
    for _ in 0..2 {
        check().is(1, "WA *found    \"2\"*");
    }
    assert_eq!(desk.read("builds").len(), 2);
}

#[test]
fn a_virtual_machines_heap_and_stack_follow_the_memory_limit() {
    let desk = Desk::new();
    desk.write("scripts/languages.toml", "x = { extensions = ['x'], run = 'echo {heap} {stack}' }")
        .write("a.x", "code");
    for (limit, sizes) in [(256, "200 256"), (60, "8 60"), (2048, "1992 1024")] {
        let line = format!("check --cases cases --memory-limit {limit} -- a.x");
        in_workspace(desk.write("cases/1.out", sizes), &line).is(0, "AC *");
    }
}

#[test]
fn the_cache_loses_what_has_long_been_unused_and_nothing_else() {
    let desk = with_a_language_of_its_own();
    let check = |source: &str| {
        in_workspace(desk.write(source, "cat"), &format!("check --cases cases -- {source}")).is(0, "AC *").1
    };
    check("old.sh");
    desk.write("target/sources/mine/notes", "").write("target/scratch/.tmpKilled/program", "");
    let age = ["target", "-exec", "touch", "-t", "200001010000", "{}", "+"];
    desk.finished(desk.command("find", &age).output().unwrap()).is(0, "");
    check("new.sh");
    let count = |folder: &str| desk.path(folder).read_dir().unwrap().count();
    assert_eq!((count("target/sources"), count("target/sources/mine"), count("target/scratch")), (2, 1, 0));
}

#[test]
fn a_helper_in_the_home_folder_is_built_too() {
    let desk = with_a_language_of_its_own();
    desk.write("home/my check.sh", "exit 1").write("problems/p/main.sh", "cat");
    desk.write("problems/p/options", r#"--checker "~/'my check.sh'""#);
    let mut referee = desk.as_script(&desk, "check p --cases cases");
    desk.finished(referee.env("HOME", desk.path("home")).output().unwrap()).is(1, "WA *");
}

#[test]
fn every_helper_may_be_a_source() {
    let desk = with_a_language_of_its_own();
    desk.write("problems/p/main.sh", "read n; echo $((n < 50 ? n : 0))")
        .write("problems/p/gen.sh", "echo $2")
        .write("problems/p/valid.sh", "read n; [ $n -gt 0 ]")
        .write("problems/p/slow one.sh", "cat")
        .write("problems/p/same.sh", "cmp \"$2\" \"$3\"")
        .write("problems/p/options", "--generator gen.sh --validator valid.sh --reference 'slow one.sh'")
        .write("talk.sh", "echo 7; read n; [ $n = 7 ]");
    in_workspace(&desk, "stress p --runs 3 --checker problems/p/same.sh").is(1, "*input:\n50\n*differ*");
    in_workspace(&desk, "generate p").is(0, "*");
    assert_eq!(desk.read("testcases/p/generated/20.out"), "100\n");
    in_workspace(&desk, "check p --cases cases --interactor talk.sh").is(0, "AC *");
}

#[test]
fn a_problems_solution_is_the_file_that_is_named_or_else_its_one_main() {
    let desk = with_a_language_of_its_own();
    desk.write("problems/p/main.sh", "echo 1").write("problems/p/other.sh", "echo 2");
    let check = || in_workspace(&desk, "check p --cases cases");
    check().is(0, "AC *");
    desk.write("problems/p/main.dash", "echo 1");
    check().is(
        2,
        "check.sh: p has main.dash and main.sh; to choose one, put --solution FILE in problems/p/options",
    );
    desk.write("problems/p/options", "--solution other.sh");
    check().is(1, "WA *found    \"2\"*");
    desk.write("problems/p/options", "--solution gone.sh");
    check().is(2, "check.sh: --solution: there is no file \"gone.sh\" in problems/p");
}

#[test]
fn a_fault_in_the_table_of_languages_is_named() {
    let desk = Desk::new();
    desk.write("a.x", "code");
    for (rest, complaint) in [
        ("run = 'absent {source}'", "cannot find \"absent\", which runs a.x"),
        ("run = 'cat'\nbuild = 'absent'", "cannot run \"absent\", which builds a.x: *"),
        ("run = 'cat {file}'", "scripts/languages.toml: line 3: there is no {file}; *"),
        ("run = 'cat \"'", "scripts/languages.toml: line 3: a quote is not closed"),
        ("runs = 'cat'", "scripts/languages.toml: line 3: unknown field `runs`*"),
    ] {
        desk.write("scripts/languages.toml", format!("[x]\nextensions = ['x']\n{rest}"));
        in_workspace(&desk, "check --cases cases -- a.x").is(2, &format!("check.sh: {complaint}"));
    }
}

#[test]
fn a_rust_file_is_built_with_checks_only_under_debug() {
    let desk = Desk::new();
    desk.write("1-a.rs", "fn main() { println!(\"{}\", std::hint::black_box(255u8) + 2) }");
    judge(&desk, "", "1-a.rs").is(0, "AC *");
    judge(&desk, "--debug", "1-a.rs").is(1, "RE *overflow*");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_plain_build_gives_the_verdict_only_if_the_sanitized_one_is_over_a_limit() {
    let desk = Desk::new();
    let table = "[x]\nextensions = ['x']\nrun = 'sh {build}/run'
        build = './cc plain {build}'\ndebug = './cc sanitized {build} -fsanitize=address'";
    desk.write("scripts/languages.toml", table).script("cc", "cp \"$DESK/$1\" \"$2/run\"");
    let large = &*format!("{HOG}=1; cat");
    let slow = "sh -c 'ulimit -t 1; while :; do :; done'; cat";
    for (sanitized, plain, verdict, is_noted) in [
        ("cat", "exit 3", "AC", false),
        ("exit 3", "cat", "RE", false),
        (&format!("{large}; exit 3"), "cat", "RE", false),
        (large, "cat", "AC", false),
        (large, large, "MLE", false),
        (slow, "echo 2", "WA", false),
        ("sleep 60", "cat", "AC", true),
    ] {
        desk.write("sanitized", sanitized).write("plain", plain).write("a.x", format!("{sanitized} {plain}"));
        let seconds = if is_noted { 0.1 } else { 0.5 };
        let line = format!("check --cases cases --debug --memory-limit 30 --time-limit {seconds} -- a.x");
        let ran = in_workspace(&desk, &line);
        ran.is((verdict != "AC").into(), &format!("{verdict} *"));
        assert_eq!(ran.0.contains("ran without them"), is_noted, "{sanitized} and {plain}");
    }
}

mod needs_python {
    use super::*;

    #[test]
    fn a_script_finds_its_modules_and_leaves_nothing_beside_them() {
        let desk = Desk::new();
        desk.write("a/main.py", "import own\nprint(own.ONE)")
            .write("a/own.py", "ONE = 1")
            .write("token.py", "raise SystemExit(9)");
        judge(&desk, "", "a/main.py").is(0, "AC *");
        judge(desk.write("a/main.py", "print 1"), "", "a/main.py")
            .is(2, "*SyntaxError*a/main.py does not build");
        assert_eq!(desk.path("a").read_dir().unwrap().count(), 2);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn output_that_is_still_in_the_pipe_at_the_end_is_read() {
        // It widens the pipe, and ends while the worker that reads it is stopped.
        let code = "import fcntl, os, signal; F_SETPIPE_SZ = 1031; fcntl.fcntl(1, F_SETPIPE_SZ, 1 << 20)\n\
            worker = os.getppid(); os.kill(worker, signal.SIGSTOP); os.write(1, b' ' * 900000 + b'1')\n\
            ended, alive = os.pipe()\n\
            if os.fork() == 0: os.close(alive); os.read(ended, 1); os.kill(worker, signal.SIGCONT)";
        judge(Desk::new().write("main.py", code), "--ignore-space", "main.py").is(0, "AC *");
    }
}

mod needs_java {
    use super::*;

    #[test]
    #[ignore = "slow; .ci/run runs it"]
    fn an_assertion_counts_only_under_debug() {
        let desk = Desk::new();
        desk.write(
            "A.java",
            "class A { public static void main(String[] a) { assert false; System.out.print(1); } }",
        );
        judge(&desk, "", "A.java").is(0, "AC *");
        judge(&desk, "--debug", "A.java").is(1, "RE *AssertionError*");
    }

    #[test]
    #[ignore = "slow; .ci/run runs it"]
    fn the_heap_and_the_stack_fit_the_limit_whatever_the_file_is_called() {
        let desk = Desk::new();
        let code = "public class Main {
            static int[] kept;
            static int depth(int n) { return n == 0 ? 1 : depth(n - 1); }
            public static void main(String[] arguments) {
                for (int i = 0; i < 100; i++) kept = new int[2_000_000];
                System.out.println(Boolean.getBoolean(\"ONLINE_JUDGE\") ? depth(100_000) : 0);
            }
        }";
        judge(desk.write("a-1.java", code), "--memory-limit 128", "a-1.java").is(0, "AC *");
        judge(
            desk.write("a-1.java", code.replace("100_000", "9_000_000")),
            "--memory-limit 1024",
            "a-1.java",
        )
        .is(0, "AC *");
    }

    #[test]
    #[ignore = "slow; .ci/run runs it"]
    fn a_file_is_built_alone_and_a_folder_from_its_sources() {
        let desk = Desk::new();
        desk.write(
            "Main.java",
            "class Main { public static void main(String[] a) { System.out.print(Helper.one()); } }",
        );
        let helper = |value: u8| format!("class Helper {{ static int one() {{ return {value}; }} }}");
        desk.write("Helper.java", helper(2));
        desk.finished(desk.command("javac", &["Main.java"]).output().unwrap()).is(0, "");
        judge(&desk, "", "Main.java").is(2, "*Helper*Main.java does not build");
        std::fs::create_dir(desk.path("f")).unwrap();
        for name in ["Main.java", "Helper.java", "Helper.class"] {
            fs::copy(desk.path(name), desk.path("f").join(name)).unwrap();
        }
        judge(&desk, "", "./f").is(1, "WA *");
        backdate(&desk, "f/Helper.java", &helper(1));
        judge(&desk, "", "./f").is(0, "AC *");
    }
}
