#!/bin/sh
# Usage: stress.sh [PROBLEM | FILE] [OPTION...] [-- COMMAND...]
#
# Judges a PROBLEM's program, or any COMMAND, on random inputs, small ones first.
# Shrinks the first failure, and saves it in the folder `stress` under Cargo's
# target folder. In a problem's folder, that is the PROBLEM. It brings its own
# helpers, such as gen.py and brute.cpp; these options replace them.
#
#   stress.sh --runs 5000 --save
#   stress.sh v2.cpp --shrink test7.txt
#   stress.sh --generator gen.py --reference brute.py -- main.cpp
#
#   --generator CMD       prints an input for the arguments SEED SIZE
#   --reference CMD       prints the right output; optional with a checker or an
#                         interactor
#   --validator CMD       exits with 0 or 42 for a valid input; optional
#   --runs N              how many inputs (200)
#   --max-size N          the largest SIZE (100)
#   --save                keep the shrunk failure as a case of the PROBLEM
#   --seed S              the same S and N give the same inputs (the time now)
#   --shrink FILE         start from this input; needs no generator
#   --slowest             look for the slowest of 20 inputs of SIZE 100 instead;
#                         needs no reference
#
set -eu
. "$(dirname -- "$(readlink -f -- "$0")")/lib/common.sh"

offer_help "$root/scripts/referee/src/help.txt" "$@"
hand_over referee stress "$@"
