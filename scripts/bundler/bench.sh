# shellcheck shell=sh disable=SC2154 # Sourced by scripts/bench.sh, which sets the variables.

# Any problem that uses proconio can lend its crates to the program.
find_tool bundler
(cd "$root" && "$tool" "$target" problems/egg-drop default ../judge-io/examples/floor-stock.rs) >stock.rs
rustc -C opt-level=3 --edition 2018 stock.rs || exit 2

input list 'n = 10 ^ 6; print n; while (n--) printf "%d%s", random(10 ^ 9), (n % 2 ? " " : "\n")'
agree list ./stock "$floor-stock"
row "a submission's \`input!\`, 10^6 numbers" ./stock list proconio "$floor-stock" list 2
