# shellcheck shell=sh disable=SC2154 # Sourced by scripts/bench.sh, which sets the variables.

for power in 3 6 7; do
    input deck$power "n = 10 ^ $power; print n, 50, 50; while (n--) printf \"%d \", 1 + random(1000); print \"\""
done
agree deck3 "$ours" "$helper-reference"
row 'draw-cards, 1,000 cards' "$ours" deck3 'the reference' "$helper-reference" deck3
row 'draw-cards, 10^7 cards' "$ours" deck7 'a byte loop that sums them' "$floor-sum" deck7
row 'draw-cards, 10^7 cards' "$ours" deck7 'itself at 10^6' "$ours" deck6
submission_row "draw-cards' submission, 10^7 cards" deck7
