# shellcheck shell=sh disable=SC2034 # The test that sources this uses the variables.
# What the files in scripts/tests share. Each works in a folder of its own, with spaces in its path.

. "$(dirname -- "$0")/../lib/common.sh"
# What a test saves must not replace the user's. test.sh has chosen such a target folder already.
[ -n "${BUILT-}" ] || target=$target/tested/alone
make_scratch "${TMPDIR:-/tmp}"
mkdir "$scratch/it's here" "$scratch/temporary files"
cd "$scratch/it's here" || exit 2
export CARGO_TARGET_DIR="$target" TMPDIR="$scratch/temporary files"
passed=0 failed=0

# script NAME ARGUMENT...: runs a script, under $TEST_SHELL if that is set.
script() {
    name=$1
    shift
    ${TEST_SHELL:-sh} "$root/scripts/$name.sh" "$@"
}

# expect STATUS PATTERN COMMAND...: the command ends so, and all it prints matches the pattern.
expect() {
    wanted=$1 pattern=$2 ended=0
    shift 2
    printed=$("$@" 2>&1) || ended=$?
    # shellcheck disable=SC2254 # It is meant as a pattern.
    case $ended:$printed in
        "$wanted":$pattern) passed=$((passed + 1)) ;;
        *)
            failed=$((failed + 1))
            printf 'FAILED: %s\nwanted status %s and: %s\ngot status %s and: %s\n\n' \
                "$*" "$wanted" "$pattern" "$ended" "$printed"
            ;;
    esac
}

# Prints the name of each crate that has both tests and cases.
tested_problems() {
    for crate in $(tested_crates); do
        [ ! -d "$root/testcases/$crate" ] || echo "$crate"
    done
}

# Builds those problems, and sets $bin to a folder with their programs and examples. test.sh has done it already.
build_problems() {
    bin=${BUILT:-$scratch/bin}
    # shellcheck disable=SC2046 # Each name is one word.
    [ -n "${BUILT-}" ] || build "$(view_of $(tested_crates))" --profile test --bins --examples
}

# Makes the scripts run in a copy of the project, which shares the target folder.
move_to_copy() {
    copy_project copy testcases
    root=$PWD/copy
}

finish() {
    expect 0 '' ls -A "$TMPDIR"
    echo "${0##*/}: $passed passed, $failed failed"
    [ "$failed" -eq 0 ]
}
