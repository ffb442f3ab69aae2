#!/bin/sh
# The verdicts on how a program runs, and that nothing outlives it.
# shellcheck disable=SC2016 # The judged shell expands these.
set -eu
. "$(dirname -- "$0")/../lib/testing.sh"

# judge CODE [OPTION...]
judge() {
    code=$1
    shift
    script check --cases case.in "$@" -- sh -c "$code"
}
echo 1 >case.in
echo 1 >case.out

expect 0 'AC  case *[0-9].[0-9][0-9][0-9] s *[0-9].[0-9] MB
1 passed, 0 failed' judge 'echo noise >&2; cat'
expect 1 'RE *exit status 3*stderr: last words*' judge 'cat; yes | head -n 99999 >&2; echo last words >&2; exit 3'
expect 1 'RE *killed by SIGSEGV*stderr: oops*' judge 'cat; echo oops >&2; kill -SEGV $$'
expect 1 'TLE *over the limit of 0.3 s of processor time*' judge 'cat; while :; do :; done' --time-limit 0.3
expect 1 'TLE *processor time*' judge 'cat; (while :; do :; done) & wait' --time-limit 0.3
expect 1 'TLE *stopped by the clock*' judge 'cat; exec >&- 2>&-; sleep 60' --time-limit 0.1
expect 0 'AC *' judge 'sleep 1; cat' --time-limit 0.9
expect 1 'OLE *64 MB on standard output*' judge yes --time-limit 20
expect 1 'OLE *64 MB on standard error*' judge 'cat; yes >&2' --time-limit 20

hog='dd if=/dev/zero of=/dev/null bs=50000k count'
expect 1 'MLE *memory limit of 30 MB*' judge "cat; $hog=1" --memory-limit 30
expect 1 'MLE *' judge "$hog=1; exit 1" --memory-limit 30
expect 1 'MLE *' judge "$hog=999999 & $hog=999999" --memory-limit 80 --time-limit 20
expect 0 'AC *' judge "cat; $hog=1" --memory-limit 80

# Signal 0 finds a process unless it is gone.
expect_gone() { expect 1 '' sh -c "[ -s child ] || exit 2; kill -0 $(cat child) 2>/dev/null" && rm child; }
expect 0 'AC *' judge 'sleep 60 & echo $! >child; cat'
expect_gone
if [ "$(uname)" = Linux ]; then
    expect 0 'AC *' judge 'setsid sh -c "echo \$\$ >child; exec sleep 60" & until [ -s child ]; do :; done; cat'
    expect_gone
fi

# Ctrl-C goes to a whole process group. The referee gives this stand-in for a terminal one of its own.
cat >terminal <<'END'
trap : INT
"$@" -- sh -c 'sleep 60 & echo $! >child; kill -s INT -- "-$0"; wait' $$ >/dev/null
[ $? = 130 ] && ! kill -0 "$(cat child)" && cat
END
build --bin=referee --examples
for name in check stress; do
    # shellcheck disable=SC2086 # TEST_SHELL may be two words.
    expect 0 'AC *' script check --cases case.in --time-limit 60 --memory-limit 9999 -- \
        sh terminal ${TEST_SHELL:-sh} "$root/scripts/$name.sh" guess-number
done

awk 'BEGIN { for (i = 0; i < 2000000; i++) print i }' >case.in
cp case.in case.out
expect 0 'AC *' judge cat --memory-limit 12
echo 1 >case.out
expect 0 'AC *' judge 'echo 1'
expect 2 '*"case.out" changed while the command ran' judge 'echo 22 | tee case.out'
finish
