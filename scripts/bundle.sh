#!/bin/sh
# Usage: bundle.sh PROBLEM [JUDGE]
#        bundle.sh --list
#
# Prints one Rust file that JUDGE takes as it is, once it is known to build. With
# no JUDGE it is for any judge that has no crates; `atcoder` is for one that
# supplies them. --list prints a line `PROBLEM JUDGE` for each of the others.
set -eu
. "$(dirname -- "$(readlink -f -- "$0")")/lib/common.sh"

judges() {
    submissions "$1" | while read -r name _; do echo "$name"; done
}

# source_of PROBLEM JUDGE: prints the file that the problem names for the judge, if it names one.
source_of() {
    submissions "$1" | while read -r name file _; do [ "$name" != "$2" ] || echo "$file"; done
}

offer_help /dev/null "$@"
if [ "$*" = --list ]; then
    for problem in $(problems); do
        judges "$problem" | sed "s/^/$problem /" || exit 2
    done
    exit
fi
for word; do
    case $word in -*) refuse_argument "$word" ;; esac
done
[ $# -le 2 ] || refuse_argument "$3"

problem=${1-} judge=${2-default} choices=$(problems | paste -sd ' ' -)
[ $# -gt 0 ] || die "expected a PROBLEM; choose from $choices"
problems | grep -qxF -- "$problem" || die "unknown problem '$problem'; choose from $choices"
[ "$judge" = atcoder ] || judges "$problem" | grep -qxF -- "$judge" ||
    die "unknown judge '$judge'; choose from $(judges "$problem" | paste -sd ' ' -) atcoder"

source=$(source_of "$problem" "$judge")
refuse_stray_folders
find_tool bundler
cd "$root"
exec "$tool" "$target" "$root/problems/$problem" "$judge" "${source:-$(source_of "$problem" default)}"
