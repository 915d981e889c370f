#!/bin/sh
# Make a second virtual environment, with crewplan and the libraries of trainers.txt.
# Usage: scripts/prepare_trainers.sh DIR     Then: DIR/bin/python -m pytest tests/trainers
set -eu
dir=${1:?usage: prepare_trainers.sh DIR}
here=$(dirname "$0")

[ -x "$dir/bin/pip" ] || python3 -m venv "$dir"
"$dir/bin/pip" install --quiet --no-compile -r "$here/trainers.txt" --editable "$here/..[rl]"
