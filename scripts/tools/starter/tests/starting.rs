//! The real tool, in a small workspace, with messages over a real socket.

#[path = "../../../tests/desk.rs"]
mod desk;

use desk::{Desk, Ran, eventually};
use serde_json::{Value, json};
use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Child, Command};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

const MANIFEST: &str = "[package]\nname = 'PROBLEM_NAME'\nedition = '2024'\n";
const JSON: &str = "Content-Type: application/json\r\n";

impl Desk {
    fn new() -> Desk {
        let project = Desk::temporary("it's here");
        project.write(
            "Cargo.toml",
            "[workspace]\nmembers = ['problems/*']\nresolver = '2'\n[profile.checked]\ninherits = 'release'",
        );
        project
            .write("scripts/template/Cargo.toml", MANIFEST)
            .write("scripts/template/src/main.rs", "fn main() {}");
        project
            .write("problems/own/Cargo.toml", MANIFEST.replace("PROBLEM_NAME", "own"))
            .write("problems/own/src/lib.rs", "");
        project.write("Cargo.lock", "version = 4\n");
        project
    }

    /// Every path outside the target folder, and the lock file.
    fn contents(&self) -> Vec<u8> {
        let line = "find . ! -path './target*' | sort; cat Cargo.lock";
        self.start("sh").args(["-c", line]).output().unwrap().stdout
    }

    fn spawn(&self, arguments: &[&str]) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.start(env!("CARGO_BIN_EXE_problem-starter"));
        command.args(self.as_workspace("new.sh", self.path("target"))).args(arguments);
        command
    }

    /// Asserts that the call gets one line with that `cause`, and changes nothing.
    #[track_caller]
    fn refuses(&self, arguments: &[&str], cause: &str) {
        let before = self.contents();
        let (status, printed) = finish(self.spawn(arguments));
        assert!(
            status == 2 && printed.contains(cause) && printed.lines().count() == 1,
            "{status}: {printed}"
        );
        assert_eq!(self.contents(), before);
    }

    /// The listener, once it waits, and its port.
    fn listen(&self) -> (Child, u16) {
        self.listen_with(&["--port", "0"])
    }

    fn listen_with(&self, options: &[&str]) -> (Child, u16) {
        let mut listener = self.spawn(&[&["--listen"], options].concat());
        let mut line = String::new();
        BufReader::new(listener.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        (
            listener,
            line.strip_prefix("waiting on 127.0.0.1:").unwrap().split(' ').next().unwrap().parse().unwrap(),
        )
    }

    /// All that a listener prints for these messages, which must end it.
    fn click(&self, messages: &[Value]) -> String {
        let (listener, port) = self.listen();
        for message in messages {
            assert_eq!(post(port, JSON, &message.to_string()), "200");
        }
        let (status, printed) = finish(listener);
        assert_eq!(status, 0);
        printed
    }
}

/// A listener that goes on waiting is killed, so that its test fails and does not hang.
fn finish(child: Child) -> (i32, String) {
    let id = child.id();
    let (sender, ending) = mpsc::channel();
    thread::spawn(move || sender.send(child.wait_with_output().unwrap()));
    let Ok(output) = ending.recv_timeout(Duration::from_secs(120)) else {
        signal("KILL", id);
        panic!("it has not ended");
    };
    let Ran(printed, status) = output.into();
    (status, printed)
}

fn signal(name: &str, id: u32) {
    Command::new("sh").args(["-c", &format!("kill -s {name} {id}")]).status().unwrap();
}

fn interrupt(child: Child) -> (i32, String) {
    signal("INT", child.id());
    finish(child)
}

fn send(port: u16, headers: &str, length: usize, body: &str) -> TcpStream {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    write!(stream, "POST / HTTP/1.1\r\nHost: localhost\r\n{headers}Content-Length: {length}\r\n\r\n{body}")
        .unwrap();
    stream
}

fn status(mut stream: TcpStream) -> String {
    let mut start = [0; 12];
    stream.read_exact(&mut start).unwrap();
    String::from_utf8_lossy(&start[9..]).into()
}

fn post(port: u16, headers: &str, body: &str) -> String {
    status(send(port, headers, body.len(), body))
}

fn problem(letter: &str, batch_size: usize) -> Value {
    json!({
        "name": format!("{} - Sum", letter.to_uppercase()), "url": format!("https://atcoder.jp/contests/abc1/tasks/abc1_{letter}"),
        "interactive": false, "timeLimit": 2500, "memoryLimit": 1024,
        "tests": [{ "input": "1 2\n", "output": "3\n" }, { "input": "é\n", "output": "" }],
        "input": { "type": "stdin" }, "output": { "type": "stdout" }, "batch": { "id": "x", "size": batch_size },
    })
}

#[test]
fn the_template_is_copied_whatever_it_holds() {
    let project = Desk::new();
    project.write("scripts/template/Cargo.toml", format!("{MANIFEST}[dependencies]\nown.path = '../own'"));
    project.write("scripts/template/.deep/PROBLEM_NAME-gen", b"\xffPROBLEM_NAME\r\n");
    fs::set_permissions(
        project.path("scripts/template/.deep/PROBLEM_NAME-gen"),
        Permissions::from_mode(0o755),
    )
    .unwrap();
    assert_eq!(finish(project.spawn(&["a", "b-2"])).0, 0);
    let copy = project.path("problems/b-2/.deep/b-2-gen");
    assert_eq!(fs::read(&copy).unwrap(), b"\xffb-2\r\n");
    assert_eq!(copy.metadata().unwrap().permissions().mode() & 0o777, 0o755);
    assert!(project.path("testcases/a/sample").is_dir());
}

#[test]
fn a_link_in_a_template_leads_to_the_same_library_or_else_stays_in_the_copy() {
    let project = Desk::new();
    project.write("library/dsu.h", "mine").write("far/too/deep/Cargo.toml", MANIFEST);
    project.write("far/too/deep/src/main.rs", "fn main() {}");
    symlink("../../../library", project.path("far/too/deep/outer")).unwrap();
    symlink("src", project.path("far/too/deep/inner")).unwrap();
    symlink("../../library", project.path("scripts/template/level")).unwrap();
    let deep = project.path("far/too/deep");
    assert_eq!(finish(project.spawn(&["a", "--template", deep.to_str().unwrap()])).0, 0);
    assert_eq!(finish(project.spawn(&["b"])).0, 0);

    assert_eq!(fs::read(project.path("problems/a/outer/dsu.h")).unwrap(), b"mine");
    for (link, to) in [("problems/a/inner", "src"), ("problems/b/level", "../../library")] {
        assert_eq!(fs::read_link(project.path(link)).unwrap().to_str(), Some(to));
    }
}

#[test]
fn problems_are_made_all_or_none() {
    let project = Desk::new();
    let lock = "[[package]]\nname = 'rand'\nsource = 'registry'";
    project.write("scripts/Cargo.lock", lock).refuses(&["a", "rand"], "the name 'rand' is taken");
    project.refuses(&["a", "1st"], "a NAME is a letter");
    project.refuses(&["a", "OWN"], "the name 'OWN' is taken");
    project.refuses(&["a-b", "a_b"], "the name 'a_b' is taken");
    project
        .write("testcases/a/sample/1.in", "mine")
        .write("testcases/c", "a file")
        .refuses(&["a", "b", "c"], "cannot use");
}

#[test]
fn a_template_that_would_break_the_workspace_is_refused() {
    for (manifest, cause) in [
        ("[package".into(), "Cargo cannot read"),
        (MANIFEST.replace("PROBLEM_NAME", "fixed"), "must say name"),
        (format!("{MANIFEST}[dependencies]\nx.path = '../absent'"), "absent"),
        (format!("{MANIFEST}[dependencies]\nown = {{ path = '../own', features = ['absent'] }}"), "absent"),
    ] {
        let project = Desk::new();
        project.write("scripts/template/Cargo.toml", manifest).refuses(&["a"], cause);
        project.refuses(&["--listen", "--port", "0"], cause);
    }
}

#[test]
fn one_click_gives_a_whole_contest() {
    let project = Desk::new();
    let printed = project
        .write("scripts/template/options", "--time-limit 1 # mine")
        .click(&[problem("a", 2), problem("b", 2)]);
    assert!(printed.starts_with("abc1-a: A - Sum, with 2 samples") && printed.lines().count() == 2);
    assert_eq!(
        project.read("problems/abc1-b/options"),
        "# https://atcoder.jp/contests/abc1/tasks/abc1_b\n--time-limit 1 # mine\n--time-limit 2.5 --memory-limit 1024\n"
    );
    let samples = ["1.in", "1.out", "2.in", "2.out"]
        .map(|name| project.read(&format!("testcases/abc1-a/sample/{name}")));
    assert_eq!(samples, ["1 2\n", "3\n", "é\n", ""]);
}

#[test]
fn nothing_is_overwritten() {
    let project = Desk::new();
    let sum = |url: &str| json!({ "name": "Sum", "url": url, "tests": [{ "input": url, "output": "" }] });
    project.write("testcases/sum/sample/1.in", "mine").click(&[sum("a")]);
    let before = project.write("problems/sum-2/src/main.rs", "mine").contents();
    assert!(project.click(&[sum("a")]).starts_with("sum-2: is there already"));
    assert_eq!((project.contents(), project.read("problems/sum-2/src/main.rs")), (before, "mine".into()));
    project.click(&[sum("b")]);
    assert_eq!(
        ["sum", "sum-2", "sum-3"].map(|name| project.read(&format!("testcases/{name}/sample/1.in"))),
        ["mine", "a", "b"]
    );
}

#[test]
fn interaction_and_named_files_are_told_of() {
    let project = Desk::new();
    let mut talking = problem("a", 2);
    let mut filing = problem("b", 2);
    talking["interactive"] = true.into();
    filing["output"] = json!({ "type": "file", "fileName": "b.out" });
    let printed = project.click(&[talking, filing]);
    assert!(printed.contains("abc1-a/interactor.EXT") && printed.contains("abc1-b writes the file b.out"));
    assert_eq!(project.path("testcases/abc1-a/sample").read_dir().unwrap().count(), 0);
    assert!(project.read("problems/abc1-b/options").contains("--output-file b.out"));
}

#[test]
fn a_problem_whose_input_is_downloaded_is_judged_on_the_streams() {
    let project = Desk::new();
    let mut message = problem("a", 1);
    message["input"] = json!({ "type": "regex", "pattern": "sum_.*input[.]txt" });
    message["output"] = json!({ "type": "file", "fileName": "sum_output.txt" });
    assert!(project.click(&[message]).contains("sum_output.txt; check.sh uses standard output"));
    assert!(!project.read("problems/abc1-a/options").contains("-file"));
}

#[test]
fn the_copy_of_a_read_only_template_can_be_edited() {
    let project = Desk::new();
    project
        .write("scripts/languages.toml", "shell = { extensions = ['sh'], run = 'sh {source}' }")
        .write("mine.sh", "");
    fs::set_permissions(project.path("mine.sh"), Permissions::from_mode(0o554)).unwrap();
    assert!(project.command(&["--template", "mine.sh", "p"]).output().unwrap().status.success());
    assert_eq!(project.path("problems/p/main.sh").metadata().unwrap().permissions().mode() & 0o777, 0o754);
}

#[test]
fn a_template_need_not_be_a_crate() {
    let project = Desk::new();
    project.write("scripts/languages.toml", "shell = { extensions = ['sh'], run = 'sh {source}' }");
    project.write("mine/main.sh", "# PROBLEM_NAME").write("notes/ideas.md", "");
    let [mine, notes] = ["mine", "notes"].map(|name| project.path(name).display().to_string());
    project.refuses(&["--template", &notes, "a"], "has no Cargo.toml, and no main.EXT");
    project.refuses(&["--template", "absent", "a"], "--template: no such folder 'absent'");
    let (status, printed) = finish(project.spawn(&["--template", &mine, "a"]));
    assert!(status == 0 && printed.contains("problems/a/main.sh"), "{printed}");

    let (listener, port) = project.listen_with(&["--port", "0", "--template", &mine]);
    post(port, JSON, &problem("b", 1).to_string());
    assert!(finish(listener).1.contains("write problems/abc1-b/main.sh"));
    assert_eq!(project.read("problems/abc1-b/main.sh"), "# abc1-b");
}

#[test]
fn a_messages_text_stays_text() {
    let project = Desk::new();
    let printed = project.click(&[
        json!({ "name": "../Odd\u{1b}[2J\nline", "url": "x\n--checker 'a\r--jobs", "timeLimit": 0 }),
    ]);
    assert!(printed.starts_with("odd-2j-line: ../Odd [2J line, with 0 samples"), "{printed}");
    assert_eq!(
        project.read("problems/odd-2j-line/options"),
        "# x --checker 'a --jobs\n# title: ../Odd [2J line\n"
    );
}

#[test]
fn no_refusal_ends_the_wait() {
    let project = Desk::new();
    let message = problem("a", 1).to_string();
    let (listener, port) = project.listen();
    let _stalled = send(port, JSON, 5000, "{");
    for origin in ["https://example.org", "HTTP://localhost:1", "null"] {
        assert_eq!(post(port, &format!("{JSON}origin: {origin}\r\n"), &message), "400");
    }
    assert_eq!(post(port, "Content-Type: text/plain\r\n", &message), "400");
    for body in ["", "{", "{}", &(message.clone() + &" ".repeat(16 << 20))] {
        assert_eq!(post(port, JSON, body), "400");
    }
    assert_eq!(status(send(port, JSON, 1 << 60, "")), "400");
    assert!(!project.path("problems/abc1-a").exists());
    assert_eq!(post(port, &format!("{JSON}Origin: chrome-extension://abc\r\n"), &message), "200");
    let (status, printed) = finish(listener);
    assert_eq!((status, printed.matches("new.sh: refused a request").count()), (0, 9));
}

#[test]
fn ctrl_c_keeps_what_has_arrived() {
    let project = Desk::new();
    let (listener, port) = project.listen();
    post(port, JSON, &problem("a", 6).to_string());
    assert_eq!(interrupt(listener).0, 130);
    assert!(
        project.path("problems/abc1-a/options").exists()
            && project.path("testcases/abc1-a/sample/2.out").exists()
    );
}

#[test]
fn a_wrong_call_or_a_port_in_use_is_named() {
    let project = Desk::new();
    let busy = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = busy.local_addr().unwrap().port().to_string();
    project.refuses(
        &["--listen", "--port", &port],
        &format!("cannot listen on port {port}: Address already in use"),
    );
    project.refuses(&["--listen", "--port", "65536"], "expected a number");
    project.refuses(&["--listen", "a"], "takes no NAME");
    project.refuses(&["a", "--keep"], "--keep needs --listen");
    project.refuses(&["a", "--port", "1"], "--port needs --listen");
}

/// A message whose one sample is its title.
fn titled(title: &str, url: &str, batch_size: usize) -> Value {
    let tests = [json!({ "input": title, "output": "" })];
    json!({ "name": title, "url": url, "tests": tests, "timeLimit": 3000, "batch": { "id": url, "size": batch_size } })
}

/// The names that open the lines.
fn named(printed: &str) -> Vec<&str> {
    printed.lines().map(|line| line.split(':').next().unwrap()).collect()
}

#[test]
fn a_problem_is_known_by_its_task_or_else_by_both_address_and_title() {
    let project = Desk::new();
    let page = ["One", "Two", "Three"].map(|title| titled(title, "https://example.org/all", 3));
    assert_eq!(named(&project.click(&page)), ["one", "two", "three"]);
    assert_eq!(project.click(&page).matches("was left as it is").count(), 3);
    for (title, url, name) in [
        ("A. Any", "https://codeforces.com/contest/118/problem/A", "cf118-a"),
        ("A. Любая", "https://codeforces.com/problemset/problem/118/A?locale=ru", "cf118-a"),
        ("A. Any", "https://codeforces.com/contest/118/problems", "cf118-a"),
        ("C - Any", "https://atcoder.jp/contests/abc901/tasks/arc801_a", "abc901-c"),
        ("A - 任意", "https://atcoder.jp/contests/arc801/tasks/arc801_a?lang=ja", "abc901-c"),
        ("One", "https://example.org/other", "one-2"),
    ] {
        assert_eq!(named(&project.click(&[titled(title, url, 1)])), [name]);
    }
}

#[test]
fn a_problem_that_is_there_gets_only_what_it_lacks() {
    let project = Desk::new();
    project.write("scripts/template/options", "--time-limit 1\n");
    assert_eq!(finish(project.spawn(&["abc1-a", "sum"])).0, 0);
    project
        .write("problems/abc1-a/src/main.rs", "mine")
        .write("problems/abc1-a/options", "--time-limit 1\n--memory-limit=64");
    let mut bare = problem("a", 1);
    bare["tests"] = json!([]);
    assert_eq!(project.click(&[bare]), "abc1-a: is there already, and got its address and limits\n");
    assert_eq!(project.click(&[problem("a", 1)]), "abc1-a: is there already, and got 2 samples\n");
    let options = "# https://atcoder.jp/contests/abc1/tasks/abc1_a\n--time-limit 1\n--memory-limit=64\n--time-limit 2.5\n";
    let files = ["problems/abc1-a/options", "problems/abc1-a/src/main.rs", "testcases/abc1-a/sample/1.out"];
    assert_eq!(files.map(|file| project.read(file)), [options, "mine", "3\n"]);

    // Many problems have a title such as this, so other cases mean another problem.
    project.write("testcases/sum/sample/1.in", "mine");
    assert_eq!(named(&project.click(&[titled("Sum", "https://example.org/1", 1)])), ["sum-2"]);
}

#[test]
fn neither_a_repeat_nor_another_click_ends_a_batch() {
    let other = titled("Other", "https://example.org/1", 1);
    let printed = Desk::new().click(&[problem("a", 2), problem("a", 2), other, problem("b", 2)]);
    assert_eq!(named(&printed), ["abc1-a", "abc1-a", "other", "abc1-b"]);
}

#[test]
fn with_keep_only_ctrl_c_ends_the_wait() {
    let project = Desk::new();
    let (listener, port) = project.listen_with(&["--keep", "--port", "0"]);
    for letter in ["a", "b", "c"] {
        assert_eq!(post(port, JSON, &problem(letter, 1).to_string()), "200");
    }
    let (status, printed) = interrupt(listener);
    assert_eq!((status, named(&printed)), (130, vec!["abc1-a", "abc1-b", "abc1-c"]));
}

#[test]
fn the_other_address_of_localhost_is_served_or_its_holder_is_told_of() {
    let Ok(holder) = TcpListener::bind("[::1]:0") else {
        return eprintln!("skipped: this machine has no ::1");
    };
    let project = Desk::new();
    let port = holder.local_addr().unwrap().port().to_string();
    let (listener, _) = project.listen_with(&["--port", &port]);
    assert!(interrupt(listener).1.contains(&format!("another program holds port {port} on ::1")));

    let (listener, port) = project.listen();
    assert!(TcpStream::connect(("::1", port)).is_ok());
    assert_eq!(interrupt(listener), (130, String::new()));
}

#[test]
fn a_corrected_sample_is_saved_and_the_old_one_is_kept_out_of_the_cases() {
    let project = Desk::new();
    let sent = |outputs: &[&str]| {
        let mut message = problem("a", 1);
        message["tests"] = outputs.iter().map(|output| json!({ "input": "q", "output": output })).collect();
        project.click(&[message])
    };
    sent(&["1", "2"]);
    assert_eq!(sent(&["1 ", "2"]), "abc1-a: is there already, and was left as it is\n");
    let told =
        "got sample 2 anew, as it differs; the old one is in 2-input.old and 2-output.old, and sample 3\n";
    assert_eq!(sent(&["1", "two", "3"]), format!("abc1-a: is there already, and {told}"));
    sent(&["1", "II"]);
    let folder = project.path("testcases/abc1-a/sample");
    let files = ["1.out", "2.out", "3.out", "2-output.old", "2-output.old.old"];
    assert_eq!(
        files.map(|file| fs::read_to_string(folder.join(file)).unwrap().trim().to_string()),
        ["1", "II", "3", "2", "two"]
    );
    let found = judge::cases::find(&folder).unwrap();
    assert_eq!(found.cases.len(), 3);
    assert!(found.skipped.iter().all(|(file, _)| file.extension().unwrap() == "old"));

    // A sample that moves up is saved under its new number, before another takes its old one.
    sent(&["II", "new"]);
    assert_eq!(["1.out", "2.out"].map(|file| fs::read_to_string(folder.join(file)).unwrap()), ["II", "new"]);
}

#[test]
fn ctrl_c_stops_a_start_that_waits_for_cargo_and_leaves_nothing() {
    let project = Desk::new();
    project.script("bin/cargo", ": >target/asked; sleep 600").write("testcases/.keep", "");
    let before = project.contents();
    let starter = project.command(&["a", "b"]).env("PATH", project.search_path()).spawn().unwrap();
    eventually(|| project.path("target/asked").metadata().ok());
    assert_eq!(interrupt(starter).0, 130);
    assert_eq!(project.contents(), before);
}

#[test]
fn a_template_may_be_one_file() {
    let project = Desk::new();
    project.write("scripts/languages.toml", "c = { extensions = ['c'], run = '{source}' }");
    project.write("my template.c", "// PROBLEM_NAME").write("notes.txt", "");
    let template = |name: &str| project.path(name).display().to_string();
    assert_eq!(finish(project.spawn(&["--template", &template("my template.c"), "a"])).0, 0);
    assert_eq!(project.read("problems/a/main.c"), "// a");
    project.refuses(&["--template", &template("notes.txt"), "b"], "is no source in a language");
}

#[test]
fn a_sample_is_corrected_in_its_lines_and_one_that_is_no_longer_sent_is_named() {
    let project = Desk::new();
    let mut message = problem("a", 1);
    project.click(&[message.clone()]);
    message["tests"] = json!([{ "input": "1\n2\n", "output": "3\n" }]);
    let printed = project.click(&[message]);
    assert!(printed.contains("sample 1 anew") && printed.contains("sample 2 is no longer sent"), "{printed}");
    assert_eq!(project.read("testcases/abc1-a/sample/1.in"), "1\n2\n");
    assert_eq!(project.read("testcases/abc1-a/sample/2.in"), "é\n");
}
