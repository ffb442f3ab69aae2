#!/bin/sh
# The references agree with the cases, and stress runs find and shrink the known faults.
# shellcheck disable=SC2016 # The judged shell and awk expand these.
set -eu
. "$(dirname -- "$0")/../lib/testing.sh"

build_problems
for problem in $(tested_problems); do
    expect 0 '* passed, 0 failed' script check "$problem" --jobs 2 --time-limit 120 -- "$bin/$problem-reference"
    expect 0 'seed 1*30 passed, 0 failed' script stress "$problem" --runs 30 --seed 1 --jobs 2
    for bad in "$root/problems/$problem/examples/$problem"-bad-*.rs; do
        grep -q '^//! Verdict: WA\.' "$bad" || continue
        expect 1 '*?WA  *' script stress "$problem" --seed 1 --jobs 2 -- "$bin/$(basename "$bad" .rs)"
    done
done

# shrinks_to INPUT PROBLEM ARGUMENT...
shrinks_to() {
    smallest=$1
    shift
    expect 1 "seed *input:?$smallest?expected:*found:*rerun: *" script stress "$@"
    expect 0 "$smallest" cat "$target/stress/$1.in"
}
for seed in 2 3 4; do
    shrinks_to 5 guess-number --runs 5 --seed $seed -- "$bin/guess-number-bad-middle"
done
shrinks_to '3 1' egg-drop --seed 1 -- "$bin/egg-drop-bad-bisect"
# This one crashes on a card of 77 or more, unless that is the top card.
shrinks_to '2 0 0?1 77' draw-cards --runs 5 --seed 1 -- sh -c \
    'tee deck | "$0" && awk "NR == 2 { for (i = 2; i <= NF; i++) if (\$i >= 77) exit 1 }" deck' "$bin/draw-cards"

shrinks_to '3000 1' egg-drop --seed 1 -- sh -c \
    'echo >>runs; read -r floors eggs; [ "$floors" -ge 3000 ] || echo "$floors $eggs" | "$0"' "$bin/egg-drop"
expect 0 '' test $(($(wc -l <runs))) -le 600

# This one never ends on 24 cards or more, so such a run logs only its start.
expect 1 '*?TLE *' script stress draw-cards --seed 1 --time-limit 0.2 -- sh -c \
    'echo >>started; deck=$(cat); while [ "${deck%% *}" -ge 24 ]; do :; done; echo "$deck" | "$0"; echo >>ended' \
    "$bin/draw-cards"
expect 0 '' test $(($(wc -l <started) - $(wc -l <ended))) -le 25
expect 0 '0 0 1' awk 'NR == 1 { printf "%d %d ", $2, $3 } NR == 2 { for (i = 1; i <= NF; i++) if ($i > most) most = $i; print most }' \
    "$target/stress/draw-cards.in"
finish
