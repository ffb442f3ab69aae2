use super::*;
use std::os::unix::fs::symlink;

/// Makes the files, each holding its own name. `NAME>TARGET` is a link.
fn folder(files: &str) -> tempfile::TempDir {
    let top = tempfile::tempdir().unwrap();
    for file in files.split_whitespace() {
        let (name, target) = file.split_once('>').map_or((file, None), |(name, target)| (name, Some(target)));
        let path = top.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        target.map_or_else(|| fs::write(&path, name), |target| symlink(target, &path)).unwrap();
    }
    top
}

/// Each case as `NAME=EXPECTED`, then the notes or the error.
fn listed(files: &str, below: &str) -> String {
    let top = folder(files);
    let text = find(&top.path().join(below)).map_or_else(
        |error| error.to_string(),
        |found| {
            let expected = |case: &Case| case.expected.clone().unwrap_or_default();
            let mut cases = found
                .cases
                .iter()
                .map(|case| format!("{}={}", case.name(top.path()), expected(case).display()));
            [cases.join(" ")].into_iter().chain(found.notes(top.path())).join("; ")
        },
    );
    text.replace(&format!("{}/", top.path().display()), "")
}

fn assert_lists(rows: &[(&str, &str)]) {
    for (files, cases) in rows {
        assert_eq!(listed(files, ""), *cases);
    }
}

#[test]
fn other_tools_names_are_understood_in_any_letter_case() {
    assert_lists(&[
        ("a.in a.out B.IN B.OUT c.In C.ans", "a=a.out B=B.OUT c=C.ans"),
        ("01 01.a 02 02.A", "01=01.a 02=02.A"),
        ("in_1.txt out_1.txt INPUT2.TXT Output2.txt", "in_1=out_1.txt INPUT2=Output2.txt"),
        ("in/a.txt out/a.txt in/b out/b", "in/a=out/a.txt in/b=out/b"),
        ("Input/input00.txt Output/output00.txt", "Input/input00=Output/output00.txt"),
        ("x/in/a.in x/out/a.out x/in/b.in x/in/b.out", "x/in/a=x/out/a.out x/in/b=x/in/b.out"),
        ("folder.in/a.in folder.in/a.out", "folder.in/a=folder.in/a.out"),
    ]);
}

#[test]
#[cfg(target_os = "linux")]
fn inputs_that_differ_only_in_case_keep_their_own_outputs() {
    assert_lists(&[("a.in a.out A.IN A.OUT", "A=A.OUT a=a.out"), ("b.in b.out B.in", "B= b=b.out")]);
}

#[test]
fn one_input_finds_its_output_too() {
    assert_eq!(listed("in/a.txt out/a.txt in/b.txt", "in/a.txt"), "in/a=out/a.txt");
    assert_eq!(listed("01 01.a 02.in", "01"), "01=01.a");
    assert_eq!(listed(".a.in .a.out", ".a.in"), ".a=.a.out");
}

#[test]
fn cases_run_in_natural_order() {
    let order = listed("10.in 2.in 001.in b-1.in b/10.in b/9.in a.in", "");
    assert_eq!(order, "001= 2= 10= a= b/9= b/10= b-1=");
}

#[test]
fn what_looks_like_a_case_and_is_not_judged_is_explained() {
    assert_lists(&[
        ("1.in 1.out 1.ans", "1=1.ans; skipped 1.out: it differs from 1.ans, which counts"),
        ("1.in 1.out>1.ans 1.ans", "1=1.ans"),
        (
            "1.in 1.out ._1.in .old/1.in .old/2.in .3.out",
            "1=1.out; skipped .3.out, ._1.in, .old: each is hidden",
        ),
        ("1.in 1.ans invalid_input/1.in", "1=1.ans; skipped invalid_input: it holds tests of a validator"),
        (
            "1.in 1.out 01 01.a 02",
            "1=1.out; skipped 01, 01.a, 02: in a folder that has .in files, only they are cases",
        ),
        ("01 01.a .1.in", "01=01.a; skipped .1.in: it is hidden"),
        ("1.in 1.out 2.out a.out", "1=1.out; skipped 2.out, a.out: each has no input"),
    ]);
}

#[test]
fn notepads_names_are_cases_and_other_near_misses_are_named() {
    assert_lists(&[
        ("1.in 1.out 2.in.txt 2.out.txt 3.in 3.OUT.txt", "1=1.out 2.in=2.out.txt 3=3.OUT.txt"),
        ("01 01.a 2.in.txt 2.ans", "01=01.a 2.in=2.ans"),
        ("2.in.txt 3.out.txt", "2.in=; skipped 3.out.txt: it has no input"),
        (
            "1.in 1.out 2.in.rtf main.rs",
            "1=1.out; skipped 2.in.rtf, main.rs: a case is named like NAME.in and NAME.out",
        ),
    ]);
}

#[test]
fn every_file_is_used_or_named() {
    let why = "a case is named like NAME.in and NAME.out";
    for others in ["ts1_input.txt ts1_output.txt", "input2 output2", "I.1 O.1", "in/gen.py info.txt out/x"] {
        let listing = listed(&format!("1.in 1.out .written {others}"), "");
        assert_eq!(listing, format!("1=1.out; skipped {}: {why}", others.replace(' ', ", ")));
    }
    assert_lists(&[("1.in 1.out edge>gone", "1=1.out; skipped edge: it is a link that leads nowhere")]);
    let many = (100..125).map(|number| format!("x{number}")).join(" ");
    assert!(listed(&many, "").ends_with(&format!("x119 and 5 more: {why}")));
}

#[test]
fn a_layout_belongs_to_a_folder() {
    assert_lists(&[
        (
            "edge/a.in edge/a.out sample/input1.txt sample/output1.txt",
            "edge/a=edge/a.out sample/input1=sample/output1.txt",
        ),
        (
            "a.in a.out notes/2020",
            "a=a.out; skipped notes/2020: it has no expected output, and is no .in file",
        ),
    ]);
}

#[test]
fn a_packages_sources_are_not_its_cases() {
    let why = "it stands among the package's sources, and has no expected output";
    let listing = listed("in/a.in out/a.out gen/a.in", "");
    assert_eq!(listing, format!("in/a=out/a.out; skipped gen/a.in: {why}"));
    let listing = listed("p/data/1.in p/generators/manual/1.in", "");
    assert_eq!(listing, format!("p/data/1=; skipped p/generators/manual/1.in: {why}"));
    assert_eq!(listed("gen/a.in sample/a.in", ""), "gen/a= sample/a=");
    assert_eq!(listed("gen/a.in in/a.in", "gen"), "gen/a=");
}

#[test]
fn a_case_is_found_once_however_many_links_lead_to_it() {
    assert_lists(&[
        ("1.in 1.out self>. again>.", "1=1.out"),
        ("z/1.in z/1.out a>z z/up>..", "z/1=z/1.out"),
        ("z.in z.out a.in>z.in a.out>z.out", "z=z.out"),
        ("z.in z.out a.in>z.in a.out", "a=a.out z=z.out"),
    ]);
    assert_eq!(listed("far/1.in far/1.out near/link>../far", "near"), "near/link/1=near/link/1.out");
}

#[test]
fn a_broken_case_is_refused() {
    assert_lists(&[
        ("1.in 1.out/file", "1=; skipped 1.out/file: a case is named like NAME.in and NAME.out"),
        ("1.in>nowhere 1.out", "cannot read 1.in"),
        ("1.in 1.out>nowhere", "cannot read 1.out"),
    ]);
}

#[test]
fn with_no_cases_the_advice_fits_what_is_there() {
    assert!(advice(folder("notes.txt").path()).contains("NAME.in + NAME.out"));
    let top = folder("tests.ZIP");
    for path in [top.path(), &top.path().join("tests.ZIP")] {
        assert!(advice(path).starts_with("unpack ") && advice(path).ends_with("tests.ZIP first"));
    }
}
