#!/bin/sh
# What users stored with each release still opens, after the steps in the changelog.
set -eu
. "$(dirname -- "$0")/../lib/testing.sh"

stored=$root/scripts/tests/stored
move_to_copy

# upgrade HEADING: runs the changelog's commands under that heading.
upgrade() {
    # shellcheck disable=SC2016 # The backticks are Markdown's.
    sed -n "/^### $1/,/^##/p" copy/scripts/docs/changelog.md | sed -n '/^```sh/,/^```$/{/^```/!p;}' >steps
    test -s steps && (cd copy && sh -e ../steps)
}

# The listener gets one message, and prints what it has done.
click() {
    : >heard
    copy/scripts/new.sh --listen --port 0 >heard &
    until grep -q waiting heard; do kill -0 $! && sleep 0.1 || return; done
    python3 -c 'import sys, urllib.request as web
request = web.Request(sys.argv[1], sys.argv[2].encode(), {"Content-Type": "application/json"})
web.build_opener(web.ProxyHandler({})).open(request)' "http://$(cut -d ' ' -f 3 heard)" \
        '{"name": "1. Été", "url": "https://example.org/7", "timeLimit": 9000, "tests": [{"input": "2 1 2", "output": "3"}]}'
    wait $! && sed 1d heard
}

cp -R "$stored/version-1/." copy
expect 2 '*no method named*' script check old-sum
expect 0 '' upgrade judge-io
expect 0 '*1 passed, 0 failed' script check old-sum
expect 0 'old-sum: wrote * cases' script generate old-sum
expect 0 '*30 passed, 0 failed' script stress old-sum --runs 30 --seed 1
script bundle old-sum nowcoder >submission.rs
expect 0 '' "${BUNDLE_RUSTC:-rustc}" -O --edition 2018 submission.rs
expect 0 '* passed, 0 failed' script check old-sum -- ./submission

# Our tools use a crate that has this problem's name.
cp -R "$stored/version-2/." copy
expect 0 '*1 passed, 0 failed' script check httpdate
# Its reference is right only for its generator's one input.
expect 0 '*warning: the reference fails httpdate/sample/1*3 passed, 0 failed*' script stress httpdate --runs 3
expect 0 '*the file passes 1 of 1 cases*Judge: school.*' script bundle httpdate school

cp -R "$stored/version-3/." copy
expect 0 '*1 passed, 0 failed' script check example-7
expect 0 '*the file passes 1 of 1 cases*Judge: school.*' script bundle example-7 school
echo '# title: 1. Été' >>copy/problems/example-7/options
expect 0 'example-7: is there already*' click
expect 0 '*' script new trial-edited
expect 0 '*// trial-edited, by me' cat copy/problems/trial-edited/src/main.rs

cp -R "$stored/version-4/." copy
expect 0 '*2 passed, 0 failed' script check files in-awk
expect 0 '*1 passed, 0 failed' script check files --debug
for problem in files in-awk; do
    expect 0 '*the file passes 1 of 1 cases*' script bundle $problem school
done

cp -R "$stored/version-5/." copy
expect 0 '*skipped *1-input.old*3 passed, 0 failed' script check with-flags --debug
expect 0 '*kept with-flags/generated/02,*wrote 19 cases' script generate with-flags
expect 0 '' cmp "$stored/version-5/testcases/with-flags/generated/01.in" copy/testcases/with-flags/generated/01.in
expect 0 '*the file passes 21 of 21 cases*FACTOR = TWO*' script bundle with-flags school

cp -R "$stored/version-6/." copy
expect 1 'WA  by-name/edge/stress-*1 passed, 1 failed' script check by-name
expect 1 '*input:?40?*this input is by-name/edge/stress-* already*' script stress by-name --save --seed 1
expect 0 '*the file is for school*the file fails 1 of 2 cases*' script bundle by-name
expect 0 'bundle.sh: the file is for school, as the problem came from school.example
bundle.sh: the file passes 1 of 1 cases*' script bundle with-modules
finish
