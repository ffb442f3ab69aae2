# shellcheck shell=sh disable=SC2154 # The script that sources this sets the variables.
# The limits and the COMMAND, which check.sh and stress.sh hand to the referee.
# Both are kept as quoted words: fit for `eval`, and for the user to paste.

limits='' command=''

quote() {
    for word; do
        case $word in
            '' | *[!A-Za-z0-9_./+-]*) word=$(printf '%s\n' "$word" | sed "s/'/'\\\\''/g; 1s/^/'/; \$s/\$/'/") ;;
        esac
        printf ' %s' "$word"
    done
}

# Passes what it does not know to the script's own `operand WORD` and `option NAME VALUE`.
parse_arguments() {
    while [ $# -gt 0 ]; do
        case $1 in
            --)
                shift
                [ $# -gt 0 ] || die 'expected a command after --'
                command=$(quote "$@")
                return
                ;;
            --*=*) limit "${1%%=*}" "${1#*=}" ;;
            -*)
                limit "$1" "${2-}"
                [ $# -gt 1 ] || die "$1 needs a value"
                shift
                ;;
            *) operand "$1" ;;
        esac
        shift
    done
}

limit() {
    case $1 in
        --time-limit | --memory-limit | --tolerance) limits=$limits$(quote "$@") ;;
        *) option "$@" ;;
    esac
}

# passes [OPTION VALUE] -- NAME INPUT EXPECTED: prints the verdict on the COMMAND, or else on our
# program for $problem, in the format of $group.
passes() {
    if [ -n "$command" ]; then
        eval "set -- \"\$@\" $command"
    elif [ -f "$root/problems/$problem/src/judges/$group.rs" ]; then
        set -- "$@" "$bin/$problem" --judge "$group"
    else
        set -- "$@" "$bin/$problem"
    fi
    eval "await \"\$bin/referee\" $limits \"\$@\""
    [ "$status" -le 1 ] || exit "$status"
    return "$status"
}

# Prints the call of check.sh with these arguments, and the same limits and COMMAND.
show_rerun() {
    printf '    rerun:%s\n' "$(quote "$(dirname -- "$0")/check.sh" "$@")$limits${command:+ --$command}"
}
