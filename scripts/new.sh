#!/bin/sh
# Usage: new.sh NAME
#
# Starts a problem of your own: the crate problems/NAME, and the folder
# testcases/NAME/sample for its cases. NAME is a letter, then letters, digits,
# `-` and `_`, as in abc300-a.
set -eu
. "$(dirname -- "$(readlink -f -- "$0")")/lib/common.sh"

# Cargo keeps these for its own folders, and Rust for its own crates.
RESERVED='build deps examples incremental alloc core proc-macro std test self crate super'

# Prints what a new problem may not be called, as Cargo compares names.
taken_names() {
    {
        echo "$RESERVED" | tr ' ' '\n'
        ls "$root/problems"
        grep -B 2 '^source = ' "$root/Cargo.lock" | cat - "$root"/*/*/Cargo.toml |
            sed -n 's/^name = "\(.*\)"$/\1/p'
        for example in "$root"/problems/*/examples/*.rs; do basename "$example" .rs; done
    } | tr _ -
}

write_crate() {
    mkdir -p "$1/src"
    cat >"$1/Cargo.toml" <<END
[package]
name = "$2"
version = "0.1.0"
edition = "2024"
publish = false

[dependencies]
itertools.workspace = true
proconio = { workspace = true, features = ["derive"] }
END
    cat >"$1/src/main.rs" <<'END'
use proconio::input;

fn main() {
    input! {
        n: usize,
        a: [i64; n],
    }
    println!("{}", a.iter().sum::<i64>());
}
END
}

offer_help /dev/null "$@"
[ $# -gt 0 ] || die 'expected a NAME; see --help'
case $1 in -*) refuse_argument "$1" ;; esac
[ $# -eq 1 ] || refuse_argument "$2"
name=$1
[ "$(printf %s. "$name" | LC_ALL=C sed '1s/^[A-Za-z][A-Za-z0-9_-]*\.$/valid/')" = valid ] ||
    die 'a NAME is a letter, then letters, digits, - and _'
! taken_names | grep -qixF -- "$(echo "$name" | tr _ -)" || die "the name '$name' is taken"

# Cargo fails on every problem while one is half written, so the crate is moved in whole.
make_scratch "$root"
{ write_crate "$scratch/$name" "$name" && mkdir -p "$root/testcases/$name/sample" && mv "$scratch/$name" "$root/problems"; } ||
    die "cannot write in $root"
echo "write the solution in problems/$name/src/main.rs"
echo "save a sample as testcases/$name/sample/1.in and 1.out, then run: check.sh $name"
