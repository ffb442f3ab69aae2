#!/bin/sh
# The committed cases: our programs pass, they can judge anyone's, and known-bad solutions fail.
# shellcheck disable=SC2016 # awk expands these.
set -eu
. "$(dirname -- "$0")/../lib/testing.sh"

build --examples
expect 0 '* passed, 0 failed' script check
expect 0 '' test $(($(cat "$root"/testcases/*/*/* | wc -c))) -lt 1000000

for problem in $(problems); do
    cases=$root/testcases/$problem
    expect 0 '' test $(($(find "$cases" -name '*.in' | wc -l))) -ge 25
    expect 0 '*' script check "$problem" --time-limit 120 -- "$bin/examples/$problem-reference"
    for input in "$cases"/sample/*.in "$cases"/edge/*.in "$cases"/generated/*.in; do
        expect 0 '' "$bin/examples/$problem-validator" <"$input"
    done
    for bad in "$root/problems/$problem/examples/$problem"-bad-*.rs; do
        verdict=$(sed -n '1s|^//! Verdict: \([A-Z]*\)\..*|\1|p' "$bad")
        script check "$problem" --time-limit 0.3 -- "$bin/examples/$(basename "$bad" .rs)" >verdicts || :
        expect 0 "${verdict:?is not declared in $bad}" \
            awk '/^[A-Z]/ && $1 != "AC" && !seen[$1]++ { print $1 }' verdicts
    done
done
finish
