#!/bin/sh
# Usage: new.sh [--template PATH] NAME...
#        new.sh [--template PATH] --listen [--keep] [--port N]
#        new.sh [--template PATH] --warm
#
# Starts problems of your own, all or none. Each gets problems/NAME, a
# copy of scripts/template, and the folder testcases/NAME/sample for its cases.
# NAME is a letter, then letters, digits, `-` and `_`, as in abc300-a.
#
#   new.sh abc300-a abc300-b
#   new.sh --listen --template ~/my.cpp
#
#   --template PATH copy this folder instead, or this source file as main.EXT
#   --listen        take a problem or a whole contest, with samples and limits,
#                   from the browser extension Competitive Companion
#   --keep          go on listening until Ctrl-C
#   --port N        where to listen, on localhost (10043)
#   --warm          build now all that a contest will need, and start no problem
set -eu
. "$(dirname -- "$(readlink -f -- "$0")")/lib/common.sh"

offer_help /dev/null "$@"
hand_over problem-starter "$@"
