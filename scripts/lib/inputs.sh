# shellcheck shell=sh disable=SC2154 # The script that sources this sets the variables.
# Makes cases for $problem as $scratch/in and $scratch/out, with no help from its solver.

build_helpers() {
    build --example="$problem-generator" --example="$problem-validator" --example="$problem-reference"
}

# Answers the input with the reference, unless it breaks the problem's rules.
answer_if_valid() {
    "$bin/examples/$problem-validator" <"$scratch/in" 2>"$scratch/refusal" || case $? in
        2) return 1 ;;
        *) die "$problem: the validator crashed with status $?" ;;
    esac
    "$bin/examples/$problem-reference" <"$scratch/in" >"$scratch/out" ||
        die "$problem: the reference crashed with status $?"
    [ -s "$scratch/out" ] || die "$problem: the reference printed nothing"
}

# make_case SEED NUMBER COUNT: one of COUNT cases, whose size grows with NUMBER.
make_case() {
    draw=0
    while [ $((draw += 1)) -le 100 ]; do
        "$bin/examples/$problem-generator" "$1-$2-$draw" $(((100 * $2 + $3 - 1) / $3)) >"$scratch/in" ||
            die "$problem: the generator crashed with status $?"
        if answer_if_valid; then return; fi
    done
    die "$problem: the generator makes no valid input: $(cat "$scratch/refusal")"
}
