#!/bin/sh
# Usage: bench.sh
#
# Times whole processes side by side, and prints a table of median times, their
# ratio and peak memory. The rows are in each problem's bench.sh. A missed
# target is marked; only outputs that disagree give status 1.
set -eu
. "$(dirname -- "$0")/lib/common.sh"

# input NAME CODE: writes an input with awk's CODE, in which random(n) is a seeded 0..n-1.
input() {
    awk "function random(n) { state = state * 48271 % 2147483647; return state % n }
        BEGIN { state = 1; $2 }" >"$1"
}

# agree INPUT PROGRAM PROGRAM
agree() {
    "$2" <"$1" >one
    "$3" <"$1" >other
    cmp -s one other || { echo "bench.sh: ${2##*/} and ${3##*/} disagree on $1" >&2 && exit 1; }
}

# row WORK PROGRAM INPUT BESIDE PROGRAM INPUT TARGET: TARGET is the highest ratio wanted.
row() {
    "$bin/examples/stopwatch" "$2" "$3" "$5" "$6" >figures || exit 2
    paste -s figures | awk -v work="$1" -v beside="$4" -v most="$7" '{
        printf "| %s | %s | %.1f / %.1f | %.3g | %s%s | %.1f / %.1f |\n",
            work, beside, $1, $3, $1 / $3, most, ($1 / $3 > most ? ", missed" : ""), $2, $4
    }'
}

[ $# -eq 0 ] || other_option "$1"
build --bins --examples
make_scratch
cd "$scratch"
echo '| Work | Beside | Time, ms | Ratio | Target | Peak MB |'
echo '| --- | --- | --- | --- | --- | --- |'
for problem in $(problems); do
    # shellcheck disable=SC2034 # The rows use these.
    ours=$bin/$problem helper=$bin/examples/$problem
    # shellcheck source=/dev/null # Each is checked as a file of its own.
    if [ -f "$root/problems/$problem/bench.sh" ]; then . "$root/problems/$problem/bench.sh"; fi
done

mkdir cases
awk 'BEGIN { for (i = 0; i < 600; i++) { file = "cases/" int(i / 2) (i % 2 ? ".in" : ".out"); print 1 >file; close(file) } }'
export root CARGO_TARGET_DIR="$target"
cat >judged <<'END'
#!/bin/sh
exec "$root/scripts/check.sh" --cases cases -- cat
END
cat >bare <<'END'
#!/bin/sh
for input in cases/*.in; do cat <"$input"; done
END
chmod +x judged bare
row 'check.sh, 300 trivial cases' ./judged /dev/null 'a shell loop that starts them' ./bare /dev/null 4
