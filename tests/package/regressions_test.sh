#!/usr/bin/env bash
# A user's project makes a CTest test of each entry of a manifest.
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/user.sh"
export CALLSIM_CACHE=$PWD/cache
ctest=$(dirname "$CMAKE")/ctest

mkdir project
cat >project/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.22)
project(user C CXX)
find_package(callsim REQUIRED)
enable_testing()
callsim_add_regressions(m.toml PREFIX fw.)
END
echo HALT >project/halt.mac
cat >project/m.toml <<'END'
[defaults]
program = "halt.mac"
[[test]]
name = "halt"
tags = ["quick"]
settings.memory.wait_states = [0, 1]
[[test]]
name = '-a;"b" ${c} [d \ @e@'
instructions = 5
END
configure_project project

expect '0 tests failed out of 2' "$ctest" --test-dir build -L quick
expect '1 tests failed out of 3' fails "$ctest" --test-dir build
expect 'instructions: expected 5' fails "$ctest" --test-dir build --output-on-failure

echo 'cycels = 1' >>source/m.toml
expect 'unknown key "cycels"' fails "$ctest" --test-dir build --output-on-failure
