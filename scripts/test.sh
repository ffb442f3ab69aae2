#!/bin/sh
# Usage: test.sh
#
# Runs the files in scripts/tests and Cargo's tests, all but the slow ones that
# .ci/run adds. A problem takes part once it has a folder `tests`.
set -eu
. "$(dirname -- "$(readlink -f -- "$0")")/lib/common.sh"

offer_help /dev/null "$@"
[ $# -eq 0 ] || refuse_argument "$1"
cd "$root"
export CARGO_TARGET_DIR="$target"
failed=''

for need in cpp:g++ python:python3 java:javac; do
    ! "${need#*:}" --version >/dev/null 2>&1 || continue
    echo "skipping the tests in needs_${need%:*}, for want of ${need#*:}"
    set -- "$@" --skip "needs_${need%:*}"
done

# The scripts are tested on this one build too: it stands in for their own tools, in a target folder apart.
build "$(tested_crates)" --profile test --workspace --bins --examples --tests
export BUILT="${bin%/deps}"
mkdir -p "$target/tested/installed"
for tool in referee bundler problem-starter; do
    # shellcheck disable=SC2016 # That script expands it.
    printf '#!/bin/sh\nexec "$BUILT/%s" "$@"\n' $tool >"$target/tested/installed/$tool"
    chmod +x "$target/tested/installed/$tool"
done
printf '%s\n' scripts/tests/*.sh | grep -v /slow- | CARGO_TARGET_DIR=$target/tested xargs -n 1 -P 2 sh &
scripts=$!

# Many tests mostly wait.
cargo_among "$(tested_crates)" test --workspace --no-fail-fast -- --test-threads 6 "$@" || failed=' cargo'
wait $scripts || failed="$failed scripts"
[ -n "$failed" ] || { echo 'all tests passed' && exit; }
echo "failed:$failed"
exit 1
