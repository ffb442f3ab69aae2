#!/bin/sh
# A problem of one's own, from new.sh to a submission.
set -eu
. "$(dirname -- "$0")/../lib/testing.sh"

move_to_copy
find copy | sort >before
for name in '' 1st 'a b' ../a a/b a.b é 'a
b'; do
    expect 2 'new.sh: a NAME is a letter, *' script new "$name"
done
for name in egg-drop Egg_Drop judge-io referee proconio egg-drop-reference test examples; do
    expect 2 "new.sh: the name '$name' is taken" script new "$name"
done
find copy | sort >after
expect 0 '' diff before after

expect 0 '*problems/trial-new/src/main.rs*testcases/trial-new/sample/1.in*' script new trial-new
expect 2 "new.sh: the name 'trial-new' is taken" script new trial-new
expect 2 'check.sh: no cases in trial-new; save a sample as *' script check trial-new
expect 2 'stress.sh: trial-new has no generator; write *' script stress trial-new

# It counts the walls of a grid, and is wrong where two touch.
cat >copy/problems/trial-new/src/main.rs <<'END'
use proconio::{fastout, input, marker::Chars};

#[fastout]
fn main() {
    input! { h: usize, _w: usize, s: [Chars; h] }
    let walls = |row: &Vec<char>| row.split(|&c| c == '.').filter(|run| !run.is_empty()).count();
    println!("{}", s.iter().map(walls).sum::<usize>());
}
END
printf '2 3\n#.#\n.#.\n' >copy/testcases/trial-new/sample/1.in
echo 3 >copy/testcases/trial-new/sample/1.out
cat >copy/problems/trial-new/generator.awk <<'END'
function random(n) { state = state * 48271 % 2147483647; return state % n }
BEGIN {
    state = ARGV[1] + 1
    print h = 1 + random(9), w = 1 + random(9)
    for (cell = 1; cell <= h * w; cell++) printf "%s%s", (random(2) ? "#" : "."), (cell % w ? "" : "\n")
}
END
echo "--generator 'awk -f generator.awk' --reference 'tr -cd \"#\" | wc -c | tr -d \" \"' --time-limit 20" \
    >copy/problems/trial-new/options
expect 0 'AC  trial-new/sample/1 *1 passed, 0 failed' script check trial-new
expect 1 '*input:?1 2?##?expected:?2?found:?1?WA *' script stress trial-new --seed 1
script bundle trial-new codeforces >submission.rs 2>notes
expect 0 'bundle.sh: the file passes 1 of 1 cases; it has * bytes' cat notes
expect 0 '' rustc --edition 2024 submission.rs
expect 0 '*1 passed, 0 failed' script check trial-new -- ./submission

# The others go on working while it does not compile.
echo 'fn main() {' >copy/problems/trial-new/src/main.rs
expect 2 '*check.sh: the build failed' script check trial-new
expect 2 'error*1 passed, 0 failed?check.sh: the build failed for trial-new' script check trial-new guess-number/sample/1

finish
