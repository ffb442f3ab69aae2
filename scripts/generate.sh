#!/bin/sh
# Usage: generate.sh [PROBLEM...]
#
# Writes a problem's group `generated`: 20 seeded inputs, and the reference's
# outputs. It replaces only what it wrote. If a helper fails, no case changes.
#
#   generate.sh             in a problem's folder, that one; elsewhere, all
#   generate.sh egg-drop
#   generate.sh abc415      every abc415-*
set -eu
. "$(dirname -- "$(readlink -f -- "$0")")/lib/common.sh"

offer_help /dev/null "$@"
hand_over referee generate "$@"
