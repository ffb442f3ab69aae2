#!/bin/sh
# Usage: test.sh
#
# Runs Cargo's tests, then the files in scripts/tests, all but the slow ones that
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
cargo_among "$(tested_crates)" test --workspace --no-fail-fast -- "$@" || failed=' cargo'
printf '%s\n' scripts/tests/*.sh | grep -v /slow- | xargs -n 1 -P 2 sh || failed="$failed scripts"
[ -n "$failed" ] || { echo 'all tests passed' && exit; }
echo "failed:$failed"
exit 1
