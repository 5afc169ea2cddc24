#!/usr/bin/env bash
# package_test.sh BUILD: takes callsim home in three ways. Each must then run the comparison and an
# RTL co-simulation, outside the checkout. FetchContent builds the latest commit.
set -euo pipefail
build=$(realpath "$1")
checkout=$(realpath "$(dirname "$0")/../..")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# try WAY PROGRAM
try() {
    if grep -qaF "$checkout/" "$2"; then
        echo "$1: the program names the checkout" >&2
        return 1
    fi
    rm -rf firmware
    "$2" examples -o firmware 2>/dev/null
    "$2" compare firmware/programs/pascal/fib.pas --report fib.html </dev/null | tail -n 1
    "$2" run firmware/programs/samson/fib.sam --set regstack.impl=both </dev/null
    echo "$1: works"
}

cmake --install "$build" --prefix installed >/dev/null
try 'cmake --install' installed/bin/callsim

dpkg-deb --extract "$build"/callsim_*.deb unpacked
try 'the Debian package' unpacked/usr/bin/callsim

git clone --quiet --bare "$checkout" origin.git
cp -r "$checkout/examples/extension" .
cmake -S extension -B fetched -G Ninja --log-level=WARNING -DCALLSIM_GIT="file://$folder/origin.git"
cmake --build fetched -j "${JOBS:-1}" >build.log || { cat build.log && false; }
rm -rf origin.git fetched/_deps/callsim-src
try FetchContent fetched/own_policy
