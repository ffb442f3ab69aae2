# shellcheck shell=sh
# What every script starts with: paths, help, errors, building and handing over to a tool.

root=$(readlink -f -- "$0")
root=${root%/scripts/*}
tools=$root/scripts/Cargo.toml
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

# cargo_in MANIFEST VERB ARGUMENT...: Cargo and rustup find their settings from the root.
cargo_in() {
    manifest=$1 verb=$2
    shift 2
    (cd "$root" && CARGO_BUILD_BUILD_DIR=$target cargo "$verb" --quiet --manifest-path "$manifest" --target-dir "$target" "$@")
}

# Prints the name of each folder under problems that has tests. Any other may be half written.
tested_crates() {
    for folder in "$root"/problems/*/tests; do
        folder=${folder%/tests}
        [ ! -f "$folder/Cargo.toml" ] || echo "${folder##*/}"
    done
}

# Prints the manifest of a workspace that holds only the crates NAME..., so that no other problem can stop Cargo.
# view_of NAME...
view_of() {
    install_tool referee
    "$tool" --view "$0" "$root" "$target" "$@"
}

# build MANIFEST OPTION...: builds programs, and links each into the folder $bin from wherever Cargo has put it.
build() {
    manifest=$1
    shift
    messages=$(cargo_in "$manifest" build --message-format json-render-diagnostics "$@") || die 'the build failed'
    mkdir -p "${bin:?}"
    # Each path is a string of JSON, in which a backslash escapes a quote or another backslash.
    printf '%s\n' "$messages" | sed -En 's/.*"executable":"(([^"\\]|\\.)*)".*/\1/p' | sed -E 's/\\(.)/\1/g' | while read -r file; do
        ln -sf "$file" "$bin"
    done
}

# install_tool PACKAGE: sets $tool to that tool's file, which is built if it is not there.
install_tool() {
    package=$1 tool=$target/scripts/$1
    [ ! -x "$tool" ] || return 0
    [ ! -t 2 ] || echo "${0##*/}: building the $package, which is needed only once" >&2
    { mkdir -p "$target/scripts" && touch "$tool.began"; } || die "cannot write in $target"
    cargo_in "$tools" run --locked --profile tools --package "$package" -- --install "$0" "$root" "$target" ||
        die 'the build failed'
}

# hand_over PACKAGE ARGUMENT...: the tool takes the script's place, as tools/workspace/src/launch says.
hand_over() {
    install_tool "$1"
    shift
    exec "$tool" --workspace "$0" "$root" "$target" "$@"
}

# copy_project FOLDER MORE...: copies the project's code there, and the paths MORE, but nothing that was built.
copy_project() {
    mkdir "$1"
    folder=$1
    shift
    (cd "$root" && tar -cf - --exclude scripts/target Cargo.toml Cargo.lock .rustfmt.toml scripts problems "$@") |
        tar -xf - -C "$folder"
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
