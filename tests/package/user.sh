# shellcheck shell=bash
# For the scripts of callsim_package_test to source. It leaves them in an empty folder.
set -euo pipefail
rm -rf "$CALLSIM_WORK"
mkdir -p "$CALLSIM_WORK"
cd "$CALLSIM_WORK"

# configure_project FOLDER [OPTION]...: copies a project to source/, and configures it in build/.
configure_project() {
    rm -rf source
    cp -r "$1" source
    "$CMAKE" -S source -B build -DCMAKE_PREFIX_PATH="$CALLSIM_INSTALLED" --log-level=WARNING "${@:2}"
}

# build_project FOLDER [OPTION]...
build_project() {
    configure_project "$@"
    "$CMAKE" --build build -j "${JOBS:-1}"
}

# build_example NAME: builds the installed copy of examples/NAME.
build_example() {
    build_project "$CALLSIM_INSTALLED/share/doc/callsim/examples/$1"
}

# expect PATTERN COMMAND...: the command must succeed, and print a line that matches.
expect() {
    local output
    output=$("${@:2}" 2>&1 </dev/null) && grep -Eq -- "$1" <<<"$output" && return
    printf '%s\nprinted:\n%s\nexpected: %s\n' "${*:2}" "$output" "$1"
    return 1
}

# fails COMMAND...: succeeds if the command does not.
fails() { ! "$@"; }
