# shellcheck shell=sh
# What every script starts with: paths, help, errors, building and calling the referee.

root=$(readlink -f -- "$0")
root=${root%/scripts/*}
target=${CARGO_TARGET_DIR:-$root/target}
case $target in /*) ;; *) target=$PWD/$target ;; esac

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 2
}

# If the arguments ask for help, prints the script's header comment, then the file MORE, and exits.
# offer_help MORE ARGUMENT...
offer_help() {
    more=$1
    shift
    for argument; do
        case $argument in
            --) return ;;
            -h | --help)
                { sed -n '1d; /^#/!q; s/^# \{0,1\}//p' "$0" && cat "$more"; } || exit 2
                exit 0
                ;;
        esac
    done
}

refuse_argument() {
    die "unknown argument '$1'; see --help"
}

# Prints the name of each problem: a crate that has cases or a main.rs.
problems() {
    for folder in "$root"/problems/*; do
        [ -f "$folder/Cargo.toml" ] || continue
        if [ -d "$root/testcases/${folder##*/}" ] || [ -f "$folder/src/main.rs" ]; then echo "${folder##*/}"; fi
    done
}

# Prints a line `JUDGE SOURCE GROUP...` for each of a problem's submissions. There is always a default.
submissions() {
    table=$root/problems/$1/submissions
    [ -f "$table" ] || table=/dev/null
    grep -q '^default[[:space:]]' "$table" || echo default
    tr -d '\r' <"$table" | grep '^[^#[:space:]]' || :
}

# Takes the options of `cargo build`, and prints the path of each program that Cargo reports.
# Settings such as `build.target` move those files, so no script guesses where they are.
build() {
    messages=$(cd "$root" && cargo build --quiet --target-dir "$target" --message-format json-render-diagnostics "$@") ||
        die 'the build failed'
    printf '%s\n' "$messages" | sed -nE 's/.*"executable":"(([^"\\]|\\.)*)".*/\1/p' | sed -E 's/\\(.)/\1/g'
}

# call_referee VERB ARGUMENT...: asks the referee what the arguments need, builds that, and hands over.
call_referee() {
    referee=$(build --release --package referee) || exit 2
    known=$(problems)
    needed=$("$referee" --workspace "$0" "$root" "$target" "$known" '?' "$@") || exit 2
    built=''
    # shellcheck disable=SC2086 # Each line is one of Cargo's options.
    [ -z "$needed" ] || built=$(build $needed) || exit 2
    exec "$referee" --workspace "$0" "$root" "$target" "$known" "$built" "$@"
}

# make_scratch PARENT: makes the folder $scratch there, which goes when the script ends.
make_scratch() {
    scratch=$(mktemp -d "$1/.${0##*/}.XXXXXX") || die 'cannot make a temporary folder'
    trap 'rm -rf "$scratch"' EXIT
    trap 'exit 141' PIPE
}

trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 131' QUIT
trap 'exit 143' TERM
{ true 3>&1; } 2>/dev/null || die 'cannot write output: it is closed'
