#!/bin/sh
# Builds each submission with bare rustc, or $BUNDLE_RUSTC, in every edition that it has.
set -eu
. "$(dirname -- "$0")/../lib/testing.sh"

rustc=${BUNDLE_RUSTC:-rustc}
editions=$(for edition in 2015 2018 2021 2024; do
    if echo | "$rustc" --edition $edition --crate-type lib --emit metadata - 2>/dev/null; then echo $edition; fi
done)
expect 0 '2015?2018*' echo "$editions"
mkdir examples leetcode src src/judges

for problem in $(problems); do
    submissions "$problem" >table
    while read -r judge source groups; do
        script bundle "$problem" "$judge" >"$source"
        expect 0 "// Problem: $problem. Judge: $judge." head -n 1 "$source"
        expect 0 '' test $(($(wc -c <"$source"))) -le 16384
        # A driver includes its adapter by a relative path, where the bundle now stands.
        driver=examples/$problem-$judge.rs
        if [ -f "$root/problems/$problem/$driver" ]; then cp "$root/problems/$problem/$driver" examples; fi
        [ -f "$driver" ] || driver=$source
        set --
        for group in $groups; do set -- "$@" "$problem/$group"; done
        for edition in $editions; do
            rm -f program
            expect 0 '' "$rustc" -O --edition "$edition" "$driver" -o program
            expect 0 '* passed, 0 failed' script check "$@" -- ./program
        done
    done <table
    expect 0 "// Problem: $problem. Judge: default.*" script bundle "$problem"
done

expect 0 '*egg-drop leetcode-887*guess-number default*' script bundle --list
expect 2 "*unknown problem 'eggs'; choose from *egg-drop*" script bundle eggs
expect 2 "*unknown judge 'uva'; choose from default leetcode-375" script bundle guess-number uva
if [ -c /dev/full ]; then expect 2 '?*' eval 'script bundle egg-drop >/dev/full'; fi
finish
