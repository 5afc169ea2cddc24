#!/usr/bin/env bash
# usage: mutants.sh CALLSIM FOLDER [PATTERN]
# Plants one bug at a time in a copy of the RTL in FOLDER, and runs the proof and a random bench on
# it. Fails if a bug escapes both, or if either objects to the RTL as it is. PATTERN picks lines of
# mutants.txt.
set -euo pipefail
(($# > 1)) || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
callsim=$(realpath "$1")
mkdir -p "$2"
work=$(realpath "$2")
planted=$work/planted
cd "$(dirname "$0")/.."

copy_rtl() {
    rm -rf "$planted"
    cp -r . "$planted"
}

# Each check prints "passes" or "catches". Any other failure ends the script.
verdict() {
    local objection=$1
    if "${@:2}" >"$work/check.log" 2>&1; then
        echo passes
    elif grep -q "$objection" "$work/check.log"; then
        echo catches
    else
        cat "$work/check.log" >&2
        return 1
    fi
}

# check MODULE NAME. The words are narrow, to keep the proofs short.
check() {
    local narrow=(Width=2 IndexBits=5 HasBlock=1 HasBackground=1 HasSkip=1) simulate
    if [[ -f bus/$1.sv ]]; then
        narrow=()
        simulate=("$planted/bench/run.sh" "$work/bench" Policy=2)
    else
        simulate=("$callsim" verify regstack --rtl "$planted" --depth 5 --cycles 200000
            --design "$([[ $1 == regstack ]] && echo plain || echo pipelined)")
    fi
    proof=$(COVERS=no verdict "proof did fail" "$planted/proof/prove.sh" 3 "$1" "${narrow[@]}")
    bench=$(verdict "^replay: \|Assertion failed" "${simulate[@]}")
    printf '%-20s %-52s %-8s %s\n' "$1" "$2" "$proof" "$bench"
}

mapfile -t bugs < <(grep '^[^#]' proof/mutants.txt | grep -E -- "${3:-.}")
printf '%-20s %-52s %-8s %s\n' module bug proof bench
caught=0 last=
for bug in "${bugs[@]}"; do
    IFS=$'\t' read -r top name file before after <<<"${bug// :: /$'\t'}"
    copy_rtl
    if [[ $top != "$last" ]]; then
        check "$top" none
        [[ $proof == passes && $bench == passes ]]
        last=$top
    fi
    text=$(<"$file")
    [[ $text == *"$before"* ]] || { echo "mutants: $file lacks \"$before\"" >&2 && exit 1; }
    printf '%s\n' "${text/"$before"/"$after"}" >"$planted/$file"
    check "$top" "$name"
    [[ $proof == passes && $bench == passes ]] || caught=$((caught + 1))
done
echo "caught $caught of ${#bugs[@]}"
((caught > 0 && caught == ${#bugs[@]}))
