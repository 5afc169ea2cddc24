#!/usr/bin/env bash
# The installation has all of the RTL, with its scripts ready to run, and the guide to it.
here=$(realpath "$(dirname "$0")")
# shellcheck source=tests/package/user.sh
source "$here/user.sh"

rtl=$CALLSIM_INSTALLED/share/callsim/rtl
diff -r "$here/../../rtl" "$rtl"
for script in bench/run.sh proof/prove.sh proof/mutants.sh synth/synth.sh; do
    test -x "$rtl/$script"
done
test -s "$CALLSIM_INSTALLED/share/doc/callsim/docs/regstack-integration.md"
