#!/usr/bin/env bash
# usage: run.sh FOLDER [NAME=VALUE]...
# Builds the bench with Verilator in FOLDER, with these parameters, and runs it.
set -euo pipefail
(($#)) || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
mkdir -p "$1"
work=$(realpath "$1")
settings=("${@:2}")
cd "$(dirname "$0")/.."

mapfile -t files < <(sed -n 's/^ *- \(.*\.sv\)$/\1/p' regstack.core)
verilator --binary -j "${JOBS:-1}" -MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0' --Mdir "$work" \
    --top-module regstack_bench "${settings[@]/#/-G}" "${files[@]}" >"$work/build.log"
"$work/Vregstack_bench"
