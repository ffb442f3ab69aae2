//! Solutions that are no crate.

use super::{Trial, assert_holds, succeed};
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

/// A problem whose solution is the file `name`, and must print 1.
pub fn lone_file(problem: &str, name: &str, code: &str) -> Trial {
    let trial = Trial::new(problem, "2024", "", "");
    fs::remove_dir_all(&trial.folder).unwrap();
    trial.write(name, code).write_case("sample/1", "1");
    trial
}

#[track_caller]
pub fn passing(trial: &Trial, judge: &str) -> String {
    let (source, notes) = trial.bundle_and_notes(judge);
    assert_holds(&notes, &["the file passes 1 of 1 cases"], &[]);
    source
}

#[test]
fn needs_cpp_a_source_with_no_header_of_its_own_is_printed_as_it_is() {
    let code = "\u{feff}#include <cstdio>\r\n#ifdef LOCAL\n#include \"gone.h\"\n#endif\nint main()  { puts(\"1\"); }";
    assert_eq!(
        passing(lone_file("cpp", "main.cpp", code).write("options", "--flags -DLOCAL"), "atcoder"),
        code
    );
}

#[test]
fn needs_cpp_no_other_pragma_counts_as_once() {
    let main = "#include <stdio.h>\nint main() { int n = -1;\n#include \"step.h\"\n#include \"step.h\"\nprintf(\"%d\", n); }";
    let trial = lone_file("pragmas", "main.c", main);
    let source = passing(trial.write("step.h", "#pragma pack()\nn++;\n"), "atcoder");
    assert_eq!(source.matches("n++;").count(), 2);
}

#[test]
fn needs_cpp_each_header_stands_where_it_was_included() {
    let main = r#"#include <cstdio>
#include "left.h" /* a comment
that goes on */
  #  include \
    <deep/right.h>
// #include "base.h"
const char *text = R"(
#include "left.h"
# 1 "left.h" 1
)";
#define ITEM 1 +
int one =
#include "items.h"
#undef ITEM
#define ITEM 0 *
#include "items.h"
5;
#if 0
#include "unused.h"
#endif
#define NAME "named.h"
#include NAME
#include "last.h""#;
    let trial = lone_file("headers", "main.cpp", main);
    trial.write("options", "--flags '-I lib'").write("items.h", "ITEM").write("unused.h", "int unused;");
    trial.write(
        "left.h",
        "\u{feff}#pragma once\r\n#include <base.h>\r\n#include \"lib/guarded.h\"\r\nint left; // no line end",
    );
    trial.write(
        "lib/deep/right.h",
        "#include \"../base.h\"\n#include \"../../link/guarded.h\"\n#include <cstdio>\n#include \"base.h\"",
    );
    trial.write("lib/base.h", "#pragma once\nint base;\n").write("named.h", "int named;");
    trial.write("lib/guarded.h", "#ifndef G\n#define G\nint guarded;\n#endif\n");
    trial.write("last.h", "int main() { printf(\"%d\", one + left + base + guarded + named); }");
    symlink("lib", trial.folder.join("link")).unwrap();
    let source = passing(&trial, "codeforces");
    let raw = "R\"(\n#include \"left.h\"\n# 1 \"left.h\" 1\n)\"";
    assert_holds(&source, &[raw, "// #include \"base.h\""], &["int unused", "pragma", "\u{feff}"]);
    assert_eq!(["int base", "int guarded", "<cstdio>"].map(|text| source.matches(text).count()), [1, 1, 2]);
}

#[test]
fn needs_cpp_a_judges_library_stays_a_line_wherever_it_is_found() {
    let main = "#include <atcoder/dsu>\n#include <own.h>\n#include <stdio.h>\nint main() { printf(\"%d\", dsu + own); }";
    let trial = lone_file("library", "main.c", main);
    trial
        .write("../../lib/atcoder/dsu", "#include \"atcoder/dsu.h\"")
        .write("../../lib/atcoder/dsu.h", "int dsu = 1;");
    trial.write("../../lib/own.h", "int own;");
    let bundle = |judge| {
        let mut command = trial.command(judge);
        succeed(command.env("CPATH", "../../lib").current_dir(&trial.folder))
    };
    assert_holds(&bundle("atcoder"), &["#include <atcoder/dsu>", "int own"], &["int dsu"]);
    assert_holds(&bundle("codeforces"), &["int dsu", "int own"], &["atcoder"]);
    assert_holds(&trial.refusal("atcoder"), &["--flags"], &[]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn needs_cpp_the_file_is_built_with_the_judges_names_and_limits() {
    let main = "#include <stdio.h>\n#ifdef ONLINE_JUDGE\n#include \"online.h\"\n#else\n#include \"offline.h\"\n#endif\n\
        #if __has_include(\"debug.h\")\n#include \"debug.h\"\n#endif\nint main() { printf(\"%d\", ONE); }";
    let trial = lone_file("defines", "main.c", main);
    trial
        .write("online.h", "#define ONE 1 // on")
        .write("offline.h", "#define ONE 1 // off")
        .write("debug.h", "int debug;");
    assert_holds(&passing(&trial, "codeforces"), &["// on"], &["// off", "int debug"]);
    assert_holds(&passing(&trial, "kattis"), &["// off"], &["// on"]);
    assert_holds(
        &passing(trial.write("offline.h", "#define ONE 1 + debug"), "cses"),
        &["(<stddef.h>)\nint debug"],
        &[],
    );

    trial.write(
        "online.h",
        &format!("// Copyright Us\n// Use it freely.\n#define ONE 1\n/*{}*/", "x".repeat(70_000)),
    );
    assert_holds(&passing(&trial, "codeforces"), &["// Use it freely."], &["xxx"]);
    passing(trial.write("online.h", "#line 50\n#include \"offline.h\""), "codeforces");
}

#[test]
fn needs_cpp_a_header_goes_in_wherever_some_judge_would_read_it() {
    let main = "#if !__INCLUDE_LEVEL__\n#include __FILE__\nint main() { printf(\"%d\", one + width + shared); }\n#else\n\
        #include <cstdio>\n#if __cplusplus > 202002L\n#include \"one.h\"\n#endif\n#include \"one.h\"\n\
        #ifdef __AVX2__\n#include \"wide.h\"\n#else\n#include \"plain.h\"\n#endif\n\
        #if __has_include(\"debug.hpp\")\n#include \"debug.hpp\"\n#endif\n#include \"shared.h\"\n#endif\n";
    let trial = lone_file("conditions", "main.cpp", main);
    trial.write("one.h", "#pragma once\nint one = 1;").write("shared.h", "#pragma once\nint shared;");
    trial.write("wide.h", "int width = 2;").write("plain.h", "int width;");
    let source = passing(trial.write("debug.hpp", "#include \"shared.h\"\nint debugging;"), "codeforces");
    assert_holds(&source, &[], &["debugging"]);
    trial.write("judge/main.cpp", &source);
    for (flag, printed) in [("-std=c++17", "1"), ("-D__AVX2__", "3")] {
        succeed(
            Command::new("g++")
                .args(["-std=c++2b", flag, "-omain", "main.cpp"])
                .current_dir(trial.folder.join("judge")),
        );
        assert_eq!(trial.run(&trial.submitted(), "").1, printed);
    }

    trial.write(
        "main.cpp",
        "#ifdef __AVX2__\n#define H \"wide.h\"\n#else\n#define H \"plain.h\"\n#endif\n#include H",
    );
    assert_holds(&trial.refusal("codeforces"), &["main.cpp:6: ", "write an #include in each branch"], &[]);
    trial.write("main.cpp", "#include \"one.h\"").write("one.h", "\n#define LEVEL __INCLUDE_LEVEL__");
    assert_holds(&trial.refusal("codeforces"), &["one.h:2: ", "outside any macro"], &[]);
}

#[test]
fn needs_cpp_a_guarded_header_goes_in_once_however_its_guard_is_spelled() {
    let main = "#include <stdio.h>\n#include \"a.h\"\n#include \"b.h\"\n#include \"a.h\"\n#include \"b.h\"\nint main() { puts(\"1\"); }";
    let trial = lone_file("guards", "main.c", main);
    trial.write("a.h", "#if !defined __A_H__\n#define __A_H__\nint a;\n#endif");
    trial.write("b.h", "#ifndef _B_H\n#define _B_H\n#include \"a.h\"\nint b;\n#endif");
    let source = passing(&trial, "codeforces");
    assert_eq!(["int a;", "int b;"].map(|text| source.matches(text).count()), [1, 1]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn needs_cpp_the_file_is_built_in_the_users_standard_and_the_judges_dialect() {
    let main = "#include <cstdio>\nint main() { int requires = ONLINE_JUDGE; typeof(requires) n = requires; printf(\"%d\", n); }";
    let trial = lone_file("dialect", "main.cpp", main);
    trial.write("options", "--flags -std=gnu++17");
    assert_holds(&trial.bundle_and_notes("atcoder").1, &["passes 1 of 1"], &["warning"]);
    for judge in ["library-checker", "luogu"] {
        assert_holds(
            &trial.bundle_and_notes(judge).1,
            &["warning", "-std=c++17, and so the file does not build", "AC on 1 of 1"],
            &["passes"],
        );
    }
}

#[test]
fn needs_cpp_a_file_that_a_compiler_lists_is_no_header_for_that() {
    let trial = lone_file("listed", "main.c", "#include <stdio.h>\nint main() { puts(\"1\"); }");
    // Apple's Clang lists its SDKSettings.json so.
    let compiler = r#"gcc "$@" && case " $* " in *' -M '*) echo x: /bin/sh; esac"#;
    let table = "c = { extensions = ['c'], run = '{build}/p', build = 'sh ./cc.sh -o{build}/p {source}' }";
    trial.write("../../scripts/languages.toml", table).write("cc.sh", compiler);
    succeed(trial.command("default").current_dir(&trial.folder));
}

#[test]
fn the_judge_is_the_one_whose_site_the_problem_came_from() {
    let trial = lone_file("origin", "main.rs", "fn main() { print!(\"1\") }");
    trial.write("../../scripts/judges.toml", "tight = { sites = ['example.org'], size-limit = 1 }");
    let notes = |words: &[&str]| {
        let output = trial.bundler().args(words).current_dir(&trial.folder).output().unwrap();
        String::from_utf8(output.stderr).unwrap()
    };
    trial.write("options", "# https://www.example.org/1\n--time-limit 20");
    assert_holds(
        &notes(&[]),
        &["for tight, as the problem came from example.org", "size limit of tight"],
        &[],
    );
    assert_holds(&notes(&["default"]), &["passes 1 of 1"], &["tight"]);
    trial.write("options", "# https://badexample.org/example.org");
    assert_holds(&notes(&[]), &["passes 1 of 1"], &["tight"]);
    assert_holds(&notes(&["tight"]), &["size limit of tight"], &[]);
}

#[test]
fn a_file_is_bundled_whether_it_is_a_problems_or_not() {
    let trial = lone_file("named", "main.sh", "echo 2");
    trial.write("../../scripts/languages.toml", "sh = { extensions = ['sh'], run = 'sh {source}' }");
    trial.write("other.sh", "echo 1").write("../../lone.sh", "echo 1 # lone").write("../../own/1.in", "");
    trial.write("../../own/1.out", "1").write("../../own/mine.in", "");
    for (words, file, note) in [
        ("trial-named --solution other.sh", "echo 1", "passes 1 of 1"),
        ("problems/trial-named/other.sh", "echo 1", "passes 1 of 1"),
        ("lone.sh kattis", "echo 1 # lone", "name some with --cases"),
        (
            "lone.sh --cases own",
            "echo 1 # lone",
            "skipped mine.in: it has no expected output\nbundle.sh: the file passes 1 of 1",
        ),
    ] {
        let output =
            trial.bundler().args(words.split(' ')).current_dir(trial.folder.join("../..")).output().unwrap();
        assert_holds(&String::from_utf8_lossy(&output.stderr), &[note], &[]);
        assert_eq!(output.stdout, file.as_bytes());
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_rust_file_brings_the_templates_crates() {
    let trial = lone_file("with-crates", "main.rs", "fn main() { proconio::input! {} print!(\"1\") }");
    trial.write("../../scripts/template/Cargo.toml", "dependencies.proconio = '0.5'");
    assert_holds(&passing(&trial, "codeforces"), &["mod proconio"], &[]);
    assert_holds(&passing(&trial, "atcoder"), &["proconio::input"], &["mod proconio"]);
}

#[test]
fn an_executable_file_is_checked_by_its_first_line() {
    let trial = lone_file("shebang", "main.py", "#!/bin/sh\r\necho 1 || fi=\n");
    fs::set_permissions(trial.folder.join("main.py"), fs::Permissions::from_mode(0o755)).unwrap();
    passing(&trial, "default");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn needs_java_its_class_must_suit_the_judges_name_for_the_file() {
    let code = "class Solution { public static void main(String[] a) {
        System.out.print(System.getProperty(\"ONLINE_JUDGE\") == null ? 0 : 1); } }";
    let trial = lone_file("java", "Main.java", code);
    for visibility in ["", "public "] {
        passing(trial.write("Main.java", &format!("{visibility}{code}")), "codeforces");
        for judge in ["atcoder", "luogu"] {
            assert_holds(
                &trial.refusal(judge),
                &["as Main.java, so the class Solution must be named Main"],
                &[],
            );
        }
    }
    passing(trial.write("Main.java", &code.replace("Solution", "Main")), "atcoder");
    for judge in ["kattis", "library-checker"] {
        assert_holds(&trial.refusal(judge), &["only when it stands alone"], &[]);
    }
    trial.write("Main.java", &format!("package a; {}", code.replace("Solution", "Main")));
    assert_holds(&trial.refusal("atcoder"), &["drop the line `package a;`"], &[]);
}
