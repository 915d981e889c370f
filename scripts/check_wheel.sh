#!/usr/bin/env bash
# Install crewplan with no extras, make the install read-only, and run the main job outside the checkout.
# Usage: scripts/check_wheel.sh [wheel|git] [PYTHON]. `git` installs the last commit from its URL.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
cd "$scratch"

if [ "${1:-wheel}" = git ]; then
    source="crewplan @ git+file://$checkout"
else
    uv build --quiet --wheel --out-dir . "$checkout"
    source=$(echo ./crewplan-*.whl)
fi
uv venv --quiet ${2:+--python "$2"} env
uv pip install --quiet --python env "$source"
find env -type d -exec chmod a-w {} +

# Root would write there all the same, unless it gives up the right to.
as_user=(env XDG_CACHE_HOME="$scratch/cache")
[ "$(id -u)" = 0 ] && as_user+=(setpriv --bounding-set=-dac_override --inh-caps=-dac_override)
"${as_user[@]}" env/bin/crewplan run "put all the groceries in the fridge" --out run | tail -n 3
"${as_user[@]}" env/bin/crewplan view run --out replay.html
"${as_user[@]}" env/bin/crewplan bench map-thor --task shakers --jobs 2 --out suite >/dev/null
# The compiled simulator went to the user's cache, so the install was indeed read-only.
find cache -name '*.nbi' | grep -q .
