#!/usr/bin/env bash
# package_test.sh BUILD: takes callsim home in three ways. Each must then run the comparison and an
# RTL co-simulation, with the checkout hidden. FetchContent builds the latest commit.
set -euo pipefail
build=$(realpath "$1")
checkout=$(realpath "$(dirname "$0")/../..")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# Root needs no user namespace, and in a chroot can have none.
namespaces=(--mount)
((EUID == 0)) || namespaces+=(--map-root-user)

# Runs a command for which the checkout is an empty folder.
alone() {
    # shellcheck disable=SC2016 # the inner shell expands them
    unshare "${namespaces[@]}" sh -c 'mount -t tmpfs none "$0" && "$@"' "$checkout" "$@" </dev/null
}

# try WAY PROGRAM
try() {
    rm -rf firmware
    alone "$2" examples -o firmware
    alone "$2" compare firmware/programs/pascal/fib.pas --report fib.html | tail -n 1
    alone "$2" run firmware/programs/samson/fib.sam --set regstack.impl=both
    echo "$1: works"
}

cmake --install "$build" --prefix installed >/dev/null
try 'cmake --install' installed/bin/callsim

dpkg-deb --extract "$build"/callsim_*.deb unpacked
test -s unpacked/usr/share/doc/callsim/THIRD-PARTY.md
test -s unpacked/usr/include/callsim/run/simulation.hpp
try 'the Debian package' unpacked/usr/bin/callsim

git clone --quiet --bare "$checkout" origin.git
cp -r "$checkout/examples/extension" .
cmake -S extension -B fetched -G Ninja --log-level=WARNING -DCALLSIM_GIT="file://$folder/origin.git"
cmake --build fetched -j "${JOBS:-1}" >build.log || { cat build.log && false; }
rm -rf origin.git fetched/_deps/callsim-src
try FetchContent fetched/own_policy
