#!/bin/sh
# Usage: stress.sh PROBLEM [--runs N] [--seed S] [OPTION...] [-- COMMAND...]
#
# Runs our program, or any COMMAND, against the reference on random inputs,
# small ones first. Shrinks the first failure, and saves it as
# stress/PROBLEM.in and .out under Cargo's target folder.
#
#   --runs N    how many inputs (200)
#   --seed S    the same S and N give the same inputs (the current time)
#   OPTION      --time-limit, --memory-limit or --tolerance, as in check.sh
#
# Exit status: 0 all passed, 1 an input failed, 2 the call is wrong or the
# generator or the reference crashed.
set -eu
. "$(dirname -- "$0")/lib/common.sh"
. "$root/scripts/lib/judging.sh"
. "$root/scripts/lib/inputs.sh"
. "$root/scripts/lib/shrink.sh"

problem='' group='' runs=200 seed=$(date +%s)

operand() {
    [ -z "$problem" ] || die 'expected only one PROBLEM'
    need_problem "$1"
    problem=$1
}

option() {
    case $1 in
        --runs) runs=$2 ;;
        --seed) seed=$2 ;;
        *) other_option "$1" ;;
    esac
}

# Judges $scratch/in. A failure is saved at once, so that Ctrl-C keeps the smallest so far.
fails() {
    if passes --save "$scratch/output" -- "$problem" "$scratch/in" "$scratch/out" >"$scratch/verdict"; then
        return 1
    fi
    { mkdir -p "$target/stress" && cp "$scratch/in" "$saved.in" && cp "$scratch/out" "$saved.out" &&
        mv "$scratch/output" "$scratch/found" && mv "$scratch/verdict" "$scratch/failure"; } || exit 2
}

show() {
    echo "$1:"
    head -c 8000 "$2" | awk 'NR <= 20 { print } END { if (NR > 20) print "..." }'
    bytes=$(($(wc -c <"$2")))
    [ "$bytes" -le 8000 ] || echo "(cut: $bytes bytes in all)"
}

parse_arguments "$@"
[ -n "$problem" ] || ask_for_problem 'expected a PROBLEM'
[ -n "$seed" ] || die '--seed needs a value'
case $runs in '' | 0* | *[!0-9]* | ??????????*) die "--runs: expected a number in 1..999999999, found '$runs'" ;; esac
build_helpers
if [ -n "$command" ]; then build --bin=referee; else build --bin=referee --bin="$problem"; fi
make_scratch
saved=$target/stress/$problem run=0

printf 'seed %s\n' "$seed"
while [ $((run += 1)) -le "$runs" ]; do
    make_case "$seed" "$run" "$runs"
    if fails; then
        printf 'run %s of %s failed; shrinking it in %s\n' "$run" "$runs" "$saved.in"
        shrink
        show input "$saved.in"
        show expected "$saved.out"
        show found "$scratch/found"
        cat "$scratch/failure"
        show_rerun "$problem" --cases "$saved.in"
        exit 1
    fi
done
echo "$runs passed, 0 failed"
