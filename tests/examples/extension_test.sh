#!/usr/bin/env bash
# extension_test.sh CMAKE BUILD [OPTION]...: installs the build, and builds and runs its example.
set -euo pipefail
cmake=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
"$cmake" --install "$2" --prefix "$folder/installed" >/dev/null
cd "$folder"
mv installed moved
cp -r moved/share/doc/callsim/examples/extension .
"$cmake" -S extension -B build -DCMAKE_PREFIX_PATH="$folder/moved" --log-level=WARNING "${@:3}"
"$cmake" --build build
moved/bin/callsim examples -o firmware

# expect PATTERN COMMAND...
expect() {
    local output
    output=$("${@:2}" 2>&1 </dev/null) && grep -Eq "$1" <<<"$output" && return
    printf '%s\nprinted:\n%s\nexpected: %s\n' "${*:2}" "$output" "$1"
    return 1
}

# At 3 MHz the product's two microseconds are 6 cycles; at 1 MHz they are 2.
expect 'r0 = 42 after 96 cycles' build/own_device extension/multiply.mac bus.check=true
expect 'r0 = 42 after 92 cycles' build/own_device extension/multiply.mac clock.frequency=1000000
expect 'r0 = 42' build/own_device extension/multiply.mac cache.size=256
expect 'spilled 2 words, stalled 10 cycles' build/own_bench

# Where lazy spills 2 of A's words, the new policy spills all 15 of A's and B's.
printf 'call A 7\ncall B 8\ncall C 3\nret\nret\nret\n' >abc.trace
build/own_policy spill abc.trace --registers 16 --policy sweep --stats spill.json
expect '"spilled": 15,' cat spill.json
build/own_policy run firmware/programs/samson/abc.sam --set regstack.policy=sweep --stats run.json
expect 'int.spilled": 15,' cat run.json
