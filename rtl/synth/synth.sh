#!/usr/bin/env bash
# usage: synth.sh FOLDER [DEPTH]...
# Prints the unit's LUTs, flip-flops and Fmax on an iCE40 HX8K, for words of WIDTH bits.
set -euo pipefail
mkdir -p "$1"
work=$(realpath "$1")
depths=("${@:2}")
((${#depths[@]})) || depths=(8 16 32)
width=${WIDTH:-32}
cd "$(dirname "$0")/.."

printf '%5s %5s %6s %10s %9s\n' depth width LUTs flip-flops 'Fmax MHz'
for depth in "${depths[@]}"; do
    out=$work/regstack_${depth}x$width
    yosys -q -l "$out.yosys.log" -p "
        read_verilog -sv regstack_pkg.sv regstack_check.sv regstack_engine.sv regstack.sv
        read_verilog -sv synth/regstack_pinned.sv
        chparam -set Depth $depth -set Width $width regstack_pinned
        synth_ice40 -nobram -top regstack_pinned -json $out.json
        tee -q -o $out.cells stat * regstack_pinned %d"
    cells=$(awk '$1 == "SB_LUT4" { luts += $2 } $1 ~ /^SB_DFF/ { flops += $2 }
                 END { printf "%6d %10d", luts, flops }' "$out.cells")
    if nextpnr-ice40 -q --hx8k --package ct256 --seed 1 --json "$out.json" -l "$out.pnr.log" \
        2>/dev/null; then
        fmax=$(sed -n 's/.*Max frequency.*: \([0-9.]*\) MHz.*/\1/p' "$out.pnr.log" | tail -n 1)
    else
        fmax="none; see $out.pnr.log"
    fi
    printf '%5d %5d %s %9s\n' "$depth" "$width" "$cells" "$fmax"
done
