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

stacks=(jostling circular both)
run jostling samson/jostling.sam --set regstack.policy=restore
run circular samson/jostling.sam
run both samson/jostling.sam --set regstack.impl=both --wave "$folder/circular.fst" --wave-to 1000
heading 'SAMSON: 1,000 calls of f, which needs 4 registers where 2 are free' \
    jostling circular 'with RTL'
row 'words spilled' cpu.stacks.int.spilled "${stacks[@]}"
row 'words filled' cpu.stacks.int.filled "${stacks[@]}"
row 'cycles' cycles "${stacks[@]}"
row '  stalled for those words' cpu.stacks.int.stall_cycles "${stacks[@]}"
echo
echo 'In the last run the RTL ran beside the model, and every output agreed on every cycle.'
echo "Its first cycles are in $folder/circular.fst. To see them: gtkwave $folder/circular.gtkw"

printf '\nOne Pascal program, fib.pas, on every machine and under every convention\n\n'
"$callsim" compare "$programs/pascal/fib.pas" --report "$folder/comparison.html" </dev/null
