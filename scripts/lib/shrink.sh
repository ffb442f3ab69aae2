# shellcheck shell=sh disable=SC2154 # The script that sources this sets the variables.
# Shrinks the failing input $saved.in, by way of the script's own `fails`.
# Tokens after the first line are a list, whose length is the first number.

PATIENCE=30

# improves AT COUNT VALUE: drops COUNT tokens from token AT on, or else sets that one to VALUE.
# Keeps the result if it is valid and still fails.
improves() {
    awk -v at="$1" -v count="$2" -v value="$3" '{
        line = ""
        for (i = 1; i <= NF; i++) {
            token = ++n == at ? value : n == 1 && count ? $i - count : $i
            if (n < at || n >= at + count) line = line (line == "" ? "" : " ") token
        }
        print line
    }' "$saved.in" >"$scratch/in" || exit 2
    if answer_if_valid && fails; then
        progress=yes deadline=$(($(date +%s) + PATIENCE))
    else
        [ "$(date +%s)" -le "$deadline" ] || tired=yes
        return 1
    fi
}

remove_items() {
    first=$(($(head -n 1 "$saved.in" | wc -w) + 1)) last=$(($(wc -w <"$saved.in")))
    chunk=$((last - first + 1))
    [ "$chunk" -le 1 ] || chunk=$((chunk / 2))
    while [ "$chunk" -gt 0 ]; do
        at=$first
        while [ $((at + chunk - 1)) -le "$last" ] && [ -z "$tired" ]; do
            if improves "$at" "$chunk" ''; then last=$((last - chunk)); else at=$((at + chunk)); fi
        done
        chunk=$((chunk / 2))
    done
}

# lower_numbers LIMIT: tries each value below LIMIT in turn, as failures are not monotone; then bisects.
lower_numbers() {
    at=0 tokens=$(cat "$saved.in")
    for token in $tokens; do
        at=$((at + 1)) low=0 high=${token#-}
        case $high in '' | *[!0-9]*) continue ;; esac
        sign=${token%"$high"}
        while [ "$low" -lt "$high" ] && [ -z "$tired" ]; do
            value=$((low < $1 ? low : low + (high - low) / 2))
            if improves "$at" 0 $(($sign$value)); then high=$value; else low=$((value + 1)); fi
        done
    done
}

shrink() {
    progress=yes tired='' deadline=$(($(date +%s) + PATIENCE))
    while [ -n "$progress" ]; do
        progress=''
        remove_items
        lower_numbers 2
        [ -n "$progress" ] || lower_numbers $((1 << 62))
    done
    [ -z "$tired" ] || echo "gave up shrinking after $PATIENCE s without progress; a smaller failure may exist"
}
