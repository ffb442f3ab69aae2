# shellcheck shell=sh disable=SC2154,SC2016 # Sourced by scripts/bench.sh, which sets the variables.

export root
mkdir cases
awk 'BEGIN {
    for (i = 0; i < 2000; i++) { file = "cases/" int(i / 2) (i % 2 ? ".in" : ".out"); print 1 >file; close(file) }
}'
program bare 'for input in cases/*.in; do cat <"$input"; done'
program judged 'exec "$root/scripts/check.sh" --jobs "$JOBS" --cases cases -- cat'
export JOBS=1
./judged >/dev/null
row 'check.sh, 1,000 trivial cases' ./judged /dev/null 'a shell loop that starts them' ./bare /dev/null
JOBS=2
row 'the same with `--jobs 2`' ./judged /dev/null 'that loop' ./bare /dev/null

mkdir large
input large/1.in 'for (i = 0; i < 5 * 10 ^ 6; i++) print 10 ^ 8 + random(9 * 10 ^ 8)'
program judged '"$root/scripts/check.sh" --cases large -- cat; [ $? = "$STATUS" ]'
program bare 'diff -b large/1.out large/1.in; [ $? = "$STATUS" ]'
cp large/1.in large/1.out
export STATUS=0
row 'check.sh, a right output of 50 MB' ./judged /dev/null '`diff -b`' ./bare /dev/null
sed '$s/./0/' large/1.in >large/1.out
STATUS=1
row 'the same with its last line wrong' ./judged /dev/null '`diff -b`' ./bare /dev/null

build "$(view_of guess-number)" --release --bins --examples
cp "$bin/guess-number" solution
for role in generator reference; do cp "$bin/guess-number-$role" $role; done

# stress_row WORK GENERATOR REFERENCE SOLUTION OPTION...: the shell loop starts `python` for a .py, and `sum` for sum.cpp.
stress_row() {
    work=$1 generator=$2 reference=$3 solution=$4
    shift 4
    program judged "exec \"\$root/scripts/stress.sh\" --runs 1000 --seed 1 $* \\
        --generator $generator --reference $reference -- $solution"
    program bare "$(echo "run=0
        while [ \$run -lt 1000 ]; do
            $generator \$run \$((1 + run % 200 / 2)) >input && $reference <input >expected && $solution <input >found &&
                cmp expected found && run=\$((run + 1)) || exit
        done" | sed 's|[a-z]*\.py|"$python" &|g; s|sum\.cpp|./sum|')"
    ./judged >/dev/null 2>&1
    row "$work" ./judged /dev/null 'a shell loop with `cmp`' ./bare /dev/null
}
stress_row 'stress.sh, 1,000 passing runs of three compiled programs' ./generator ./reference ./solution

cat >gen.py <<'END'
import random, sys

seed, size = map(int, sys.argv[1:])
random.seed(seed)
n = random.randint(1, size)
print(n)
print(*(random.randint(1, 100) for _ in range(n)))
END
printf 'input()\nprint(sum(map(int, input().split())))\n' | tee brute.py >main.py
cat >sum.cpp <<'END'
#include <bits/stdc++.h>
int main() { int n, sum = 0; std::cin >> n; for (int term; n-- && std::cin >> term;) sum += term; std::cout << sum << "\n"; }
END
# The loop does not pay for a shim such as pyenv's.
if python=$(python3 -c 'import sys; print(sys.executable)') && g++ -O2 sum.cpp -o sum; then
    export python
    stress_row 'the same for `gen.py`, `brute.py` and C++' gen.py brute.py sum.cpp
    stress_row 'those with `--jobs 1`' gen.py brute.py sum.cpp --jobs 1
    stress_row 'the same for three in Python' gen.py brute.py main.py
fi

cat >main.cpp <<'END'
#include <bits/stdc++.h>
int main() { long long n; std::cin >> n; std::cout << n << "\n"; }
END
if g++ -O2 main.cpp -o built; then
    edit='echo "// $$" >>main.cpp'
    program bare "$edit && g++ -O2 -std=gnu++2b -DONLINE_JUDGE main.cpp -o built && exec ./built"
    for option in --debug ''; do
        program judged "$edit"' && exec "$root/scripts/check.sh" --cases cases/0.in '"$option -- main.cpp"
        ./judged >/dev/null 2>&1
        row "check.sh ${option:+$option }after an edit of C++" ./judged /dev/null '`g++` and a run' ./bare cases/0.in
    done
    echo '#include <bits/stdc++.h>' >template.hpp
    printf '#define PROBLEM "https://example.org/1"\n#pragma GCC optimize("O3")\n#include "template.hpp"\n' >usual.cpp
    sed 1d main.cpp >>usual.cpp
    for name in judged bare; do program usual-$name "$(sed '1d; s/main.cpp/usual.cpp/g' $name)"; done
    ./usual-judged >/dev/null 2>&1
    row 'the same under a macro, a pragma and a template' ./usual-judged /dev/null '`g++` and a run' ./usual-bare cases/0.in
    program judged 'exec "$root/scripts/check.sh" --cases cases/0.in -- main.cpp'
    program bare 'exec "$root/scripts/check.sh" --cases cases/0.in -- ./built'
    ./judged >/dev/null
    row 'check.sh on C++ with no edit' ./judged /dev/null 'the check of its binary' ./bare /dev/null
    program judged 'exec "$root/scripts/run.sh" main.cpp'
    row 'run.sh on C++ with no edit' ./judged cases/0.in 'its binary' ./built cases/0.in
fi

start_problem trial-edit
echo 1 1 >project/testcases/trial-edit/sample/1.in
echo 1 >project/testcases/trial-edit/sample/1.out
edit='echo "// $$" >>problems/trial-edit/src/main.rs'
program judged "cd project && $edit && exec scripts/check.sh trial-edit"
program bare "cd project && $edit && exec cargo run --quiet --release --package trial-edit <testcases/trial-edit/sample/1.in"
./judged >/dev/null
./bare >/dev/null
./judged >/dev/null
row 'check.sh after an edit' ./judged /dev/null '`cargo run`' ./bare /dev/null

# The same problem in `crowd`, beside 2,000 others. Each checkout has a target folder of its own.
cp -R project crowd
awk -v template=project/problems/trial-edit 'BEGIN {
    for (i = 0; i < 2000; i++) {
        folder = "crowd/problems/other-" i
        print "mkdir -p " folder "/src crowd/testcases/other-" i "/sample"
        print "cp " template "/src/main.rs " folder "/src"
        print "sed s/trial-edit/other-" i "/ " template "/Cargo.toml >" folder "/Cargo.toml"
    }
}' | sh -e
for script in check bundle; do
    for checkout in crowd project; do
        program "in-$checkout" "cd $checkout && $edit && exec scripts/$script.sh trial-edit 2>/dev/null"
        CARGO_TARGET_DIR='' "./in-$checkout" >/dev/null
    done
    CARGO_TARGET_DIR='' row "$script.sh after an edit, beside 2,000 problems" ./in-crowd /dev/null \
        'beside none' ./in-project /dev/null
done
