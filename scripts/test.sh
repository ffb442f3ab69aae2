#!/bin/sh
# Usage: test.sh
#
# Runs the files in scripts/tests and Cargo's tests, all but the slow ones that
# .ci/run adds. A problem takes part once it has a folder `tests`. They run in a
# copy of the project, so your other problems, cases and settings play no part.
#
#   test.sh
#   TEST_SHELL='busybox sh' test.sh    run the scripts under that shell
set -eu
. "$(dirname -- "$(readlink -f -- "$0")")/lib/common.sh"

# Keeps only the variables by which programs are found, and reach the network.
clear_environment() {
    # shellcheck disable=SC2013 # Each name is one word.
    for name in $(awk 'BEGIN { for (name in ENVIRON) if (name ~ /^[A-Za-z_][A-Za-z_0-9]*$/) print name }'); do
        case $name in
            PATH | PWD | HOME | USER | TMPDIR | *LD_LIBRARY_PATH | SDKROOT | DEVELOPER_DIR | NIX_* | TEST_SHELL) ;;
            RUSTUP_* | JAVA_HOME | PYENV_* | ASDF_* | MISE_* | CONDA_* | CARGO_HOME | CARGO_BUILD_JOBS) ;;
            CARGO_UNSTABLE_* | CARGO_NET_* | CARGO_HTTP_* | CARGO_REGISTR* | CARGO_SOURCE_*) ;;
            *_proxy | *_PROXY | SSL_* | *_CA_BUNDLE) ;;
            root | target | tools | name) ;; # This script's own.
            *) unset "$name" 2>/dev/null || : ;;
        esac
    done
}

# copy_tested_project FOLDER: copies the tools, the problems that have tests and the libraries, with the settings and
# the cases that were shipped. Dates stay, so that Cargo builds only what has changed.
copy_tested_project() {
    rm -rf "$1"
    mkdir -p "$1/scripts" "$1/problems" "$1/testcases"
    cp -p Cargo.toml Cargo.lock .rustfmt.toml "$1"
    for part in scripts/*; do
        case ${part#*/} in target | template) ;; *) cp -RPp "$part" "$1/scripts" ;; esac
    done
    rm -f "$1/scripts/languages.toml" "$1/scripts/judges.toml"
    (cd scripts/tests/shipped && cp -Rp languages.toml judges.toml template "$1/scripts")
    tar -cf - -C testcases -T "$root"/scripts/tests/shipped/testcases.txt | tar -xf - -C "$1/testcases"

    for crate in $(tested_crates); do
        cp -RLp "problems/$crate" "$1/problems"
        [ -d "$1/testcases/$crate" ] || [ ! -d "testcases/$crate" ] || cp -RLp "testcases/$crate" "$1/testcases"
    done
    for library in problems/*/src/lib.rs; do
        library=${library%/src/lib.rs}
        [ -e "$1/$library" ] || [ -e "$library/src/main.rs" ] || cp -RLp "$library" "$1/problems"
    done
    # A library outside the project stays where it is.
    for manifest in "$1"/problems/*/Cargo.toml; do
        grep -q '\.\./\.\./\.\./' "$manifest" || continue
        sed 's|\.\./\.\./\.\./|../../outside/|' "problems/${manifest#"$1"/problems/}" >"$manifest"
        [ -e "$1/outside" ] || ln -s "$root/.." "$1/outside"
    done
}

offer_help /dev/null "$@"
[ $# -eq 0 ] || refuse_argument "$1"
cd "$root"
clear_environment
target=$target/tested
copy_tested_project "$target/project"
root=$(readlink -f -- "$target/project")
tools=$root/scripts/Cargo.toml
cd "$root"
export CARGO_TARGET_DIR="$target"
failed=''

for need in cpp:g++ python:python3 java:javac; do
    ! "${need#*:}" --version >/dev/null 2>&1 || continue
    echo "skipping the tests in needs_${need%:*}, for want of ${need#*:}"
    set -- "$@" --skip "needs_${need%:*}"
done

# The scripts are tested on this one build too: it stands in for their own tools.
make_scratch "${TMPDIR:-/tmp}"
bin=$scratch
export BUILT="$bin"
build "$tools" --locked --profile test --bins --tests
mkdir -p "$target/scripts"
for tool in referee bundler problem-starter; do
    # shellcheck disable=SC2016 # That script expands it.
    printf '#!/bin/sh\nexec "$BUILT/%s" "$@"\n' $tool >"$target/scripts/$tool"
    chmod +x "$target/scripts/$tool"
done
# shellcheck disable=SC2046 # Each name is one word.
problems=$(view_of $(tested_crates))
build "$problems" --profile test --bins --examples --tests
printf '%s\n' scripts/tests/*.sh | grep -v /slow- | xargs -n 1 -P 2 sh &
scripts=$!

# Many tests mostly wait.
cargo_in "$tools" test --no-fail-fast -- --test-threads 6 "$@" || failed=' tools'
cargo_in "$problems" test --no-fail-fast -- --test-threads 6 || failed="$failed problems"
wait $scripts || failed="$failed scripts"
[ -n "$failed" ] || { echo 'all tests passed' && exit; }
echo "failed:$failed"
exit 1
