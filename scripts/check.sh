#!/bin/sh
# Usage: check.sh [PROBLEM[/GROUP[/NAME]]...] [OPTION...] [-- COMMAND...]
#
# Judges the workspace's programs on their cases, or any COMMAND. Given only a
# PROBLEM, a COMMAND gets its sample, edge and generated groups. A path in a
# problem or its cases chooses that, and abc415 chooses every abc415-*. With
# no PROBLEM, it is the one in the current folder, or else all.
#
#   --cases DIR           judge the cases under DIR, or one input file; needs one
#                         PROBLEM or a COMMAND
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
