# shellcheck shell=sh disable=SC2154,SC2016 # Sourced by scripts/bench.sh, which sets the variables.

start_problem trial-bundle
main=project/problems/trial-bundle/src/main.rs

cp "$root/problems/judge-io/examples/floor-stock.rs" $main
project/scripts/bundle.sh trial-bundle >stock.rs 2>/dev/null && rustc -O --edition 2024 stock.rs || exit 2
input list 'n = 10 ^ 6; print n; while (n--) printf "%d%s", random(10 ^ 9), (n % 2 ? " " : "\n")'
agree list ./stock "$floor-stock"
row "a submission's \`input!\`, 10^6 numbers" ./stock list proconio "$floor-stock" list

cat >$main <<'END'
use itertools::Itertools;

fn main() {
    proconio::input! { n: usize, a: [i64; n] }
    println!("{}", a.iter().sorted().dedup().tuple_windows().map(|(a, b)| b - a).join(" "));
}
END
echo 4 7 1 3 1 >project/testcases/trial-bundle/sample/1.in
echo 2 4 >project/testcases/trial-bundle/sample/1.out
program bundled "echo '// an edit' >>$main"'
exec project/scripts/bundle.sh trial-bundle codeforces >bundled.rs 2>/dev/null'
program compiled 'exec rustc -O --edition 2024 -A warnings bundled.rs -o bundled.exe'
./bundled
row 'bundle.sh after an edit of an itertools solution' ./bundled /dev/null '`rustc -O` on its file' ./compiled /dev/null

if python3 --version >/dev/null; then
    mkdir -p modules/library modules/cases
    for name in a b c d e; do
        input modules/library/$name.py 'for (i = 0; i < 50; i++) printf "def f%d(n):\n    return n + %d\n\n\n", i, i'
    done
    printf 'from library import a, b, c, d, e\n\nprint(e.f1(int(input())))\n' >modules/main.py
    echo 1 >modules/cases/1.in
    echo 2 >modules/cases/1.out
    for script in bundle check; do
        program $script "cd modules && echo '# an edit' >>main.py && exec ../project/scripts/$script.sh main.py --cases cases 2>/dev/null"
    done
    row 'bundle.sh after an edit of Python with five modules' ./bundle /dev/null check.sh ./check /dev/null
fi
