#!/usr/bin/env bash
# Builds and runs examples/platform.
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/../package/user.sh"
build_example platform

# Two ticks come before the reset, which clears their count; five more then end the program.
expect '^300 us: r0 = 2$' build/clocked source/ticks.mac
expect '^301 us: r0 = 0$' build/clocked source/ticks.mac
expect '^9[0-9]{5} ns: r0 = 5$' build/clocked source/ticks.mac
expect '^b101 ' cat clocked.vcd
expect 'count = 2000,' build/two_processors source/count.bal
expect 'r0 = 5050 after' build/four_phase source/sum.mac
