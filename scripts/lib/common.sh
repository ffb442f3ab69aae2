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

# Prints the name of each problem: a crate that has cases or a main.rs.
problems() {
    for folder in "$root"/problems/*; do
        [ -f "$folder/Cargo.toml" ] || continue
        if [ -d "$root/testcases/${folder##*/}" ] || [ -f "$folder/src/main.rs" ]; then echo "${folder##*/}"; fi
    done
}

# Cargo takes every folder under problems for a crate, and does nothing at all if one is not.
refuse_stray_folders() {
    for folder in "$root"/problems/*/ "$root"/problems/.[!.]*/; do
        [ -f "${folder}Cargo.toml" ] || [ ! -d "$folder" ] ||
            die "${folder#"$root"/} has no Cargo.toml; move it out of problems, and start a problem with new.sh"
    done
}

# build PROFILE OPTION...: has Cargo build for this machine, and sets $bin to the folder of the programs.
# Naming the machine overrides a setting such as `build.target`, which would move that folder.
build() {
    refuse_stray_folders
    host=$(cargo -vV | sed -n 's/^host: //p') profile=$1
    shift
    (cd "$root" && cargo build --quiet --target-dir "$target" --target "$host" --profile "$profile" "$@") ||
        die 'the build failed'
    bin=$target/$host/$profile
}

# Prints a checksum of what the tools are made of.
sum_of_tools() {
    (cd "$root/scripts" && find referee tools -type f ! -path '*/tests/*' -exec cksum {} +) | LC_ALL=C sort | cksum | tr ' ' -
}

# find_tool NAME: sets $tool to that program, which is built only if its sources have changed.
find_tool() {
    referee_sum=$(sum_of_tools)
    tool=$target/built-tools/$1-$referee_sum
    [ ! -x "$tool" ] || return 0
    [ ! -t 2 ] || echo "${0##*/}: building the $1, which is needed only once" >&2
    export REFEREE_SUM="$referee_sum"
    build tools --package "$1"
    unset REFEREE_SUM
    { mkdir -p "${tool%/*}" && cp "$bin/$1" "$tool.$$" && mv "$tool.$$" "$tool"; } || die "cannot write in $target"
}

# hand_over TOOL ARGUMENT...: the tool takes the script's place.
hand_over() {
    refuse_stray_folders
    find_tool "$1"
    shift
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
