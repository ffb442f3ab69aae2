#!/bin/sh
# Usage: bundle.sh [PROBLEM | FILE] [JUDGE] [OPTION...]
#        bundle.sh --list
#        bundle.sh --warm PROBLEM
#
# Prints one file that JUDGE takes as it is, after building it as JUDGE does
# and judging it on the problem's cases. C and C++ get your headers, Rust gets its
# crates, and any other language is printed as it is.
#
# In a problem's folder, that is the PROBLEM. FILE is any source file. JUDGE is one
# in scripts/judges.toml or in the problem's `submissions`. With none, it is the one
# that the problem came from, or else `default`, which stands for any judge.
#
#   --solution F  bundle this file in the PROBLEM's folder
#   --flags WORDS find headers, and choose the standard, as these flags say
#   --cases DIR   judge the file on these cases; check.sh's limits, ways of
#                 comparing, checker and interactor may go with it
#   --no-check    build the file, but do not judge it
#   --list        print `PROBLEM JUDGE` for each submission of each problem
#   --warm        fetch the judges' crates, and prepare the PROBLEM's, ahead of time
set -eu
. "$(dirname -- "$(readlink -f -- "$0")")/lib/common.sh"

offer_help /dev/null "$@"
hand_over bundler "$@"
