#!/bin/sh
# stress.sh and generate.sh.
# shellcheck disable=SC2016 # awk expands these.
set -eu
. "$(dirname -- "$0")/../lib/testing.sh"

build --bins --examples
for problem in $(problems); do
    expect 0 'seed 1?30 passed, 0 failed' script stress "$problem" --runs 30 --seed 1
done

# From here on the scripts run in a copy of the project that builds nothing, so programs can be swapped.
mkdir -p copy/target/release/examples tools
cp -R "$root/scripts" "$root/problems" "$root/testcases" copy
cp "$bin/referee" "$bin/guess-number" copy/target/release
printf '#!/bin/sh\n' >tools/cargo
chmod +x tools/cargo
root=$PWD/copy PATH=$PWD/tools:$PATH CARGO_TARGET_DIR=copy/target

restore_helpers() {
    for role in generator validator reference; do cp "$bin"/examples/*-$role copy/target/release/examples; done
}
# swap PROBLEM-ROLE CODE: makes that helper, and no other, run the shell code.
swap() {
    restore_helpers
    printf '#!/bin/sh\n%s\n' "$2" >"copy/target/release/examples/$1"
}
restore_helpers

# shrinks_to INPUT PROBLEM ARGUMENT...
shrinks_to() {
    smallest=$1
    shift
    expect 1 "seed *input:?$smallest?expected:*found:*rerun: *" script stress "$@"
    expect 0 "$smallest" cat "copy/target/stress/$1.in"
}
shrinks_to 12 guess-number --seed 1 -- "$bin/examples/guess-number-bad-shifted"
for seed in 1 2 3; do
    shrinks_to 5 guess-number --runs 2 --seed $seed -- "$bin/examples/guess-number-bad-middle"
done
expect 0 6 cat copy/target/stress/guess-number.out
shrinks_to '3 1' egg-drop --runs 5 --seed 1 -- "$bin/examples/egg-drop-bad-bisect"
# This one crashes on a card of 77 or more, unless that is the top card.
shrinks_to '2 0 0?1 77' draw-cards --runs 5 --seed 1 -- sh -c \
    'tee deck | "$0" && awk "NR == 2 { for (i = 2; i <= NF; i++) if (\$i >= 77) exit 1 }" deck' "$bin/draw-cards"
expect 1 '*input:?1?expected:?0?found:?TLE *' script stress guess-number --time-limit 0.05 -- sleep 60

expect 2 "*--runs: expected a number in *, found '0'" script stress guess-number --runs 0
expect 2 '*expected a PROBLEM; choose from *' script stress
expect 2 '*cannot run "./absent"*' script stress guess-number -- ./absent
swap guess-number-reference "sleep 1; exec '$bin/guess-number'"
expect 0 '*1 passed, 0 failed' script stress guess-number --runs 1 --time-limit 0.2

echo 'an old case' >copy/testcases/egg-drop/generated/01.in
cp -R copy/testcases before
# breaks ROLE CODE MESSAGE
breaks() {
    swap "guess-number-$1" "$2"
    expect 2 "*guess-number: the $1 $3" script stress guess-number
    expect 2 "generate.sh: guess-number: the $1 $3" script generate egg-drop guess-number
    expect 0 '' diff -r before copy/testcases
}
breaks generator 'echo 5; exit 1' 'crashed with status 1'
breaks generator 'echo 201' 'makes no valid input: *'
breaks validator 'exit 101' 'crashed with status 101'
breaks reference 'read -r n; echo 0; [ "$n" -lt 0 ]' 'crashed with status 1'
breaks reference '' 'printed nothing'

expect 0 'egg-drop: wrote 20 cases' script generate egg-drop
expect 0 '2 1' cat copy/testcases/egg-drop/generated/01.in
finish
