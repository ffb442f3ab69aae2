#!/bin/sh
# Usage: test.sh
#
# Runs every test of the project: Cargo's, then each file in scripts/tests.
# Needs only a Rust toolchain.
set -eu
. "$(dirname -- "$0")/lib/common.sh"

[ $# -eq 0 ] || other_option "$1"
cd "$root"
export CARGO_TARGET_DIR="$target"
failed=''

cargo test --quiet --workspace --no-fail-fast || failed=' cargo'
for file in scripts/tests/*.sh; do
    "$file" || failed="$failed $file"
done
[ -n "$failed" ] || { echo 'all tests passed' && exit; }
echo "failed:$failed"
exit 1
