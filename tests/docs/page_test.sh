#!/usr/bin/env bash
# page_test.sh CALLSIM PAGE: checks the page's links, and runs its sh and console blocks in a folder
# that holds the firmware. Each line that a console block shows must be printed; "..." is any text.
set -euo pipefail
PATH=$(dirname "$1"):$PATH
page=$2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
callsim examples -o firmware 2>/dev/null

gtkwave() { test -s "$1"; }
export -f gtkwave

fail() {
    printf '%s\n' "$page: $1" "${output:-}"
    exit 1
}

run() {
    output=$(bash -euo pipefail -c "$1" 2>&1 </dev/null) || fail "this failed: $1"
}

expect() {
    local line
    while IFS= read -r line; do
        [[ $line == "$1" || ($1 == ...* && $line == *"${1#...}") ]] && return
    done <<<"$output"
    fail "this was not printed: $1"
}

while IFS= read -r link; do
    [[ -e $(dirname "$page")/${link:2} ]] || fail "this link leads nowhere: ${link:2}"
done < <(grep -oE '\]\([^)#:]+[)#]' "$page" | sed 's/.$//')

block='' script=''
# shellcheck disable=SC2016 # the backquotes are Markdown's
while IFS= read -r line; do
    case $block:$line in
    :'```'*) block=${line}- script='' ;;
    '```sh-:```') run "$script" && block='' ;;
    *:'```') block='' ;;
    '```sh-:'*) script+=$line$'\n' ;;
    '```console-:$ '*) run "${line:2}" ;;
    '```console-:'*) expect "$line" ;;
    esac
done <"$page"
