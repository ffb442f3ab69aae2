//! C and C++. test.sh skips these if there is no `g++`, and CI runs them on Clang with libc++ too.

use super::building::backdate;
use super::sources::{in_workspace, judge};
use super::{Desk, REFEREE, Ran};

const PRINTS_ONE: &str = "\nextern \"C\" int printf(const char *, ...);\nint main() { printf(\"%d\", ONE); }";

fn with_cpath(desk: &Desk, cpath: &str, source: &str) -> Ran {
    let mut referee = desk.command(REFEREE, &["--cases", "cases", "--", source]);
    desk.finished(referee.env("CPATH", cpath).output().unwrap())
}

#[test]
fn a_changed_header_is_never_missed_and_nothing_is_built_beside_the_source() {
    let desk = Desk::new();
    let code =
        "#include <cstdio>\n#include \"my $lib.h\"\nint main() { printf(\"%d\", ONE * ONLINE_JUDGE); }";
    desk.write("a b/main.cpp", code).write("a b/my $lib.h", "#include \"../deep.h\"");
    judge(desk.write("deep.h", "const int ONE = 1;"), "", "a b/main.cpp").is(0, "AC *");
    backdate(&desk, "deep.h", "const int ONE = 2;");
    judge(&desk, "", "a b/main.cpp").is(1, "WA *found    \"2\"*");
    backdate(&desk, "deep.h", "");
    judge(&desk, "", "a b/main.cpp").is(2, "*main.cpp:3:*ONE*referee: a b/main.cpp does not build");
    assert_eq!(desk.path("a b").read_dir().unwrap().count(), 2);
}

#[test]
fn a_header_that_appears_is_never_missed() {
    let desk = Desk::new();
    let optional = "#if __has_include(<deep/er/more.h>)\n#undef ONE\n#define ONE 5\n#endif";
    desk.write("a/main.cpp", format!("#include \"sub/one\"\n{optional}{PRINTS_ONE}"));
    desk.write("last/sub/one", "#define ONE 1")
        .write("first/sub/other.h", "")
        .write("first/deep/er/other.h", "");
    let check = || with_cpath(&desk, "first:last", "a/main.cpp");
    check().is(0, "AC *");
    for (header, value) in [("first/sub/one", 2), ("a/sub/one", 3), ("first/deep/er/more.h", 5)] {
        backdate(&desk, header, &format!("#define ONE {value}"));
        check().is(1, &format!("WA *found    \"{value}\"*"));
    }
    assert_eq!(
        desk.path("cache/referee/sources").read_dir().unwrap().count(),
        2,
        "the source, and our header"
    );
}

#[test]
fn a_header_that_appears_is_not_missed_if_a_macro_names_it() {
    let desk = Desk::new();
    let optional = "#if __has_include(MORE)\n#define ONE 2\n#else\n#define ONE 1\n#endif";
    desk.write("a/main.cpp", format!("#define MORE \"sub/more.h\"\n{optional}{PRINTS_ONE}"));
    judge(desk.write("a/sub/other.h", ""), "", "a/main.cpp").is(0, "AC *");
    backdate(&desk, "a/sub/more.h", "");
    judge(&desk, "", "a/main.cpp").is(1, "WA *found    \"2\"*");
}

#[test]
fn each_file_of_a_folder_has_its_headers_watched() {
    let desk = Desk::new();
    desk.write("f/a.c", "#include <one.h>\nint one(void) { return ONE; }")
        .write("inc/one.h", "#define ONE 1");
    desk.write("f/z.c", "#include <stdio.h>\nint one(void);\nint main(void) { printf(\"%d\", one()); }");
    desk.write("f/brute.py", "print(1)");
    with_cpath(&desk, "inc", "./f").is(0, "AC *");
    backdate(&desk, "inc/one.h", "#define ONE 2");
    with_cpath(&desk, "inc", "./f").is(1, "WA *found    \"2\"*");
}

#[test]
fn flags_come_from_the_table_the_options_and_the_command_line() {
    let desk = Desk::new();
    let table =
        "cpp = { extensions = ['cpp'], build = 'g++ -I base -o {build}/p {sources}', run = '{build}/p' }
        c = { extensions = ['c'], build = 'gcc -o {build}/p {sources}', run = '{build}/p' }
        shell = { extensions = ['sh'], build = 'sh -n {source}', run = 'sh {source}' }";
    desk.write("scripts/languages.toml", table).write("base/base.h", "#define ONE (OWN + MORE)");
    desk.write("my lib/own.h", "#define OWN 1\n#ifndef MORE\n#define MORE 0\n#endif");
    desk.write("problems/p/main.cpp", format!("#include <base.h>\n#include <own.h>{PRINTS_ONE}"));
    let check = |words: &str| in_workspace(&desk, &format!("check p --cases cases {words}"));
    check("")
        .is(2, "*main.cpp does not build, as a header is missing; name its folder with --flags '-I DIR'");
    desk.write("problems/p/options", "--flags \"-I '../../my lib'\" --debug-flags -DMORE=2");
    check("").is(0, "AC *");
    backdate(&desk, "base/base.h", "#define ONE (OWN + MORE * 10)");
    check("--debug").is(1, "WA *found    \"21\"*");
    check("--flags -DMORE=1").is(1, "WA *found    \"11\"*--flags '-DMORE=1'*");
    desk.write("a.sh", "cat");
    check("-- a.sh").is(0, "AC *");
    desk.write("a.c", "#include <own.h>\nint main() {}");
    check("-- a.c").is(2, "*a.c does not build, as a header is missing; *");
    check("--flags -O3 -- cat")
        .is(2, "check.sh: --flags and --debug-flags need a source file that is compiled");
}

#[test]
fn a_warning_is_shown_at_each_check_and_an_unchanged_source_is_built_once() {
    let desk = Desk::new();
    desk.write("a.cpp", format!("#define ONE 1\nint f() {{}}{PRINTS_ONE}"));
    let record = || {
        judge(&desk, "", "a.cpp").is(0, "AC *a.cpp:2:*warning*return*");
        let entries = desk.path("cache/referee/sources").read_dir().unwrap();
        entries
            .filter_map(|entry| entry.unwrap().path().join("record").metadata().ok()?.modified().ok())
            .next()
            .unwrap()
    };
    let first = record();
    desk.write("unrelated.txt", "");
    assert_eq!(record(), first);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_standard_header_is_precompiled_once_and_changes_no_meaning() {
    let desk = Desk::new();
    let with = |before: &str, value: &str| {
        let code = format!("{before}#include <bits/stdc++.h>\nsigned main() {{ std::cout << ({value}); }}");
        desk.write("a.cpp", code);
        with_cpath(&desk, "own", "a.cpp")
    };
    desk.write(
        "template.hpp",
        "#ifndef _TEMPLATE_\n#define _TEMPLATE_\n#include <bits/stdc++.h>\nint two = 2;\n#endif",
    );
    let through_template = "#define PROBLEM \"https://example.org/1\"\n#include \"template.hpp\"\n";
    with(through_template, "PROBLEM[20]").is(0, "AC *precompiling*").lacks("slowly");
    with("", "2").is(1, "WA *").lacks("precompiling");
    with("#ifndef EOF\n#define FIRST 1\n#endif\n", "FIRST").is(0, "AC *").lacks("precompiling");
    let fast = "#pragma GCC optimize(\"Ofast\")\n";
    let asks = "\n#ifdef __FAST_MATH__\n2\n#else\n1\n#endif\n";
    let precompiled = with(fast, asks);
    desk.write("plain.cpp", desk.read("a.cpp").replace("bits/stdc++.h", "iostream"));
    desk.finished(desk.command("g++", &["-O2", "plain.cpp"]).output().unwrap()).is(0, "*");
    desk.run("--cases cases -- ./a.out", &[]).is(precompiled.is(precompiled.1, "*precompiling*").1, "*");
    with("#define NDEBUG\n", "assert(false), 1").is(0, "AC *");
    with("#define int long long\n", "1").is(2, "*does not build");
    desk.write("own/bits/stdc++.h", "#include <iostream>\nconst int vector = 1;");
    with("", "vector").is(0, "AC *");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_precompiled_header_is_used_or_the_reason_is_given_once() {
    let desk = Desk::new();
    let check = |opening: &str, edit: &str| {
        desk.write("a.cpp", format!("{opening}\nint main() {{ std::cout << 1; }} // {edit}"));
        // This has the compiler list each header that it reads.
        judge(&desk, "--flags -H", "a.cpp")
    };
    let standard = "#include <bits/stdc++.h>\n#include <cassert>";
    let reads_vector =
        |ran: &Ran| ["/bits/stl_vector.h", "/v1/vector"].iter().any(|name| ran.0.contains(name));
    assert!(!reads_vector(check(standard, "").is(0, "AC *").lacks("slowly")));
    let late = format!("int n;\n{standard}");
    assert!(reads_vector(
        check(&late, "").is(0, "AC *a.cpp builds slowly, *as `int n;` stands before <bits/stdc++.h>*")
    ));
    check(&late, "edited").is(0, "AC *").lacks("slowly");
    check("#include <iostream>", "").is(0, "AC *as it does not include <bits/stdc++.h>*");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_standard_header_has_what_contestants_use_of_gccs_library() {
    let desk = Desk::new();
    let code = "#include <bits/stdc++.h>\n#include <bits/stdc++.h>\nusing namespace std;
        int table[__lg(100) + 1];
        int main() { cout << size(table) << ' ' << __lg(1) << ' ' << std::__lg(1ULL << 63) << ' ' << __gcd(12, 18) << ' '
            << std::__gcd(-4LL, 6LL) << ' ' << __gcd(9u, 6u) << ' ' << int(__gcd(__int128(0), __int128(5))); }";
    judge(desk.write("a.cpp", code).write("cases/1.out", "7 0 63 6 2 3 5"), "", "a.cpp").is(0, "AC *");
}

#[test]
fn debug_names_the_line_that_goes_out_of_bounds() {
    let desk = Desk::new();
    let code = "#include <stdio.h>\nstruct { int a[1]; } s[2];\nint main(int n, char **_) {\n int *p = s->a; p[n + 1] = 1; putchar('1'); }";
    judge(desk.write("a.c", code), "--debug", "a.c").is(1, "RE *\n    at *a.c:4*");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn debug_misses_no_access_out_of_bounds() {
    let faults = [
        "int *p = new int[n]; p[n] = 1; return p[0] == 7",
        "std::vector<int> v(n); return *v.end() == 7",
        "std::vector<int> v(n); v.reserve(9); return v[n] == 7",
        "int *p = (int *)malloc(4 * n); free(p); return *p == 7",
        "std::array<int, 1> a{}; return a[n] == 7",
        "std::string s(n, 'a'); return s[n + 1] == 7",
        "std::vector<int> v(n); int &r = v[0]; v.resize(999); return r == 7",
        "int a[2][1] = {}; return a[0][n] == 7",
        "return n + 2147483647 == 7",
    ];
    let desk = Desk::new();
    let arms: String =
        faults.iter().enumerate().map(|(case, fault)| format!("if (k == {case}) {{ {fault}; }}\n")).collect();
    desk.write(
        "a.cpp",
        format!("#include <bits/stdc++.h>\nint main(int n, char **) {{ int k; std::cin >> k;\n{arms}}}"),
    );
    for (case, _) in faults.iter().enumerate() {
        desk.write("cases/1.in", case.to_string()).write("cases/1.out", "");
        judge(&desk, "--debug", "a.cpp").is(1, &format!("RE *\n    at *a.cpp:{}*", case + 3));
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn under_debug_only_the_solutions_own_memory_counts() {
    let desk = Desk::new();
    let code = "#include <cstdio>
        struct Node { Node *next; long value; };
        int depth(int n) { volatile int frame[4] = {n}; return n ? depth(n - 1) + (frame[0] < 0) : 1; }
        int main() {
            Node *list = nullptr;
            for (int i = 0; i < NODES; i++) list = new Node{list, i};
            long sum = 0;
            for (; list; list = list->next) sum += list->value;
            printf(\"%d\", depth(1000000) * (sum > 0));
        }";
    judge(desk.write("a.cpp", code), "--debug --flags -DNODES=6000000", "a.cpp")
        .is(0, "AC *")
        .lacks("without");
    judge(&desk, "--debug --flags -DNODES=12000000", "a.cpp").is(1, "MLE *256 MB*");
}

#[test]
#[cfg(target_os = "linux")]
fn the_launchers_memory_is_not_the_solutions() {
    let desk = Desk::new();
    desk.write("a.c", "int main(void) {}").write("cases/1.out", "");
    judge(&desk, "--memory-limit 4", "a.c").is(0, "AC *");
}
