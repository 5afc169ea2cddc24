#!/usr/bin/env bash
# usage: prove.sh DEPTH [FOLDER]
# Proves the assertions of the RTL in FOLDER (by default ours) by induction, for words of 2 bits.
set -euo pipefail
depth=$1
cd "${2:-$(dirname "$0")/..}"

yosys -q -p "
    read_verilog -sv -formal regstack_pkg.sv regstack_check.sv regstack_engine.sv regstack.sv
    chparam -set Depth $depth -set Width 2 -set IndexBits 6 regstack
    prep -flatten -top regstack
    async2sync
    memory_map
    opt -fast
    dffunmap
    sat -tempinduct -maxsteps 2 -prove-asserts -set-assumes -verify"
echo "proved for $depth registers"
