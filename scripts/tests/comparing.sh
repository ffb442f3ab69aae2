#!/bin/sh
# What check.sh takes for the same output, and how it shows a difference.
set -eu
. "$(dirname -- "$0")/../lib/testing.sh"

# compare EXPECTED FOUND [OPTION...], both as printf's %b writes them.
compare() {
    printf %b "$1" >case.out
    printf %b "$2" >case.in
    shift 2
    script check --cases . "$@" -- cat
}
same() { expect 0 'AC  case *1 passed, 0 failed' compare "$@"; }
differ() {
    shown=$1
    shift
    expect 1 "WA  case *$shown*0 passed, 1 failed" compare "$@"
}

same '1\r\n2\r\n' '1\n2\n'
same '1\r2' '1\r\n2\r\n'
same '\0357\0273\02771\n' '1\n'
same '\0377\03761\0000\r\0000\n\0000\0351\0000' '1\n\0303\0251\n'
same '\0376\0377\00001\0000\n' '1\n'
same '1 \n2\n\n \n' '1\n2  '
same '' '\n'

differ 'line 1, token 2*expected "1"*found    "1 2"' '1\n2\n' '1 2\n'
differ 'line 1, token 1*expected "1"*found    ""' '1\n' '\n1\n'
differ 'line 2 is missing*expected "2"*found    the end of output' '1\n2\n' '1\n'
differ 'line 2 is extra*expected the end of output*found    "2"' '1\n' '1\n2\n'
differ 'line 1: no output*expected "1"' '1\n' ''
differ 'line 2, token 1*found    "2"' '1\n\n2\n' '1\r\n2\r\n'
differ 'found    " 1"' '1' ' 1'
differ 'token 2*found    "1  2"' '1 2' '1  2'
differ 'found    "1?t2"' '1 2' '1\t2'
differ 'found    "1?u{a0}?0?xff"' '1' '1\0302\0240\0000\0377'
differ 'found    "?u{feff}1"' '1' '\0357\0273\02771'
differ 'found    "1.50"' '1.5' '1.50'

count() { awk -v wrong="$1" 'BEGIN { for (i = 1; i <= 200000; i++) printf "%d ", i == wrong ? 0 : i }'; }
differ 'line 1, token 123456*expected ..."123453 123454 123455 123456 123457 123458"...
      found    ..."123453 123454 123455 0 123457 123458 123459"...' "$(count 0)" "$(count 123456)"

same 'x 1.000\t2000.0 0.0' 'x 1.001\t2002 -1e-3' --tolerance 0.001
same 'inf nan' 'inf nan' --tolerance=0.001
for pair in 1.0/nan 1.0/inf 1.0/1e999 1.0e999/2.0e999 inf/0 10.0/1_0 1000000007/1000000008 1.000/1.0011 \
    '1.0/1.0 1.0' '1.0 1.0/1.0' 1.0/0x1; do
    differ "expected \"${pair%/*}\"*found    \"${pair#*/}\"" "${pair%/*}" "${pair#*/}" --tolerance 0.001
done
finish
