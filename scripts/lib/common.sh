# shellcheck shell=sh disable=SC2034 # The script that sources this uses the variables.
# What every script starts with: paths, help, errors, building and cleaning up.

root=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P)
root=${root%/scripts*}
target=${CARGO_TARGET_DIR:-$root/target}
case $target in /*) ;; *) target=$PWD/$target ;; esac
bin=$target/release
child='' scratch=''

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 2
}

# Stops at an option that the script itself does not take. Its header comment is its help.
other_option() {
    case $1 in -h | --help) ;; *) die "unknown argument '$1'; see --help" ;; esac
    sed -n '1d; /^#/!q; s/^# \{0,1\}//p' "$0"
    exit 0
}

problems() {
    for folder in "$root"/testcases/*/; do
        folder=${folder%/}
        if [ -f "$root/problems/${folder##*/}/Cargo.toml" ]; then echo "${folder##*/}"; fi
    done
}

ask_for_problem() {
    die "$1; choose from $(problems | paste -sd ' ' -)"
}

need_problem() {
    for known in $(problems); do
        if [ "$known" = "$1" ]; then return; fi
    done
    ask_for_problem "unknown problem '$1'"
}

# Prints a line `JUDGE SOURCE GROUP...` for each of a problem's submissions.
submissions() {
    sed '/^#/d' "$root/problems/$1/submissions"
}

# Takes Cargo's --bin and --example options, and leaves the programs under $bin.
build() {
    (cd "$root" && cargo build --quiet --release --workspace --target-dir "$target" "$@") ||
        die 'the build failed'
}

make_scratch() {
    scratch=$(mktemp -d "${TMPDIR:-/tmp}/${0##*/}.XXXXXX") || die 'cannot make a temporary folder'
    trap 'exit 141' PIPE
}

# Runs a command so that a signal to this script ends it too.
await() {
    "$@" &
    child=$! status=0
    wait "$child" || status=$?
    child=''
}

clean_up() {
    trap '' HUP INT QUIT TERM
    if [ -n "$child" ] && kill "$child" 2>/dev/null; then wait; fi
    if [ -n "$scratch" ]; then rm -rf "$scratch"; fi
}

trap clean_up EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 131' QUIT
trap 'exit 143' TERM
