#!/bin/sh
# Usage: run.sh [PROBLEM | FILE] [OPTION...] [-- COMMAND...]
#
# Builds the solution that check.sh would judge, and starts it once: on your own
# input and output, in the current folder, and with no limit on time or memory.
#
#   run.sh                                 type at it, in a problem's folder
#   run.sh v2.cpp <big.txt >answer.txt
#   run.sh --debug --under "gdb --args"
#
#   --debug               build it with checks of overflow and bounds
#   --under WORDS         put these before it, for a debugger or a profiler
#   --solution FILE       run this file in the PROBLEM's folder
#   --flags WORDS         add these to the command that builds a source file
#   --debug-flags WORDS   the same, under --debug alone
#   --memory-limit MB     the size of its stack (256)
#
# Exit status: 0 it ended with 0, 1 it did not, 2 anything else went wrong.
set -eu
. "$(dirname -- "$(readlink -f -- "$0")")/lib/common.sh"

offer_help /dev/null "$@"
hand_over referee run "$@"
