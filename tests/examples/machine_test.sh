#!/usr/bin/env bash
# Builds examples/machine, and tries the commands on its machine.
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/../package/user.sh"
build_example machine
export SC_COPYRIGHT_MESSAGE=DISABLE
PATH=$PWD/build:$PATH
cp source/count.tiny .

expect '^tiny +an accumulator' tinysim machines
expect '^pdp11 ' tinysim machines
expect 'memory.size = 2048' tinysim settings --machine tiny
expect '^2 passed, 0 failed' tinysim regress source/regress.toml

expect '^123$' tinysim run count.tiny --stats s.json --trace t.txt --wave w.vcd --bus-trace b.csv
expect '"machine": "tiny"' cat s.json
expect '"cycles": 62,' cat s.json
expect '"calls": 4,' cat s.json
expect '^ +2 +2  0002  call 10 +sp=07FE$' cat t.txt
expect '^3,1,cpu,write,2046,2,4$' cat b.csv
expect 'var .* 16 .* pc' cat w.vcd
expect '^b0*11111110010 ' cat w.vcd # the stack pointer at its deepest, 2034
expect '62 cycles' tinysim run count.tiny --wave w.fst
test -s w.fst

# The ELF file names its machine, and keeps the labels.
tinysim build count.tiny -o count.elf
expect '^62 cycles, 31 instructions' tinysim run count.elf --bus-trace elf.csv
cmp b.csv elf.csv
expect 'count' tinysim run count.elf --stack-at count:4
expect 'not modelled here' fails "$CALLSIM_INSTALLED/bin/callsim" run count.elf
expect '^tiny +62 ' tinysim compare count.elf

# Running ahead changes nothing, under any memory system.
for settings in 'memory.wait_states=2' 'cache.size=64 memory.model=dram'; do
    read -ra options <<<"--set ${settings// / --set } --set bus.check=true"
    expect '^123$' tinysim run count.elf "${options[@]}" --bus-trace ahead.csv
    expect '^123$' tinysim run count.elf "${options[@]}" --bus-trace step.csv --set sim.run_ahead=false
    cmp ahead.csv step.csv
done

echo 'jump 4' >bad.tiny
expect 'bad.tiny:1: error: "jump" is not an instruction' fails tinysim run bad.tiny
echo 'store 3000' >fault.tiny
expect 'nothing answers at address 3000' fails tinysim run fault.tiny
