#!/usr/bin/env bash
# extension_test.sh [FOLDER]: builds and runs examples/extension, or another version of it.
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/../package/user.sh"
if (($#)); then build_project "$1"; else build_example extension; fi
"$CALLSIM_INSTALLED/bin/callsim" examples -o firmware

# At 3 MHz the product's two microseconds are 6 cycles; at 1 MHz they are 2.
expect 'r0 = 42 after 96 cycles' build/own_device source/multiply.mac bus.check=true
expect 'r0 = 42 after 92 cycles' build/own_device source/multiply.mac clock.frequency=1000000
expect 'r0 = 42' build/own_device source/multiply.mac cache.size=256
expect 'spilled 2 words, stalled 10 cycles' build/own_bench

# Where lazy spills 2 of A's words, the new policy spills all 15 of A's and B's.
printf 'call A 7\ncall B 8\ncall C 3\nret\nret\nret\n' >abc.trace
build/own_policy spill abc.trace --registers 16 --policy sweep --stats spill.json
expect '"spilled": 15,' cat spill.json
build/own_policy run firmware/programs/samson/abc.sam --set regstack.policy=sweep --stats run.json
expect 'int.spilled": 15,' cat run.json
