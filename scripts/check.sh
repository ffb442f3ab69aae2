#!/bin/sh
# Usage: check.sh [PROBLEM[/GROUP[/NAME]]...] [OPTION...] [-- COMMAND...]
#
# Judges the workspace's programs on their cases, or any COMMAND. Given only a
# PROBLEM, a COMMAND gets its sample, edge and generated groups.
#
#   --cases DIR           judge the cases under DIR, or one input file; needs one
#                         PROBLEM or a COMMAND
#
set -eu
. "$(dirname -- "$(readlink -f -- "$0")")/lib/common.sh"

offer_help "$root/scripts/referee/src/help.txt" "$@"
call_referee check "$@"
