#!/usr/bin/env bash
# The tour: demo.sh CALLSIM FOLDER runs it, and leaves its files in the folder.
set -euo pipefail
callsim=$1
folder=$2
programs=$(dirname "$0")/../firmware/programs
mkdir -p "$folder"

# run NAME PROGRAM [OPTION]...: runs quietly, and keeps the statistics as NAME.json.
run() {
    "$callsim" run "$programs/$2" --stats "$folder/$1.json" "${@:3}" </dev/null >"$folder/$1.log" 2>&1 || {
        cat "$folder/$1.log" >&2
        return 1
    }
}

# row LABEL KEY NAME...: a figure from the statistics of each run, side by side.
row() {
    local name
    printf '  %-26s' "$1"
    for name in "${@:3}"; do
        printf '%12s' "$(sed -n "/^ *\"$2\": /{s/.*: //;s/,//;p;q}" "$folder/$name.json")"
    done
    echo
}

heading() {
    printf '\n%s\n\n  %-26s' "$1" ''
    printf '%12s' "${@:2}"
    echo
}

sequences=(mark-jmp mark-rts jsr)
for name in "${sequences[@]}"; do
    run "$name" "pdp11/timed/$name.mac" --wave "$folder/$name.fst"
    run "$name-slow" "pdp11/timed/$name.mac" --set memory.wait_states=4
done
heading 'PDP-11 (K1801VM1A): one call with three arguments' "${sequences[@]}"
row 'cycles' cycles "${sequences[@]}"
row '  in JSR, RTS and MARK' linkage "${sequences[@]}"
row 'instructions' instructions "${sequences[@]}"
row 'cycles at 4 wait states' cycles "${sequences[@]/%/-slow}"
echo
echo "The waveform is $folder/mark-jmp.fst. To see it: gtkwave $folder/mark-jmp.gtkw"
