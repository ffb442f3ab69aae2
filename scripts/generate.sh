#!/bin/sh
# Usage: generate.sh [PROBLEM...]
#
# Writes the `generated` group of each PROBLEM, or of all that have a generator:
# seeded inputs, and the reference's outputs. It replaces only what it wrote. If a
# helper fails, no case changes. A PROBLEM may be a path in one, and abc415 is
# every abc415-*. In a problem's folder, that problem is the default.
set -eu
. "$(dirname -- "$(readlink -f -- "$0")")/lib/common.sh"

offer_help /dev/null "$@"
hand_over referee generate "$@"
