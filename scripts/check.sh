#!/bin/sh
# Usage: check.sh [PROBLEM | CASES | FILE]... [OPTION...] [-- COMMAND...]
#
# Judges a solution on its problem's cases. In a problem's folder, that is the
# PROBLEM. Elsewhere, with no operand, it judges every problem.
#
#   check.sh v2.cpp 2                      another solution, on the second sample
#   check.sh --show --cases in.txt         an input of your own
#   check.sh egg-drop/edge -- mine.py      any COMMAND, on one group of cases
#
#   --cases PATH          judge the cases under a folder, or one input file
#   --package DIR         the same for a Kattis package, with its limits and its
#                         validator; alone, it judges the package's submissions
#   --solution FILE       judge this file in the PROBLEM's folder
#   --show                print each case's input and outputs, whatever its
#                         verdict, and run inputs that have no expected output
#   --fail-fast           start no case after the first failure
#
set -eu
. "$(dirname -- "$(readlink -f -- "$0")")/lib/common.sh"

offer_help "$root/scripts/referee/src/help.txt" "$@"
hand_over referee check "$@"
