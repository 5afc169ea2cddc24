#!/usr/bin/env bash
# usage: prove.sh DEPTH [MODULE [NAME=VALUE]...]
# Proves the assertions of a unit or a bus wrapper (by default regstack) by induction, and shows
# that its cover statements can be reached, unless COVERS is no. Other parameters are those of
# ../configuration.
set -euo pipefail
(($#)) || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
depth=$1 top=${2:-regstack}
cd "$(dirname "$0")/.."
# shellcheck source=rtl/yosys.sh
source ./yosys.sh
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

fail() {
    echo "prove.sh: $top at depth $depth: $1" >&2
    exit 1
}

# A wrapper's rules must hold whatever its unit does, so there the unit's assumptions are left out.
sources="-formal -DPROVE_UNIT ${unit_files[*]}"
if [[ -f bus/$top.sv ]]; then
    sources="-formal -DPROVE_BUS ${unit_files[*]} bus/regstack_master.sv bus/$top.sv"
fi

# Nothing is asserted in the first cycle, so the step of the induction is its base too. yosys only
# writes the problem down, since its own solver is far slower than CaDiCaL. A read past the
# end of a register file gives any word at all.
yosys -q -p "
    $(read_design "$sources" "$top" "Depth=$depth" "${@:3}")
    prep -flatten
    check -assert
    memory_map
    setundef -undriven -anyseq
    opt -fast -keepdc
    dffunmap
    design -save prepared

    chformal -cover -remove
    miter -assert $top
    setattr -unset init w:*
    sat -seq 2 -set-at 1 trigger 0 -prove-skip 1 -prove trigger 0 -timeout 1 -dump_cnf $work/cnf

    design -load prepared
    chformal -assert -remove
    tee -q -o $work/covers select -count t:\$cover
    techmap -map proof/cover_to_assert.v
    delete -output
    techmap
    setundef -anyseq
    aigmap
    opt_clean
    write_aiger -zinit $work/covers.aig"

verdict=0
cadical -q -n --unsat "$work/cnf" >/dev/null || verdict=$?
((verdict != 10)) || fail "the proof did fail"
((verdict == 20)) || fail "cadical gave no answer"
echo "$top: proved for $depth registers"
[[ ${COVERS:-} != no ]] || exit 0

read -r covers _ <"$work/covers"
search="read_aiger $work/covers.aig; fold; strash; bmc3 -a -x -T 300 -F $((2 * depth + 12))"
reached=$(yosys-abc -c "$search" | grep -c 'was asserted in frame' || true)
((covers > 0 && reached == covers)) || fail "only $reached of $covers covers were reached"
echo "$top: reached $covers covers"
