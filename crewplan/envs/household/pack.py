"""The pack of iTHOR rooms: a zip file with one JSON member a room, so that a room is read by itself."""

import json
import zipfile
from collections.abc import Iterable
from dataclasses import asdict
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from crewplan.core.errors import CrewplanError, UnknownNameError
from crewplan.core.things import Box, Ring, Scene, Thing

PACK = Path(__file__).with_name("scenes.zip")
VERSION = b"crewplan scene pack 1"


@cache
def scene_names() -> tuple[str, ...]:
    """Kitchens, living rooms, bedrooms and then bathrooms, each by number."""
    with _open_pack() as pack:
        return tuple(member.removesuffix(".json") for member in pack.namelist())


def load_scene(name: str) -> Scene:
    """The room called `name`, in any letter case."""
    for known in scene_names():
        if known.casefold() == name.strip().casefold():
            return _read_scene(known)
    raise UnknownNameError("scene", name, scene_names())


def write_pack(scenes: Iterable[Scene], path: Path) -> None:
    """Store `scenes`. The same scenes give the same bytes."""
    with zipfile.ZipFile(path, "w") as pack:
        pack.comment = VERSION
        for scene in scenes:
            text = json.dumps(scene_to_json(scene), separators=(",", ":"))
            pack.writestr(zipfile.ZipInfo(f"{scene.name}.json"), text, zipfile.ZIP_DEFLATED)


def scene_to_json(scene: Scene) -> dict[str, Any]:
    """`scene` as plain data, with its sets as sorted lists."""
    return asdict(
        scene,
        dict_factory=lambda fields: {
            name: sorted(value) if isinstance(value, frozenset) else value
            for name, value in fields
            if name != "details" and (value or name not in ("rooms", "walls", "on_top", "liquid"))
        },
    )


def _open_pack() -> zipfile.ZipFile:
    pack = zipfile.ZipFile(PACK)
    if pack.comment != VERSION:
        pack.close()
        raise CrewplanError(f"{PACK} is of another version. Install crewplan again.")
    return pack


@lru_cache(maxsize=32)
def _read_scene(name: str) -> Scene:
    with _open_pack() as pack:
        data = json.loads(pack.read(f"{name}.json"))
    return Scene(
        name=data["name"],
        room=data["room"],
        outline=_ring(data["outline"]),
        floor=tuple(map(_ring, data["floor"])),
        start=tuple(data["start"]),
        things=tuple(map(_thing, data["things"])),
    )


def _ring(points: list[list[float]]) -> Ring:
    return tuple((x, z) for x, z in points)


def _box(data: dict[str, Any]) -> Box:
    return Box(tuple(data["centre"]), tuple(data["size"]), data["yaw"])


def _thing(data: dict[str, Any]) -> Thing:
    sets = {field: frozenset(data[field]) for field in ("abilities", "states", "materials")}
    fields: dict[str, Any] = {
        **data,
        **sets,
        "box": _box(data["box"]),
        "parts": tuple(map(_box, data["parts"])),
    }
    return Thing(**fields)
