//! Problems that read and write named files.

use super::Desk;

const FILES: &str = "--input-file a.in --output-file a.out";

#[test]
fn each_run_has_files_of_its_own_and_the_users_are_left_alone() {
    let desk = Desk::new();
    for number in 2..9 {
        let text = number.to_string();
        desk.write(&format!("cases/{number}.in"), &text).write(&format!("cases/{number}.out"), &text);
    }
    desk.write("a.in", "mine").write("a.out", "mine too").script("bin/copy", "cat a.in >>a.out; echo noise");
    desk.run(&format!("--cases cases --jobs 4 {FILES} -- bin/copy"), &[]).is(0, "*8 passed, 0 failed");
    assert_eq!([desk.read("a.in"), desk.read("a.out")], ["mine", "mine too"]);
}

#[test]
fn the_standard_streams_do_not_stand_in_for_the_files() {
    let desk = Desk::new();
    desk.write("a.out", "1");
    desk.judge(FILES, "cat a.in").is(1, "WA *a.out*");
    desk.judge(FILES, "cat >a.out").is(1, "WA *");
    desk.judge("--input-file a.in", "cat a.in").is(0, "AC *");
    desk.judge("--output-file a.out", "cat >a.out").is(0, "AC *");
}

#[test]
fn an_output_file_has_the_limit_on_output() {
    Desk::new().judge(FILES, "exec yes >a.out").is(1, "OLE *");
}

#[test]
fn a_reference_may_use_the_files_or_the_streams() {
    for reference in ["cat a.in >a.out", "cat"] {
        let line =
            format!("stress {FILES} --runs 3 --generator echo --reference '{reference}' -- cp a.in a.out");
        Desk::new().run(&line, &[]).is(0, "seed *3 passed, 0 failed");
    }
}
