//! A Python solution and its modules.

use super::source_files::{lone_file, passing};
use super::{Trial, assert_holds, succeed};
use std::fs;
use std::process::Command;

/// What `python3` prints for that file, from a folder with nothing else in it.
fn output_alone(trial: &Trial, file: &[u8]) -> String {
    trial.desk.write("judge/main.py", file);
    succeed(Command::new("python3").args(["-E", "main.py"]).current_dir(trial.desk.path("judge")))
}

/// A package `name` that pip has put into the folder `installed`.
fn install(trial: &Trial, name: &str, text: &str, more_files: &str) {
    let info = format!("installed/{name}-1.2.dist-info");
    trial.write(&format!("installed/{name}/__init__.py"), text).write("options", "--flags '-I installed'");
    trial
        .write(&format!("{info}/METADATA"), &format!("Name: {name}\nVersion: 1.2\nLicense: MIT\n\nName: no"));
    trial.write(&format!("{info}/RECORD"), &format!("{name}/__init__.py,,\n{more_files}"));
}

#[test]
fn a_solution_with_no_module_to_join_is_printed_unchanged_and_with_no_false_warning() {
    let code = "import array, os.path, sys\r\nif sys.version_info[0] < 3:\r\n    import cStringIO\r\n\
        if len(sys.argv) > 5:\r\n    import pypyjit\r\n\
        try:\r\n    import absent\r\nexcept ImportError:\r\n    print(1)";
    let (file, notes) = lone_file("no-modules", "main.py", code).bundle_and_notes("codeforces");
    assert_eq!(file, code);
    assert_holds(&notes, &["passes 1 of 1"], &["warning"]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_module_that_stays_an_import_is_named_unless_the_judge_has_it() {
    let code = "import sys\nif sys.version_info >= (3, 25):\n    import cppyy, resource\nprint(1)";
    let trial = lone_file("modules", "main.py", code);
    let warnings = ["main.py imports cppyy, which is not found", "resource, which codeforces lacks"];
    assert_holds(&trial.bundle_and_notes("codeforces").1, &warnings, &[]);
    assert_holds(&trial.bundle_and_notes("atcoder").1, &["passes 1 of 1"], &["warning"]);

    let code = "from atcoder.dsu import N\nprint(N)";
    assert_eq!(passing(trial.write("main.py", code).write("atcoder/dsu.py", "N = 1"), "atcoder"), code);
}

#[test]
fn a_module_goes_in_however_it_is_reached() {
    let main = "'''Mine.'''\nfrom __future__ import annotations; import os, sys\n\
        sys.path.insert(0, os.path.join(os.path.dirname(__file__), 'by-path'))\n\
        import beside, by_flag, listed, sched\n\
        if os.environ.get('LOCAL'):\n    import untaken, wide.late\n    from stars import *\n\
        if __name__ == '__main__':\n    print(__import__('comp' + 'uted').N * sched.N * len(__doc__) // 5)";
    let trial = lone_file("reached", "main.py", main);
    let self_test = "if __name__ == '__main__':\n    import unasked";
    trial
        .write("options", "--flags '-I by-flag'")
        .write("beside.py", self_test)
        .write("unasked.py", "UNASKED = 1");
    trial.write("by-flag/by_flag.py", "").write("listed/listed.py", "").write("computed.py", "N = 1");
    trial.write("by-path/sched.py", "N = 1").write("by-path/untaken.py", "UNTAKEN = 1");
    trial
        .write("wide/__init__.py", "__path__.append(__path__[0] + '/more')")
        .write("wide/more/late.py", "LATE = 1");
    trial.write("stars/__init__.py", "__all__ = ['star']").write("stars/star.py", "STAR = 1");
    trial.write("stars/other.py", "UNASKED = 1");
    let file = succeed(trial.command("default").env("PYTHONPATH", trial.folder.join("listed")));
    assert_holds(&file, &["UNTAKEN", "LATE", "STAR"], &["UNASKED"]);
    assert_eq!(output_alone(&trial, file.as_bytes()), "1\n");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_text_keeps_its_meaning_whatever_its_quotes_and_encoding() {
    let trial = lone_file("texts", "main.py", "");
    let quotes = "from dataclasses import dataclass\r\n@dataclass\r\nclass A:\r\n    n: 'int'\r\n\
        B = '''a\\\r\n\\n\"''' + \"\"\"'\\'\x1a\"\"\" + r'\\d'";
    trial.write("quotes.py", quotes).write("wide.py", "\u{feff}C = r'抽\\é'");
    fs::write(trial.folder.join("russian.py"), b"# coding: cp1251\nD = '\xe4\xe0'").unwrap();
    let code = "import quotes, wide, russian\nprint(quotes.A(1), ascii(quotes.B + wide.C + russian.D + '";
    for (opening, letter) in
        [("", "é".as_bytes()), ("\u{feff}", "é".as_bytes()), ("# coding: latin-1\n", b"\xe9")]
    {
        fs::write(
            trial.folder.join("main.py"),
            [opening.as_bytes(), code.as_bytes(), letter, b"'))"].concat(),
        )
        .unwrap();
        let file = trial.command("default").arg("--no-check").output().unwrap().stdout;
        assert!(file.starts_with(opening.as_bytes()));
        assert_eq!(
            output_alone(&trial, &file).trim(),
            r#"A(n=1) 'a\n"\'\'\x1a\\d\u62bd\\\xe9\u0434\u0430\xe9'"#
        );
    }
}

#[test]
fn an_optional_module_goes_in_only_if_the_program_fails_without_it() {
    let attempt = |name| format!("try:\n    from {name} import *\nexcept ImportError:\n    pass\n");
    let trial =
        lone_file("optional", "main.py", &format!("{}{}print(ONE)", attempt("aid"), attempt("needed")));
    trial.write("aid.py", "AID = 1").write("needed.py", "ONE = 1");
    assert_holds(&passing(&trial, "default"), &["ONE = 1"], &["AID"]);
    let notes = trial.command("default").arg("--no-check").output().unwrap().stderr;
    assert_holds(&String::from_utf8_lossy(&notes), &["warning: the file lacks aid, needed"], &[]);

    trial.write("main.py", &format!("{}print(1)", attempt("aid")));
    let (source, notes) = trial.bundle_and_notes("default");
    assert_holds(&(source + &notes), &["passes 1 of 1"], &["AID", "warning"]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_check_finds_no_module_of_the_users_even_by_an_absolute_path() {
    let trial = lone_file("hidden", "main.py", "");
    let folder = trial.write("lib/far.py", "print(1)").folder.join("lib");
    let main = format!(
        "import sys\nsys.path.append({folder:?})\ntry:\n    import far\nexcept ImportError:\n    pass"
    );
    assert_holds(&passing(trial.write("main.py", &main), "default"), &["print(1)"], &[]);
}

#[test]
fn a_module_of_the_users_that_is_no_source_is_refused() {
    let trial = lone_file("compiled", "main.py", "if 0:\n    import own\nprint(1)");
    assert_holds(&trial.write("own.pyc", "").refusal("default"), &["own.pyc is not Python's source"], &[]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn an_installed_package_goes_in_if_it_is_pure_and_can_be_made_to_fit() {
    let trial = lone_file("installed", "main.py", "import pure\nprint(pure.one())");
    let words = "words ".repeat(300);
    let text = format!(
        "# Copyright Us\n# Use it freely.\n\ndef none():\n    '''{words}'''\ndef one():\n    r'''{words}\n\n'''\n\
         \n    # {words}\n    return len('''#\n\n''') - 2  # {words}"
    );
    install(&trial, "pure", &text, "");
    trial.write("../../scripts/judges.toml", "tight.size-limit = 3000\ntiny.size-limit = 1000");
    assert_holds(&passing(&trial, "default"), &["# pure 1.2, licence: MIT\n", &text], &[]);
    assert_holds(&passing(&trial, "tight"), &["# pure 1.2", "# Use it freely."], &["words"]);

    let warning = "main.py imports pure, which is too large to join or not pure Python";
    assert_holds(&trial.bundle_and_notes("tiny").1, &[warning, "passes 1 of 1"], &[]);
    install(&trial, "pure", &text, "pure/fast.so,,");
    assert_holds(&trial.bundle_and_notes("default").1, &[warning, "passes 1 of 1"], &[]);
}

/// Modules in packages, one with no `__init__.py` among them, that print as they load and import each other.
fn write_random_tree(trial: &Trial, mut state: u64) {
    const FILES: [&str; 9] =
        ["main", "a", "b", "p/__init__", "p/a", "p/q/__init__", "p/q/b", "loose/a", "loose/r/__init__"];
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    for file in FILES {
        let mut text = format!("NAME = {file:?}\nprint('in', __name__, NAME)\n");
        for _ in 0..below(3) + usize::from(file == "main") {
            let module = FILES[1 + below(FILES.len() - 1)].trim_end_matches("/__init__").replace('/', ".");
            let (package, last) = module.rsplit_once('.').unwrap_or_default();
            let is_sibling =
                file.rsplit_once('/').is_some_and(|(folder, _)| folder.replace('/', ".") == package);
            text += &match below(6) {
                0 | 1 if is_sibling => format!("from . import {last}\n"),
                1 if !package.is_empty() => format!("from {package} import {last}\n"),
                2 => format!("from {module} import NAME as OTHER\nprint(NAME, OTHER)\n"),
                3 => format!("def later():\n    import {module}\nif len(NAME) % 2:\n    later()\n"),
                4 => format!("from {module} import *\n"),
                _ => format!("import {module}\n"),
            };
        }
        trial.write(&format!("{file}.py"), &(text + "print('out', __name__, __package__, NAME)"));
    }
}

fn assert_joins_alike(name: &str, seeds: std::ops::Range<u64>) {
    let trial = lone_file(name, "main.py", "");
    for seed in seeds {
        write_random_tree(&trial, seed);
        let expected = succeed(Command::new("python3").args(["-B", "main.py"]).current_dir(&trial.folder));
        let file = succeed(trial.command("default").arg("--no-check"));
        assert_eq!(output_alone(&trial, file.as_bytes()), expected, "seed {seed}");
    }
}

#[test]
fn a_joined_file_prints_what_its_source_prints() {
    assert_joins_alike("trees", 0..3);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn many_more_joined_files_print_what_their_sources_print() {
    assert_joins_alike("more-trees", 3..60);
}
