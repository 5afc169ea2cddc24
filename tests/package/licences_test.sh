#!/usr/bin/env bash
# The installed list of libraries must name each one that the installed package looks for.
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/user.sh"
package=$(dirname "$(find "$CALLSIM_INSTALLED" -name Dependencies.cmake)")
grep -ohP '^\s*(find_package\(|pkg_check_modules\(.* (lib)?)\K\w+(?=[ )])' "$package/Dependencies.cmake" |
    grep -vxE 'PkgConfig|Threads' >libraries
test -s libraries
for library in $(<libraries) SystemC Verilator Chart.js; do
    grep -qiE "^\|.*$library.*\|.*\|" "$CALLSIM_INSTALLED/share/doc/callsim/THIRD-PARTY.md" ||
        { echo "THIRD-PARTY.md does not list $library" && false; }
done
