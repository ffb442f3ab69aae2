#!/bin/sh
# How check.sh finds its cases, and the calls that it refuses.
set -eu
. "$(dirname -- "$0")/../lib/testing.sh"

refused() {
    cause=$1
    shift
    expect 2 "*$cause" script check "$@"
}

expect 0 'AC  egg-drop/uva/*AC  guess-number/sample/1 *2 passed, 0 failed' \
    script check egg-drop/uva/ guess-number/sample/1
expect 0 'AC  egg-drop/sample/*AC  egg-drop/edge/*AC  egg-drop/generated/20 *MB
33 passed, 0 failed' script check egg-drop -- "$bin/egg-drop"

mkdir -p 'my cases/secret' empty
echo 10 >'my cases/sample-1.in' && echo 16 >'my cases/sample-1.out'
echo 200 >'my cases/secret/a b.in' && echo 952 >'my cases/secret/a b.ans'
touch 'my cases/a.out' 'my cases/notes.txt' 'my cases/._sample-1.in'
expect 0 'AC  sample-1 *AC  secret/a b *2 passed, 0 failed' script check guess-number --cases 'my cases/'

rerun=$(script check --cases 'my cases' --tolerance 0 -- sh -c "echo '16'" | sed -n 's/^ *rerun: //p')
expect 1 'WA *a b *found    "16"*--tolerance 0*0 passed, 1 failed' eval "$rerun"
rerun=$(script check guess-number/sample -- echo 16 | sed -n 's/^ *rerun: //p' | tail -n 1)
expect 1 'WA  guess-number/sample/3 *0 passed, 1 failed' eval "$rerun"

refused 'no cases in empty' --cases empty -- cat
refused 'no cases in egg-drop/none' guess-number egg-drop/none
refused "no such folder 'none'" --cases none -- cat
refused "unknown problem 'judge-io'; choose from *egg-drop*" judge-io
refused "unknown argument '--fast'; see --help" --fast
refused '--tolerance needs a value' --tolerance
refused '--time-limit: expected a number above 0, found "2s"' --time-limit 2s
refused '--memory-limit: expected a number above 0, found "0"' --memory-limit 0
refused '--tolerance: expected a number from 0 up, found "nan"' --tolerance nan
refused 'needs one PROBLEM or a COMMAND' --cases 'my cases'
refused 'needs one PROBLEM or a COMMAND' --cases 'my cases' egg-drop guess-number
refused 'a COMMAND needs a PROBLEM or --cases' -- cat
refused 'expected a command after --' egg-drop --
refused 'cannot run "./absent": No such file or directory (os error 2)' egg-drop -- ./absent
expect 2 '*the build failed' env RUSTC=false "$root/scripts/check.sh"

echo 17 >'my cases/sample-1.ans'
refused 'sample-1.in has a .out and a .ans that differ' guess-number --cases 'my cases'
rm 'my cases/sample-1.ans' 'my cases/secret/a b.ans'
expect 2 'check.sh: my cases/secret/a b.in has no expected output (.out or .ans)' \
    script check guess-number --cases 'my cases'

for name in bench bundle check generate stress test; do
    expect 0 "Usage: $name.sh*" script "$name" --help
    expect 2 "$name.sh: unknown argument '--fast'; see --help" script "$name" --fast
done
finish
