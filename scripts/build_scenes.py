"""Rebuild the pack of iTHOR rooms, and the table of ProcTHOR's assets, from ProcTHOR's wheel.

pip download --no-deps procthor==0.0.1.dev2
python scripts/build_scenes.py procthor-0.0.1.dev2-py3-none-any.whl
"""

import argparse
import hashlib
import json
import zipfile
from pathlib import Path

from crewplan.envs.household.pack import PACK, write_pack
from crewplan.envs.household.scenes.houses.assets import ASSETS, write_assets
from crewplan.envs.household.scenes.ithor.scene import scene_from_metadata

SHA256 = "ec0121ba0597525ac539df6923de11796349c329c4946637db3cfc0bd09c9831"
MEMBER = "procthor/databases/ai2thor-object-metadata.json"
ASSETS_MEMBER = "procthor/databases/asset-database.json"
FIRST_NUMBERS = {"kitchens": 1, "living_rooms": 201, "bedrooms": 301, "bathrooms": 401}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("--out", type=Path, default=PACK, help="default: the pack in the package")
    parser.add_argument("--assets", type=Path, default=ASSETS, help="default: the table in the package")
    options = parser.parse_args()
    if not options.wheel.is_file() or hashlib.sha256(options.wheel.read_bytes()).hexdigest() != SHA256:
        parser.error(
            f"{options.wheel} is not the pinned wheel (sha256 {SHA256}). "
            "Get it with: pip download --no-deps procthor==0.0.1.dev2"
        )
    with zipfile.ZipFile(options.wheel) as wheel:
        rooms = json.loads(wheel.read(MEMBER))
        assets = json.loads(wheel.read(ASSETS_MEMBER))
    scenes = [
        scene_from_metadata(f"FloorPlan{number}", objects)
        for group, first in FIRST_NUMBERS.items()
        for number, objects in enumerate(rooms[group], first)
    ]
    write_pack(scenes, options.out)
    write_assets(assets, scenes, options.assets)
    print(f"{len(scenes)} scenes, {options.out.stat().st_size:,} bytes: {options.out}")


if __name__ == "__main__":
    main()
