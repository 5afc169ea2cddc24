#!/usr/bin/env bash
# fuzz.sh BUILD [SECONDS [TARGET]...]: fuzzes each target, and leaves its corpus, its log and any
# finding in BUILD/runs/TARGET. Fails if there is a finding.
set -euo pipefail
export fuzzer=$1/tests/bin/fuzzer runs=$1/runs seconds=${2:-60} SC_COPYRIGHT_MESSAGE=DISABLE
targets=("${@:3}")
((${#targets[@]})) || mapfile -t targets < <("$fuzzer")

fuzz() {
    local folder=$runs/$1
    mkdir -p "$folder/corpus"
    if FUZZ_TARGET=$1 FUZZ_CORPUS=$folder/corpus "$fuzzer" "$folder/corpus" -timeout=60 -entropic=0 \
        -max_total_time="$seconds" -artifact_prefix="$folder/" >"$folder/log" 2>&1; then
        printf '%-18s %s\n' "$1" "$(tail -n 1 "$folder/log")"
    else
        printf '%-18s a finding: see %s\n' "$1" "$folder/log"
        return 1
    fi
}
export -f fuzz

# shellcheck disable=SC2016 # the inner shell expands it
printf '%s\n' "${targets[@]}" | xargs -n 1 -P "${JOBS:-1}" bash -c 'fuzz "$0"'
