#!/bin/sh
# Usage: generate.sh [PROBLEM...]
#
# Rewrites the `generated` group of each PROBLEM, or of all: seeded inputs, and
# the reference's outputs. If a program crashes, no case changes.
set -eu
. "$(dirname -- "$0")/lib/common.sh"
. "$root/scripts/lib/inputs.sh"

SEED=77 CASES=20

for problem; do
    case $problem in -*) other_option "$problem" ;; *) need_problem "$problem" ;; esac
done
chosen=${*:-$(problems)}
make_scratch

for problem in $chosen; do
    build_helpers
    mkdir -p "$scratch/new/$problem"
    number=0
    while [ $((number += 1)) -le $CASES ]; do
        make_case $SEED "$number" $CASES
        for end in in out; do
            mv "$scratch/$end" "$scratch/new/$problem/$(printf %02d "$number").$end" || exit 2
        done
    done
done

for new in "$scratch"/new/*; do
    cases=$root/testcases/${new##*/}
    { rm -rf "$cases/.new" && mv "$new" "$cases/.new"; } || die "cannot write in $cases"
    { rm -rf "$cases/generated" && mv "$cases/.new" "$cases/generated"; } || die "cannot write in $cases"
    echo "${new##*/}: wrote $CASES cases"
done
