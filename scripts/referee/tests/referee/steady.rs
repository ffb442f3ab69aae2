//! A verdict depends on neither what an earlier run left nor the user's environment.

use super::building::backdate;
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
fn a_script_that_is_saved_during_a_run_is_judged_as_it_was() {
    let desk = two_cases(with_a_language_of_its_own());
    let script = "echo 1; echo 'echo 2' >\"$DESK/next\"; mv \"$DESK/next\" \"$DESK/a.sh\"";
    in_workspace(desk.write("a.sh", script), "check --cases cases -- a.sh").is(1, "AC  1 *WA  2 *");
    in_workspace(desk.write("a.sh", script), "check --cases cases -- sh a.sh")
        .is(2, "check.sh: \"a.sh\" changed while the command ran");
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
    fn a_module_is_judged_as_it_was_when_the_run_began() {
        let desk = two_cases(Desk::new());
        let saves = "import os, lib.own\nprint(lib.own.N)\nopen(os.environ['DESK'] + '/a/lib/own.py', 'w').write('N = 2')";
        desk.write("a/main.py", saves).write("a/lib/own.py", "N = 1");
        judge(&desk, "", "a/main.py").is(1, "AC  1 *WA  2 *");
    }

    #[test]
    fn what_python_has_compiled_of_an_older_module_is_not_used() {
        for folder in ["a", "library"] {
            let desk = Desk::new();
            let module = format!("{folder}/own.py");
            backdate(desk.write("a/main.py", "import own\nprint(own.N)"), &module, "N = 1");
            desk.finished(desk.command("python3", &["-m", "py_compile", &module]).output().unwrap())
                .is(0, "");
            backdate(&desk, &module, "N = 2");
            let mut referee = desk.command(REFEREE, &["--cases", "cases", "--", "a/main.py"]);
            desk.finished(referee.env("PYTHONPATH", "library").output().unwrap()).is(1, "WA *");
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
