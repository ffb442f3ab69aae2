# shellcheck shell=sh disable=SC2154 # Sourced by scripts/bench.sh, which sets the variables.

echo 200 >small
echo 1000000000000000000 >largest
agree small "$ours" "$helper-reference"
row 'guess-number, n = 10^18' "$ours" largest 'the reference at n = 200' "$helper-reference" small

input ascending 'for (n = 1; n <= 200000; n++) print n'
input shuffled 'for (n = 1; n <= 200000; n++) { i = 1 + random(n); at[n] = at[i]; at[i] = n }
    for (i = 1; i < n; i++) print at[i]'
for order in ascending shuffled; do
    row "guess-number, 1..200,000 $order" "$ours" $order 'a byte loop that echoes them' "$floor-echo" $order
    submission_row "guess-number's submission, $order" $order
done
