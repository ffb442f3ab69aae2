//! A verdict depends on neither what an earlier run left nor the user's environment.

use super::sources::{in_workspace, judge, with_a_language_of_its_own};
use super::{Desk, REFEREE};

/// Two cases. A solution must repeat its input.
fn two_cases(desk: Desk) -> Desk {
    desk.write("cases/2.in", "2\n").write("cases/2.out", "2\n");
    desk
}

#[test]
fn options_count_however_an_editor_has_saved_them() {
    let utf16: Vec<u8> = "\u{feff}--tolerance 1e-3\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [
        ("options.txt", &b"--tolerance 1e-3"[..]),
        ("Options", b"--tolerance 1e-3"),
        ("options", b"# Limits.\r--tolerance 1e-3\r"),
        ("options", &utf16),
    ] {
        let desk = with_a_language_of_its_own();
        desk.write("problems/p/main.sh", "echo 1.0001").write(&format!("problems/p/{name}"), bytes);
        in_workspace(&desk, "check p --cases cases").is(0, "AC *");
    }
    let desk = with_a_language_of_its_own();
    desk.write("problems/p/main.sh", "").write("problems/p/options", "").write("problems/p/options.txt", "");
    in_workspace(&desk, "check p --cases cases").is(2, "*both *options and options.txt are there; keep one");
}

#[test]
fn a_script_that_is_saved_during_a_run_gets_no_verdict() {
    let desk = two_cases(with_a_language_of_its_own());
    let script = "echo 1; echo 'echo 2' >\"$DESK/next\"; mv \"$DESK/next\" \"$DESK/a.sh\"";
    for command in ["a.sh", "sh a.sh"] {
        in_workspace(desk.write("a.sh", script), &format!("check --cases cases -- {command}"))
            .is(2, "check.sh: \"a.sh\" changed during the run");
    }
}

#[test]
fn a_script_finds_what_stands_beside_and_above_it() {
    let desk = with_a_language_of_its_own();
    desk.write("a/b/table.txt", "1").write("lib/show.sh", "cat \"${0%/*}\"/t*.txt; echo \"$0\" >&2");
    desk.write("a/b/main.sh", ". \"${0%/*}/../../lib/show.sh\"");
    let real = std::fs::canonicalize(desk.path("a/b/main.sh")).unwrap();
    in_workspace(&desk, "check --cases cases --show -- a/b/main.sh")
        .is(0, &format!("AC *\n      {}\n*", real.display()));
}

#[test]
fn a_line_end_of_windows_after_the_interpreters_name_is_no_crash() {
    let desk = with_a_language_of_its_own();
    desk.script("a.sh", "").write("a.sh", "#!/bin/sh\r\ncat\n");
    in_workspace(&desk, "check --cases cases -- ./a.sh").is(0, "AC *");
}

#[test]
fn a_first_line_counts_only_if_it_names_a_program_that_is_there() {
    let desk = with_a_language_of_its_own();
    for line in ["#![allow(unused)]", "#!cat", "#!/absent/cat", "#!/usr/bin/env absent", "#!"] {
        desk.script("a.sh", "").write("a.sh", format!("{line}\r\necho 1"));
        in_workspace(&desk, "check --cases cases -- ./a.sh").is(0, "AC *");
    }
    for line in ["#!/bin/cat", "#! /usr/bin/env cat", "#!/usr/bin/env -S cat -u"] {
        desk.write("a.sh", format!("{line}\r\necho 1"));
        in_workspace(&desk, "check --cases cases -- ./a.sh").is(1, "WA *found    \"#!*");
    }
}

#[test]
fn a_source_runs_in_a_judges_locale_and_only_its_own_search_paths_count() {
    let desk = with_a_language_of_its_own();
    let table = desk.read("scripts/languages.toml") + "\nsearch-paths = ['SHELLPATH']";
    desk.write("scripts/languages.toml", table).write("a.sh", "echo $LC_ALL").write("cases/1.out", "C.UTF-8");
    for (variable, builds) in [("GOPATH", 1), ("SHELLPATH", 2)] {
        desk.write("builds", "");
        for _ in 0..2 {
            let mut referee = desk.as_script(&desk, "check --cases cases -- a.sh");
            referee.env(variable, "cases").env("LC_ALL", "de_DE.UTF-8");
            desk.finished(referee.output().unwrap()).is(0, "AC *");
        }
        assert_eq!(desk.read("builds").lines().count(), builds, "{variable}");
    }
}

mod needs_python {
    use super::*;

    #[test]
    fn a_library_above_the_script_imports_its_neighbours() {
        let desk = Desk::new();
        let main = "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/..')\nimport mylib";
        desk.write("cp/abc1/a.py", main).write("cp/mylib.py", "import base").write("cp/base.py", "print(1)");
        judge(&desk, "", "cp/abc1/a.py").is(0, "AC *");
        assert!(!desk.path("cp/__pycache__").exists());
    }

    #[test]
    #[ignore = "slow; .ci/run runs it"]
    fn a_flag_names_a_librarys_folder_and_is_named_when_an_import_fails() {
        let desk = Desk::new();
        desk.write("a/main.py", "import sys\nsys.path.append('lib')\nimport own")
            .write("lib/own.py", "import far");
        desk.write("listed/far.py", "print(1)");
        judge(&desk, "", "a/main.py").is(1, "RE *--flags '-I DIR'*");
        for flags in ["-I lib", "-Ilib"] {
            let mut referee =
                desk.command(REFEREE, &["--cases", "cases", "--flags", flags, "--", "a/main.py"]);
            desk.finished(referee.env("PYTHONPATH", "listed").output().unwrap()).is(0, "AC *");
        }
        judge(&desk, "--flags -O2", "a/main.py").is(2, "*Python takes only -I DIR");
    }

    #[test]
    fn a_shim_is_asked_once_and_stays_only_if_it_does_more_than_choose() {
        let desk = two_cases(Desk::new());
        let ask = ["-c", "import sys; print(sys.executable)"];
        let python = desk.finished(desk.command("python3", &ask).output().unwrap()).0;
        desk.finished(desk.command(python.trim(), &["-m", "venv", "--without-pip", "env"]).output().unwrap())
            .is(0, "");
        desk.write("a.py", "import sys\nassert sys.prefix.endswith('/env')\nprint(input())");
        for (option, stays) in [("", false), ("-X dev", true)] {
            let shim = format!("echo >>\"$DESK/starts\"; exec \"$DESK/env/bin/python\" {option} \"$@\"");
            desk.script("bin/python3", &shim).write("starts", "");
            let mut referee = desk.command(REFEREE, &["--cases", "cases", "--", "a.py"]);
            desk.finished(referee.env("PATH", desk.search_path()).output().unwrap()).is(0, "*2 passed*");
            assert_eq!(desk.read("starts").lines().count() > 1, stays);
        }
    }
}

mod needs_cpp {
    use super::*;

    const PRINTS_N: &str = "\n#include <stdio.h>\nint main() { printf(\"%d\", N); }";

    #[test]
    fn a_folder_of_the_users_is_none_of_the_compilers_whatever_its_name() {
        let desk = Desk::new();
        desk.write("c++/a.h", "#if __has_include(\"b.h\")\n#define N 2\n#else\n#define N 1\n#endif");
        judge(desk.write("c++/a.c", format!("#include \"a.h\"{PRINTS_N}")), "", "c++/a.c").is(0, "AC *");
        judge(desk.write("c++/b.h", ""), "", "c++/a.c").is(1, "WA *");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_file_that_the_assembler_reads_is_never_missed() {
        let desk = Desk::new();
        let table = desk.path("table").display().to_string();
        let embeds = format!(r#"__asm__(".data\nbyte: .incbin \"{table}\"\n.text"); extern char byte;"#);
        desk.write("a.c", format!("{embeds}\n#define N byte - '0'{PRINTS_N}"));
        judge(desk.write("table", "1"), "", "a.c").is(0, "AC *");
        judge(desk.write("table", "2"), "", "a.c").is(1, "WA *");
    }

    /// Has a program read the desk's files in place of the kernel's two, as they are under gVisor.
    #[cfg(target_os = "linux")]
    const NO_WAITS: &str = r#"#define _GNU_SOURCE
        #include <fcntl.h>
        #include <stdlib.h>
        #include <string.h>
        int open64(const char *path, int flags, ...) {
            if (strstr(path, "/schedstat") || strstr(path, "/loadavg")) path = getenv("ZEROS");
            return openat(AT_FDCWD, path, flags, 0666);
        }"#;

    #[test]
    #[cfg(target_os = "linux")]
    #[ignore = "slow; .ci/run runs it"]
    fn a_kernel_that_reports_no_waits_gives_no_false_tle() {
        let desk = Desk::new();
        desk.write("zeros", "0 0 0 0/0 0\n").write("no-waits.c", NO_WAITS);
        let build = ["-shared", "-fPIC", "-o", "no-waits.so", "no-waits.c"];
        desk.finished(desk.command("gcc", &build).output().unwrap()).is(0, "");
        for number in 1..=8 {
            desk.write(&format!("cases/{number}.in"), "").write(&format!("cases/{number}.out"), "");
        }
        let check = |options: &str| {
            let line = format!("taskset -c 0 \"$0\" --cases cases --time-limit 0.3 --jobs 8 {options}");
            let mut referee = desk.command("sh", &["-c", &line, REFEREE]);
            referee.env("LD_PRELOAD", "./no-waits.so").env("ZEROS", desk.path("zeros"));
            desk.finished(referee.output().unwrap())
        };
        desk.write("a.c", "#include <time.h>\nint main() { while (clock() < CLOCKS_PER_SEC / 5); }");
        check("-- a.c").is(0, "*8 passed, 0 failed*");
        // No estimate can excuse these, which wait for each other.
        check("-- flock lock sleep 0.3").is(0, "*8 passed, 0 failed*");
    }

    #[test]
    fn a_precompiled_header_of_the_users_is_not_used() {
        let desk = Desk::new();
        desk.write("x.h", "#define N 1").write("a.cpp", format!("#include \"x.h\"{PRINTS_N}"));
        let precompile = ["-O2", "-std=gnu++2b", "-DONLINE_JUDGE", "-xc++-header", "x.h", "-o", "x.h.gch"];
        desk.finished(desk.command("g++", &precompile).output().unwrap()).is(0, "");
        judge(desk.write("x.h", "#define N 2"), "", "a.cpp").is(1, "WA *");
    }

    #[test]
    #[ignore = "slow; .ci/run runs it"]
    fn debug_blames_no_right_solution_and_drops_only_the_check_that_is_too_slow() {
        let desk = Desk::new();
        let code = r#"#include <bits/stdc++.h>
            using namespace std;
            #if __has_include(<ext/pb_ds/assoc_container.hpp>)
            #include <ext/pb_ds/assoc_container.hpp>
            #include <ext/pb_ds/tree_policy.hpp>
            using namespace __gnu_pbds;
            template <class T, class Order> using Tree = tree<T, null_type, Order, rb_tree_tag, tree_order_statistics_node_update>;
            #else
            template <class T, class Order> using Tree = multiset<T>;
            #endif
            int main() {
                int n; cin >> n;
                int none[n - 1];
                Tree<int, less_equal<int>> equal;
                Tree<array<int, 2>, less<array<int, 2>>> pairs;
                for (int i = 0; i < 9; i++) equal.insert(i / 3), pairs.insert({i, i});
                vector<int> a(n == 1 ? 1 : 100000);
                for (size_t i = 0; i < a.size(); i++) n += *lower_bound(a.begin(), a.end(), 0);
                a.reserve(a.size() + 1);
                if (n == 2) a[a.size()] = 1;
                cout << n;
            }"#;
        desk.write("a.cpp", code).write("cases/3.in", "3").write("cases/3.out", "3");
        two_cases(desk)
            .run("--cases cases --debug --time-limit 0.3 -- a.cpp", &[])
            .is(1, "AC  1 *RE  2 *a.cpp:20*AC  3 *");
    }
}
