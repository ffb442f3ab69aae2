#!/bin/sh
# Usage: bundle.sh [PROBLEM | FILE] [JUDGE] [OPTION...]
#        bundle.sh --list
#        bundle.sh --warm PROBLEM
#
# Prints one file to submit, with your headers, modules or crates in it. First it
# builds that file as JUDGE does, and judges it on the problem's cases.
#
#   bundle.sh >/tmp/one.cpp           in a problem's folder, for the judge it came from
#   bundle.sh v2.py codeforces
#   bundle.sh egg-drop leetcode-887
#
# JUDGE is one in scripts/judges.toml or in the problem's `submissions`, or
# `default`, which stands for any judge.
#
#   --solution F  bundle this file in the PROBLEM's folder
#   --flags WORDS find headers and modules, and choose the standard, by these flags
#   --cases PATH  judge the file on these cases; check.sh's limits, ways of
#                 comparing, checker and interactor may go with it
#   --no-check    build the file, but do not judge it
#   --list        print `PROBLEM JUDGE` for each submission of each problem
#   --warm        fetch the judges' crates, and prepare the PROBLEM's, ahead of time
set -eu
. "$(dirname -- "$(readlink -f -- "$0")")/lib/common.sh"

offer_help /dev/null "$@"
hand_over bundler "$@"
