#!/bin/sh
# Usage: bench.sh
#
# Times whole processes side by side, and prints a table of median times, their
# ratio, its spread and peak memory. The rows are in each crate's bench.sh. The
# status is 1 if two outputs disagree.
#
#   bench.sh
#   bench.sh >figures.md
set -eu
. "$(dirname -- "$(readlink -f -- "$0")")/lib/common.sh"

# input NAME CODE: writes an input with awk's CODE, in which random(n) is a seeded 0..n-1.
input() {
    awk "function random(n) { state = state * 48271 % 2147483647; return state % n }
        BEGIN { state = 1; $2 }" >"$1"
}

# program NAME CODE: writes a shell program.
program() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

# start_problem NAME: starts a problem in `project`, a copy of this one.
start_problem() {
    [ -d project ] || copy_project project
    project/scripts/new.sh "$1" >/dev/null
}

# agree INPUT PROGRAM PROGRAM
agree() {
    "$2" <"$1" >one
    "$3" <"$1" >other
    cmp -s one other || { echo "bench.sh: ${2##*/} and ${3##*/} disagree on $1" >&2 && exit 1; }
}

# row WORK PROGRAM INPUT BESIDE PROGRAM INPUT
row() {
    ./stopwatch "$2" "$3" "$5" "$6" >figures || exit 2
    awk -v work="$1" -v beside="$4" '{
        printf "| %s | %s | %.1f / %.1f | %.3g | %.0f %% | %.1f / %.1f |\n", work, beside, $1, $2, $3, $4, $5, $6
    }' figures
}

# submission_row WORK INPUT: the row for the submission of the problem at hand, beside the workspace's program.
submission_row() {
    "$root/scripts/bundle.sh" "$problem" --no-check >submission.rs 2>/dev/null && rustc -O submission.rs || exit 2
    agree "$2" ./submission "$ours"
    row "$1" ./submission "$2" "the workspace's program" "$ours" "$2"
}

offer_help /dev/null "$@"
[ $# -eq 0 ] || refuse_argument "$1"
mkdir -p "$target"
make_scratch "$target"
cd "$scratch"
bin=$scratch/bin
# These are copied, as a script that builds their crates afresh would take them away.
build "$tools" --locked --profile tools --package referee --example stopwatch
cp "$bin/stopwatch" .
build "$(view_of judge-io)" --release --examples
cp "$bin"/floor-echo "$bin"/floor-stock "$bin"/floor-sum .
export CARGO_TARGET_DIR="$target"

echo '| Work | Beside | Time, ms | Ratio | Spread | Peak MB |'
echo '| --- | --- | --- | --- | --- | --- |'
for rows in "$root"/problems/*/bench.sh "$root"/scripts/tools/*/bench.sh "$root"/scripts/referee/bench.sh; do
    problem=$(basename "$(dirname "$rows")")
    [ ! -d "$root/problems/$problem" ] || build "$(view_of "$problem")" --release --bins --examples
    # shellcheck disable=SC2034 # The rows use these.
    ours=$bin/$problem helper=$bin/$problem floor=$scratch/floor
    # shellcheck source=/dev/null # Each is checked as a file of its own.
    . "$rows"
done
