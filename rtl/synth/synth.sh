#!/usr/bin/env bash
# usage: synth.sh FOLDER [DEPTH | NAME=VALUE]...
# Prints the LUTs, flip-flops, RAM blocks and Fmax of both units on an iCE40 HX8K, with the
# parameters of ../configuration or these. With only FOLDER it also writes results.csv, and in
# results.sha256 the digests of the files that it is true of.
set -euo pipefail
(($#)) || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
mkdir -p "$1"
work=$(realpath "$1")
depths=()
settings=(${WIDTH:+"Width=$WIDTH"})
for argument in "${@:2}"; do
    if [[ $argument == *=* ]]; then settings+=("$argument"); else depths+=("$argument"); fi
done
is_standard=$((${#depths[@]} + ${#settings[@]} == 0))
((${#depths[@]})) || depths=(8 16 32 64 128 256)
cd "$(dirname "$0")/.."
# shellcheck source=rtl/yosys.sh
source ./yosys.sh

chip_cells=7680
chip_blocks=32
width=$(printf '%s\n' "${settings[@]}" | cat configuration - | sed -n 's/^Width=//p' | tail -n 1)
sums=$(sha256sum configuration "${unit_files[@]}" synth/regstack_pinned.sv)

# synthesise OUT [NAME=VALUE]...: prints the unit's LUTs, flip-flops and RAM blocks.
synthesise() {
    # ABC is told what a wire takes on this chip, in picoseconds; by default it expects a third.
    yosys -q -l "$1.yosys.log" -p "
        $(read_design "${unit_files[*]} synth/regstack_pinned.sv" regstack_pinned "${@:2}")
        scratchpad -set synth_ice40.abc9.W 750
        synth_ice40 -abc9 -top regstack_pinned -json $1.json
        tee -q -o $1.cells stat * regstack_pinned %d" >&2 || return
    awk '$1 == "SB_LUT4" { luts += $2 } $1 ~ /^SB_DFF/ { flops += $2 } $1 ~ /^SB_RAM/ { rams += $2 }
         END { print luts + 0, flops + 0, rams + 0 }' "$1.cells"
}

# median_fmax OUT: prints nothing if the design does not fit. The logs have the critical paths.
median_fmax() {
    # Only the clock is on a global net. The way to one would delay the counts' late enable by 2 ns.
    if seq 5 | xargs -P "${JOBS:-1}" -I @ nextpnr-ice40 -q --hx8k --package ct256 --seed @ \
        --no-promote-globals --json "$1.json" -l "$1.seed@.log" 2>/dev/null; then
        for log in "$1".seed?.log; do
            sed -n 's/.*Max frequency.*: \([0-9.]*\) MHz.*/\1/p' "$log" | tail -n 1
        done | LC_ALL=C sort -n | sed -n 3p
    elif ! grep -q 'Unable to \(place\|find\)\|Failed to expand region' "$1.seed1.log"; then
        echo "synth.sh: nextpnr-ice40 failed; see $1.seed1.log" >&2
        return 1
    fi
}

show() { printf '%-9s %5s %5s %6s %10s %10s %8s\n' "$@"; }
show design depth width LUTs flip-flops 'RAM blocks' 'Fmax MHz'
rows=('design,policy,depth,width,luts,flip_flops,ram_blocks,fmax_mhz')
for design in pipelined plain; do
    for depth in "${depths[@]}"; do
        out=$work/${design}_${depth}x$width
        cells=$(synthesise "$out" "Depth=$depth" "${settings[@]}" \
            "Pipelined=$([[ $design == plain ]] && echo 0 || echo 1)")
        read -r luts flops blocks <<<"$cells"
        fmax=
        ((luts > chip_cells || blocks > chip_blocks)) || fmax=$(median_fmax "$out")
        show "$design" "$depth" "$width" "$luts" "$flops" "$blocks" "${fmax:-does not fit}"
        rows+=("$design,lazy,$depth,$width,$luts,$flops,$blocks,$fmax")
        # A deeper unit would not fit either, and would take many minutes to say so.
        [[ $fmax ]] || ((!is_standard)) || break
    done
done

if ((is_standard)); then
    printf '%s\n' "${rows[@]}" >synth/results.csv
    echo "$sums" >synth/results.sha256
fi
