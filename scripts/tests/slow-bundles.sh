#!/bin/sh
# Each submission passes its cases when bare rustc, or $BUNDLE_RUSTC, builds it, and is right in
# every other edition that this compiler has.
set -eu
. "$(dirname -- "$0")/../lib/testing.sh"

rustc=${BUNDLE_RUSTC:-rustc}
other_editions=$(for edition in 2015 2021 2024; do
    if echo | "$rustc" --edition $edition --crate-type lib --emit metadata - 2>/dev/null; then echo $edition; fi
done)
expect 0 '2015*' echo "$other_editions"

# ceiling PROBLEM JUDGE: prints the most lines of code that one of ours may have.
ceiling() {
    case $1:$2 in
        egg-drop:leetcode-* | guess-number:leetcode-*) echo 84 ;;
        egg-drop:timus) echo 324 ;;
        egg-drop:*) echo 360 ;;
        guess-number:*) echo 414 ;;
        draw-cards:*) echo 468 ;;
    esac
}

# compile PROBLEM JUDGE SOURCE: makes the program SOURCE.exe of a submission.
compile() {
    script bundle "$1" "$2" >"$3" 2>notes || :
    expect 0 '*bundle.sh: the file passes *' cat notes
    expect 0 "// Problem: $1. Judge: $2." head -n 1 "$3"
    most=$(ceiling "$1" "$2")
    if [ -n "$most" ]; then
        expect 0 '' test "$(grep -cvE '^[[:space:]]*(//|$)' "$3")" -le "$most"
        expect 1 '' grep -E "$(printf '\t')"'|cfg|itertools|#\[test|```|^ *\{$' "$3"
    fi
    # A problem's own driver includes its adapter by a relative path, where the submission now stands.
    program=examples/$1-$2.rs
    cp "$root/problems/$1/$program" examples 2>/dev/null || program=$3
    expect 0 '' "$rustc" --edition 2018 "$program" -o "$3.exe"
    for edition in $other_editions; do
        expect 0 '' "$rustc" --edition "$edition" --emit metadata "$program"
    done
}

for problem in $(tested_problems); do
    mkdir -p "$problem/examples"
    cd "$problem"
    grep -hs '^[^#[:space:]]' "$root/problems/$problem/submissions" | tr -d '\r' >table
    grep -q '^default[[:space:]]' table || echo default >>table
    while read -r judge source groups; do
        source=${source:-src/main.rs}
        mkdir -p "$(dirname "$source")"
        # Two judges that share a source get the same code.
        [ -f "$source" ] || compile "$problem" "$judge" "$source"
        set --
        for group in $groups; do set -- "$@" "$problem/$group"; done
        expect 0 '* passed, 0 failed' script check "${@:-$problem}" --time-limit 60 -- "./$source.exe"
    done <table
    cd ..
done

expect 0 '*// Problem: egg-drop. Judge: spoj.*"id"*' script bundle egg-drop spoj
expect 0 '*egg-drop leetcode-887*guess-number default*' script bundle --list
expect 2 "*unknown problem 'eggs'; choose from *egg-drop*" script bundle eggs
expect 2 "*unknown judge 'uva'; choose from default leetcode-375 atcoder codeforces *" script bundle guess-number uva
finish
