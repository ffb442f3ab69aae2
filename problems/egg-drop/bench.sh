# shellcheck shell=sh disable=SC2154 # Sourced by scripts/bench.sh, which sets the variables.

echo 10000 100 >building
agree building "$ours" "$helper-reference"
row 'egg-drop, 10,000 floors, 100 eggs' "$ours" building 'the reference' "$helper-reference" building

# awk's numbers hold 53 bits, so the longest heights end in zero bits.
input questions 'for (i = 0; i < 1000000; i++) {
    fraction = (random(2 ^ 26) + random(2 ^ 26) / 2 ^ 26) / 2 ^ 26
    floors = (1 + fraction) * 2 ^ random(64)
    printf "%.0f %d\n", floors - floors % 1, 1 + random(64)
}'
row 'egg-drop, 10^6 random questions' "$ours" questions 'a byte loop that echoes them' "$floor-echo" questions
submission_row "egg-drop's submission, those questions" questions
