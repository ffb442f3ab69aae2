#!/bin/sh
# Usage: bundle.sh PROBLEM [JUDGE]
#        bundle.sh --list
#
# Prints one Rust file that JUDGE takes as it is; with no JUDGE, for the default
# format. --list prints a line `PROBLEM JUDGE` for each submission.
set -eu
. "$(dirname -- "$0")/lib/common.sh"
trap '[ $? -eq 0 ] || exit 2' EXIT

# Prints a file, with each `mod NAME;` filled in unless a `#[cfg` turns it off.
expand() (
    gate=''
    while IFS= read -r line; do
        name=${line#*mod }
        case $gate$line in
            'mod '*';' | 'pub mod '*';') wrap "${line%;}" "${1%/*}/${name%;}.rs" ;;
            *) printf '%s\n' "$line" ;;
        esac
        case $line in '#[cfg'*) gate=$line ;; *) gate='' ;; esac
    done <"$1"
)

wrap() {
    printf '%s {\n' "$1"
    expand "$2"
    echo '}'
}

# Prints a crate of the workspace as a module.
library() {
    printf '\n#[allow(unused)]\n'
    wrap "mod $(echo "$1" | tr - _)" "$root/problems/$1/src/lib.rs"
}

case $#:${1-} in
    1:--list)
        for problem in $(problems); do
            submissions "$problem" | while read -r judge _; do echo "$problem $judge"; done
        done
        exit
        ;;
    0:) ask_for_problem 'expected a PROBLEM' ;;
esac
for word; do
    case $word in -*) other_option "$word" ;; esac
done
[ $# -le 2 ] || other_option "$3"
problem=$1 judge=${2-default}
need_problem "$problem"
source=$(submissions "$problem" | while read -r name file _; do [ "$name" != "$judge" ] || echo "$file"; done)
[ -n "$source" ] ||
    die "unknown judge '$judge'; choose from $(submissions "$problem" | cut -d ' ' -f 1 | paste -sd ' ' -)"

printf '// Problem: %s. Judge: %s.\n\n' "$problem" "$judge"
expand "$root/problems/$problem/$source"
case $source in
    src/judges/*) printf '\nfn main() {\n    judge_io::run("%s", answer);\n}\n' "$problem" ;;
esac
library "$problem"
case $source in
    src/*)
        library judge-io
        echo
        wrap 'mod proconio' "$root/problems/judge-io/stand-in.rs"
        ;;
esac
