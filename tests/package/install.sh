#!/usr/bin/env bash
# install.sh CMAKE BUILD FOLDER: installs a build elsewhere and moves it, since a user may.
set -euo pipefail
rm -rf "$3" "$3.first"
"$1" --install "$2" --prefix "$3.first" >/dev/null
mv "$3.first" "$3"
