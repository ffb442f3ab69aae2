#!/bin/sh
# 30,000 cases are judged whole, and in little more memory than their names take.
set -eu
. "$(dirname -- "$0")/../lib/testing.sh"

script check --version >/dev/null
tool=$target/scripts/referee
mkdir cases
awk 'BEGIN {
    for (i = 0; i < 60000; i++) { file = "cases/" int(i / 2) (i % 2 ? ".in" : ".out"); print 1 >file; close(file) }
}'
: >outer.in
echo '30000 passed, 0 failed' >outer.out
# shellcheck disable=SC2016 # The judged shell expands it.
expect 0 'AC *' "$tool" --cases outer.in --time-limit 600 --memory-limit 45 -- \
    sh -c '"$0" --cases cases --jobs 2 -- cat | tail -n 1' "$tool"
finish
