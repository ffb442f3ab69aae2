//! A Python source cannot tell whether it was forked or started afresh.

use super::{Desk, Ran};

/// Prints all that it can find out about its start, and then spoils what it can for the next run.
const PROBE: &str = r#"
import gc, os, random, resource, signal, sys, threading
def depth():
    try:
        return depth() + 1
    except RecursionError:
        return 0
print(sys.argv, sys.path, sorted(globals()), __name__, __file__, sorted(os.environ.items()))
print(os.listdir('.'), hasattr(random, 'spoilt'), gc.isenabled(), sys.gettrace(), threading.active_count())
print(sys._getframe().f_back is None, sys.implementation.name == 'pypy' or depth())
print([(one.encoding, one.errors, one.line_buffering, one.seekable()) for one in (sys.stdin, sys.stdout, sys.stderr)])
print(resource.getrlimit(resource.RLIMIT_STACK), signal.getsignal(signal.SIGINT), len(os.listdir('/dev/fd')))
print(os.fstat(0).st_size, sys.stdin.read(), os.getpgrp() == os.getpid())
random.spoilt = os.environ['SPOILT'] = '1'
open('spoilt', 'w').close()
"#;

/// With one job, every run is forked.
fn stress(desk: &Desk, options: &str) -> Ran {
    desk.run(&format!("stress --seed 1 --runs 3 --jobs 1 --time-limit 20 {options}"), &[])
}

mod needs_python {
    use super::*;

    #[test]
    fn a_script_finds_the_same_either_way() {
        let desk = Desk::new();
        desk.write("a.py", PROBE).write("cases/1.in", "1 2\n").write("one.py", "print(1, 2)");
        desk.write("keep", "cp \"$2\" \"$DESK/$$.txt\"");
        desk.run("--cases cases --checker 'sh keep' -- a.py", &[]).is(0, "AC *");
        stress(&desk, "--generator one.py --checker 'sh keep' -- a.py").is(0, "*3 passed*").lacks("afresh");
        let files = support::files::entries(&desk.path(""))
            .into_iter()
            .filter(|file| file.extension() == Some("txt".as_ref()));
        let texts: Vec<_> = files.map(|file| std::fs::read_to_string(file).unwrap()).collect();
        assert!(texts.len() == 4 && texts[0].contains("__main__"));
        texts.iter().for_each(|text| assert_eq!(*text, texts[0]));
    }

    #[test]
    fn each_run_is_forked_with_its_own_arguments_and_random_state() {
        let desk = Desk::new();
        let generator = "import os, random, sys\nprint(os.getppid(), random.random(), *sys.argv[1:], file=open('log', 'a'))";
        desk.write("gen.py", generator).write("a.py", "print(1)");
        stress(&desk, "--generator gen.py --reference a.py -- a.py").is(0, "*");
        let log = desk.read("log");
        let runs: Vec<Vec<_>> = log.lines().take(3).map(|line| line.split(' ').collect()).collect();
        assert_eq!([runs[0][3], runs[1][3], runs[2][3]], ["1", "51", "100"]);
        assert!(runs[0][0] == runs[2][0] && runs[0][1] != runs[1][1]);

        // The hash of a string is the same only in processes that come from one interpreter.
        desk.write("gen.py", "import sys\nprint(hash('a'))");
        stress(&desk, "--generator gen.py --reference a.py -- a.py").is(0, "*3 inputs, 1 distinct*");
    }

    #[test]
    #[ignore = "slow; .ci/run runs it"]
    fn a_script_ends_in_the_same_way() {
        let desk = Desk::new();
        desk.write("one.py", "print(1)");
        for code in [
            "out = open(1, 'w')\nout.write('1')",
            // PyPy calls no finalizer at its end.
            "import os, sys\nclass A:\n    def __del__(self, write=os.write): write(1, b'1')\n\
             a = print(1) if sys.implementation.name == 'pypy' else A()",
            "import atexit\natexit.register(print, 1)",
            "import threading, time\nthreading.Thread(target=lambda: (time.sleep(0.02), print(1))).start()",
            "import sys\nprint(1)\nsys.exit()",
            "import os, sys\nclass Out:\n    write = len\n    def flush(self): os.write(1, b'1'); self.flush = int\nsys.stdout = Out()",
        ] {
            stress(desk.write("a.py", code), "--generator one.py --reference one.py -- a.py")
                .is(0, "*")
                .lacks("flaky");
        }
        for (code, end) in [
            ("import sys\nsys.exit(7)", "crashed with status 7 *"),
            ("try:\n    raise SystemExit(8)\nfinally:\n    print()", "crashed with status 8 *"),
            ("1 / 0", "crashed with status 1 *ZeroDivisionError*"),
            ("import os\nos.kill(os.getpid(), 9)", "crashed with SIGKILL *"),
            ("while True: pass", "did not finish *"),
        ] {
            stress(
                desk.write("a.py", code),
                "--generator a.py --reference one.py --helper-time-limit 1 -- one.py",
            )
            .is(2, &format!("*the generator {end}"));
        }
    }

    #[test]
    #[ignore = "slow; .ci/run runs it"]
    fn a_module_of_the_users_takes_the_place_of_a_standard_one() {
        let desk = Desk::new();
        desk.write("one.py", "print(1)").write("lib/sched.py", "print(1)").write("lib/a.py", "import sched");
        desk.write("b.py", "import sys\nsys.path.insert(0, __file__[:-4] + 'lib')\nimport sched");
        for script in ["lib/a.py", "b.py"] {
            stress(&desk, &format!("--generator one.py --reference one.py -- {script}"))
                .is(0, "*")
                .lacks("afresh");
        }
    }

    #[test]
    fn a_failure_that_comes_only_when_forked_is_not_reported() {
        let desk = Desk::new();
        desk.write("one.py", "print(1)")
            .write("a.py", "import sys\nprint(1 + ('sched' in sys.modules))\nimport sched");
        stress(&desk, "--generator one.py --reference one.py -- a.py")
            .is(0, "*3 passed*the solution may be flaky*");
    }

    #[test]
    #[ignore = "slow; .ci/run runs it"]
    fn an_interpreter_that_cannot_be_forked_is_named_and_starts_afresh() {
        let desk = Desk::new();
        desk.script("a.py", "").write("a.py", "#!/usr/bin/env python3 -E\nprint(1)");
        stress(&desk, "--generator a.py --reference a.py -- a.py").is(0, "*3 passed*a.py cannot be forked*");
    }

    #[test]
    #[cfg(target_os = "linux")]
    #[ignore = "slow; .ci/run runs it"]
    fn no_process_of_a_forked_run_outlives_it() {
        let desk = Desk::new();
        let generator = "import os, subprocess\nif os.path.exists('orphan'):\n    \
            assert not os.path.exists('/proc/' + open('orphan').read().strip())\n\
            print(subprocess.Popen(['sleep', '60'], start_new_session=True).pid, file=open('orphan', 'w'))\n\
            print(os.getppid(), file=open('server', 'w'))";
        stress(desk.write("gen.py", generator), "--generator gen.py --checker true -- true")
            .is(0, "*3 passed*");
        desk.assert_gone("orphan");
        desk.assert_gone("server");
    }
}
