#!/usr/bin/env bash
# Build the wheel, install it with no extras, and run the main job and its replay outside the checkout.
# Usage: scripts/check_wheel.sh [PYTHON_VERSION]
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

uv build --quiet --wheel --out-dir "$scratch" "$(dirname "$0")/.."
cd "$scratch"
uv venv --quiet ${1:+--python "$1"} env
uv pip install --quiet --python env ./crewplan-*.whl
env/bin/crewplan run "put all the groceries in the fridge" --out run | tail -n 3
env/bin/crewplan view run --out replay.html
env/bin/crewplan bench map-thor --task kitchenware --jobs 1 --out suite >/dev/null
