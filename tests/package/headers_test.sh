#!/usr/bin/env bash
# Checks docs/library.md against the installed headers.
tests=$(realpath "$(dirname "$0")")
# shellcheck source=tests/package/user.sh
source "$tests/user.sh"
page=$CALLSIM_INSTALLED/share/doc/callsim/docs/library.md
headers=$CALLSIM_INSTALLED/include/callsim

# shellcheck disable=SC2016 # the backquotes are Markdown's
sed -nE 's/^\| `callsim\/([^`]*)` \| `(callsim::[^`]*)` \|.*/\1 \2/p' "$page" >offered
test -s offered

(cd "$headers" && find . -type f -printf '%P\n') | sort >installed
{
    cut -d ' ' -f 1 offered
    grep -v '^#' "$tests/../../cmake/released-headers.txt"
    grep -rhoP '#include "callsim/\K[^"]*' "$headers"
} | sort -u >wanted
diff installed wanted || { echo '"<" is installed though private, and ">" is missing' && false; }

build_project "$tests/headers" -DOFFERED="$PWD/offered"
