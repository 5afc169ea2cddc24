#!/usr/bin/env bash
# Asks the installed version file for versions: as it is, and as if callsim were at 2.3.0.
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/user.sh"
cp "$(dirname "$(find "$CALLSIM_INSTALLED" -name callsim-config-version.cmake)")"/*.cmake .
version=$("$CALLSIM_INSTALLED/bin/callsim" --version)
version=${version#callsim }
: >callsim-config.cmake

# finds REQUEST
finds() {
    echo "find_package(callsim $1 REQUIRED CONFIG PATHS \"$PWD\" NO_DEFAULT_PATH)" >find.cmake
    "$CMAKE" -P find.cmake
}

for request in '' 0 0.0.1 0.1 0.1.0 '0.1...<1' '0.1...<2' 0...3 "$version EXACT"; do
    expect '' finds "$request"
done
for request in 0.999 1 2.0 1...2; do
    expect "version: $version" fails finds "$request"
done

sed -i "s/\"$version\"/\"2.3.0\"/" ./*.cmake
for request in '' 2 2.1 1...3; do
    expect '' finds "$request"
done
for request in 0 0.1 1.9 2.4 3 '0.1...<2'; do
    expect 'version: 2.3.0' fails finds "$request"
done
