#!/usr/bin/env bash
# usage: mutants.sh FOLDER
# Plants one bug at a time in a copy of the RTL, and runs the proof and regstack.impl=both on it.
# Fails if a bug escapes both, or if either objects to the RTL as it is.
set -euo pipefail
mkdir -p "$1"
work=$(realpath "$1")
cd "$(dirname "$0")/../.."

# What the bug is | file | the text | what it becomes
bugs=(
    "a spill stores the top word|regstack.sv|mem_wdata_o = file_q[bottom_q]|mem_wdata_o = file_q[top_q]"
    "a fill reads one word too high|regstack.sv|stored_q : stored_q - 1'b1|stored_q : stored_q"
    "a pointer wraps one place early|regstack.sv|place == PlaceBits'(Depth - 1)|place == PlaceBits'(Depth - 2)"
    "a pushed word counts as unchanged|regstack.sv|unchanged_q[written] <= 1'b0|unchanged_q[written] <= pushes"
    "a spill does not wait for memory|regstack.sv|mem_write_o && (mem_ready_i |mem_write_o && (!ready_o "
    "an unwind keeps the stored words|regstack.sv|words - amount_i|stored_q"
    "a call leaves one register too few|regstack_engine.sv|owes_spill = claimed > 10'(Depth)|owes_spill = claimed > 10'(Depth + 1)"
    "a return ignores the word that is leaving|regstack_engine.sv|Spill && resident_i == live_i|Spill && 1'b0"
    "the background refills after a flush|regstack_engine.sv| && !flushed_i;|;"
    "a block is one word too long|regstack_engine.sv|in_block_q + 9'd1 == block_i|in_block_q == block_i"
    "the high watermark is off by one|regstack_engine.sv|claimed > 10'(high_i)|claimed >= 10'(high_i)"
    "a push may pass the need|regstack_check.sv|old_live_i == old_need_i|old_live_i > old_need_i"
)

copy_rtl() {
    rm -rf "$work/planted"
    cp -r rtl "$work/planted"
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

check() {
    cmake --build "$work/build" -j "${JOBS:-1}" --target test_cosim >"$work/build.log" 2>&1 ||
        { cat "$work/build.log" >&2 && return 1; }
    proof=$(verdict "proof did fail" rtl/proof/prove.sh 4 "$work/planted")
    both=$(verdict "model and RTL differ" "$work/build/tests/bin/test_cosim" --abort "[lockstep]")
    printf '%-44s %-8s %s\n' "$1" "$proof" "$both"
}

copy_rtl
sources=$(printf "$work/planted/%s;" regstack_pkg.sv regstack_check.sv regstack_engine.sv regstack.sv)
cmake -B "$work/build" -G Ninja --log-level=WARNING -DCALLSIM_TESTS=ON \
    -DCALLSIM_RTL_SOURCES="${sources%;}" -DCALLSIM_RTL_DEPTHS='8;16' >/dev/null

printf '%-44s %-8s %s\n' bug proof both
check none
[[ $proof == passes && $both == passes ]]

caught=0
for bug in "${bugs[@]}"; do
    IFS='|' read -r name file before after <<<"$bug"
    copy_rtl
    text=$(<"rtl/$file")
    [[ $text == *"$before"* ]] || { echo "mutants: rtl/$file lacks \"$before\"" >&2 && exit 1; }
    printf '%s\n' "${text/"$before"/"$after"}" >"$work/planted/$file"
    check "$name"
    [[ $proof == passes && $both == passes ]] || caught=$((caught + 1))
done
echo "caught $caught of ${#bugs[@]}"
((caught == ${#bugs[@]}))
