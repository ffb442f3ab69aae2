#!/bin/sh
# What the scripts add to the referee: help, building, and working however they are called.
# shellcheck disable=SC2016 # The judged shell expands these.
set -eu
. "$(dirname -- "$0")/../lib/testing.sh"

build_problems
mkdir links
for name in bench bundle check generate new run stress test; do
    ln -s "$root/scripts/$name.sh" "links/$name.sh"
    # shellcheck disable=SC2086 # TEST_SHELL may be two words.
    expect 0 "Usage: $name.sh*" ${TEST_SHELL:-sh} "links/$name.sh" --help
    for word in --fast --install --view; do
        expect 2 "$name.sh: unknown argument '$word'; see --help" script "$name" $word
    done
done
expect 0 'AC  guess-number/sample/1 *1 passed, 0 failed' links/check.sh guess-number/sample/1
expect 0 'AC  egg-drop/uva/*AC  guess-number/sample/1 *' script check egg-drop/uva/ guess-number/sample/1
expect 2 "check.sh: unknown problem 'judge-io'; choose from *egg-drop*" script check judge-io
expect 0 'referee [0-9]*' script check --version
expect 2 '*check.sh: the build failed' env RUSTC=false "$root/scripts/check.sh" egg-drop

expect 0 'bundle.sh: the file passes *// Problem: egg-drop. Judge: leetcode-887.*' script bundle egg-drop leetcode-887

expect 0 14 sh -c 'echo 100 2 | "$0" egg-drop' "$root/scripts/run.sh"

echo 1 >case.in
echo 1 >case.out
expect 0 'AC  case *' script check --cases . -- 'head -n 1'
expect 1 'WA  case *found    "--help"*' script check --cases . -- printf %s --help
expect 2 'check.sh: cannot write output*' sh -c '"$0" --cases . -- cat >&-' "$root/scripts/check.sh"

# Ctrl-C goes to a whole process group. The referee gives this stand-in for a terminal one of its own.
cat >terminal <<'END'
trap : INT
"$@" -- sh -c 'sleep 60 & echo $! >child; kill -s INT -- "-$0"; wait' $$ >/dev/null
[ $? = 130 ] && ! kill -0 "$(cat child)" && cat
END
for name in check stress; do
    # shellcheck disable=SC2086 # TEST_SHELL may be two words.
    expect 0 'AC *' script check --cases case.in --time-limit 900 --memory-limit 9999 -- \
        sh terminal ${TEST_SHELL:-sh} "$root/scripts/$name.sh" guess-number
done

expect 0 'seed 1?2 passed, 0 failed' script stress guess-number --runs 2 --seed 1 --time-limit 20
expect 0 'seed *200 passed, 0 failed' script stress --generator 'echo' --reference cat --time-limit 20 -- cat
for bad in middle:5 shifted:12; do
    expect 1 "seed 1*input:?${bad#*:}?expected:*rerun: *" \
        script stress guess-number --seed 1 --time-limit 20 -- "$bin/guess-number-bad-${bad%:*}"
done
finish
