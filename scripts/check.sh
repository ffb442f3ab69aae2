#!/bin/sh
# Usage: check.sh [PROBLEM[/GROUP[/NAME]]...] [OPTION...] [-- COMMAND...]
#
# Judges our programs on their cases, or any COMMAND. Given only a PROBLEM, a
# COMMAND gets its sample, edge and generated groups.
#
#   --cases DIR           judge the pairs NAME.in + NAME.out (or NAME.ans) under
#                         DIR, or one NAME.in; needs one PROBLEM or a COMMAND
#   --time-limit SECONDS  processor time (2); the clock allows 3 times that
#   --memory-limit MB     peak resident memory (256)
#   --tolerance EPS       absolute or relative error allowed where the expected
#                         token has a decimal point
#
# Exit status: 0 all passed, 1 a case failed, 2 the call or the cases are wrong.
set -eu
. "$(dirname -- "$0")/lib/common.sh"
. "$root/scripts/lib/judging.sh"

selectors='' cases='' passed=0 failed=0

operand() {
    need_problem "${1%%/*}"
    selectors=$selectors$(quote "${1%/}")
}

option() {
    [ "$1" = --cases ] || other_option "$1"
    [ -z "$cases" ] || die '--cases is given twice'
    [ -e "$2" ] || die "--cases: no such folder '$2'"
    cases=$2
}

# walk ACTION PATH: runs ACTION on each case at or under PATH.
walk() {
    if [ -d "$2" ]; then
        { [ -r "$2" ] && [ -x "$2" ]; } || die "cannot read $2"
        for entry in "${2%/}"/*; do walk "$1" "$entry"; done
    else
        case $2 in *.in) "$1" "$2" ;; esac
    fi
}

# each_case ACTION SELECTOR: runs ACTION on each case that SELECTOR names.
each_case() {
    problem=${2%%/*} path=$root/testcases/$2
    if [ -n "$cases" ]; then
        walk "$1" "$cases"
    elif [ -n "$command" ] && [ "$2" = "$problem" ]; then
        for standard in sample edge generated; do walk "$1" "$path/$standard"; done
    elif [ -e "$path.in" ]; then
        walk "$1" "$path.in"
    else
        walk "$1" "$path"
    fi
}

find_expected() {
    expected=${1%.in}.out
    [ -f "$expected" ] || expected=${1%.in}.ans
}

inspect() {
    find_expected "$1"
    { [ -f "$1" ] && [ -r "$1" ]; } || die "cannot read $1"
    [ -f "$expected" ] || die "$1 has no expected output (.out or .ans)"
    [ -r "$expected" ] || die "cannot read $expected"
    if [ -f "${1%.in}.ans" ] && [ "$expected" != "${1%.in}.ans" ]; then
        cmp -s "$expected" "${1%.in}.ans" || die "$1 has a .out and a .ans that differ"
    fi
    count=$((count + 1))
}

judge() {
    find_expected "$1"
    if [ -n "$cases" ]; then
        name=${1#"${cases%/}"/} group=${selector#*/}
    else
        name=${1#"$root"/testcases/} group=${1#"$root"/testcases/*/}
    fi
    name=${name%.in} group=${group%%/*}
    if passes -- "$name" "$1" "$expected"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        if [ -n "$cases" ]; then show_rerun ${selector:+"$selector"} --cases "$1"; else show_rerun "$name"; fi
    fi
}

parse_arguments "$@"
eval "set -- $selectors"
if [ -n "$cases" ]; then
    { [ $# -le 1 ] && [ -n "$selectors$command" ]; } || die '--cases needs one PROBLEM or a COMMAND'
    set -- "${1-}"
    case $1 in */*) [ -d "$root/testcases/$1" ] || die "unknown group '$1'" ;; esac
elif [ $# -eq 0 ]; then
    [ -z "$command" ] || die 'a COMMAND needs a PROBLEM or --cases'
    for problem in $(problems); do set -- "$@" "$problem"; done
    [ $# -gt 0 ] || die "no cases in $root/testcases"
fi

programs=--bin=referee
for selector; do
    count=0
    each_case inspect "$selector"
    [ "$count" -gt 0 ] || die "no cases in ${cases:-$selector}"
    [ -n "$command" ] || programs="$programs --bin=$problem"
done
eval "build $programs"
for selector; do each_case judge "$selector"; done
echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
