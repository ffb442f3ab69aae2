# shellcheck shell=sh
# What every script starts with: paths, help, errors, building and handing over to a tool.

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

# cargo_among MEMBERS VERB ARGUMENT...: runs Cargo on the tools and on the folders MEMBERS under problems.
# It sees no other problem, so none can stop it. tools/workspace/src/view.rs does this for the tools.
cargo_among() {
    view=$target/view-for-$2$root members='"scripts/referee", "scripts/tools/*"'
    for member in $1; do members="$members, \"problems/$member\""; done
    { mkdir -p "$view" && cp "$root/Cargo.lock" "$view/lock.$$"; } || die "cannot write in $target"
    for folder in problems scripts; do [ -e "$view/$folder" ] || ln -s "$root/$folder" "$view" 2>/dev/null || :; done
    awk -v members="$members" '/^members *=/ { print "members = [" members "]"; skips = 1 } !skips; /]/ { skips = 0 }' \
        "$root/Cargo.toml" >"$view/manifest.$$"
    mv "$view/lock.$$" "$view/Cargo.lock"
    mv "$view/manifest.$$" "$view/Cargo.toml"
    verb=$2
    shift 2
    (cd "$root" && cargo "$verb" --quiet --manifest-path "$view/Cargo.toml" --target-dir "$target" "$@")
}

# Prints the name of each folder under problems that has tests. Any other may be half written.
tested_crates() {
    for folder in "$root"/problems/*/tests; do
        folder=${folder%/tests}
        [ ! -f "$folder/Cargo.toml" ] || echo "${folder##*/}"
    done
}

# build MEMBERS OPTION...: has Cargo build programs, and sets $bin to their folder.
build() {
    crates=$1
    shift
    messages=$(cargo_among "$crates" build --message-format json-render-diagnostics "$@") || die 'the build failed'
    bin=$(printf '%s\n' "$messages" | sed -n 's|.*"executable":"\(.*\)/[^/]*",.*|\1|p' | tail -n 1)
    bin=${bin%/examples}
}

# hand_over TOOL ARGUMENT...: the tool takes the script's place, as tools/workspace/src/invocation.rs says.
hand_over() {
    package=$1 tool=$target/installed/$1
    shift
    if [ ! -x "$tool" ]; then
        [ ! -t 2 ] || echo "${0##*/}: building the $package, which is needed only once" >&2
        cargo_among '' run --profile tools --package "$package" -- --workspace "$0" "$root" "$target" --install ||
            die 'the build failed'
    fi
    exec "$tool" --workspace "$0" "$root" "$target" "$@"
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
