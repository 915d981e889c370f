"""Find a scene: a built-in room or a generated house by its name, or any file that holds one."""

import os
import shlex
from functools import lru_cache
from pathlib import Path

from crewplan.core.errors import InputError
from crewplan.core.files import faults_of, locate, read_bytes
from crewplan.core.parsing import parse_json
from crewplan.core.text import printable
from crewplan.core.things import Scene
from crewplan.envs.household.extension import NO_EXTENSION, Extension
from crewplan.envs.household.pack import load_scene
from crewplan.envs.household.scenes import files
from crewplan.envs.household.scenes.houses.generator import generated_house
from crewplan.envs.household.setup import extended


def find_scene(name: str | Path, extension: Extension = NO_EXTENSION) -> Scene:
    """Return the built-in room, generated house or scene file that a user names."""
    path = scene_file(name)
    if path is None:
        return extended(generated_house(str(name)) or load_scene(str(name)), extension)
    if path.name.casefold().endswith((".jsonl.gz", ".jsonl")) and path.is_file():
        read = "gzip -dc" if path.suffix.casefold() == ".gz" else "cat"
        raise InputError(
            f"{path}: such a file has a house on each line, and a scene is one house. "
            f"To pick the 18th: {read} {shlex.quote(str(path))} | sed -n 18p > house.json"
        )
    content = read_bytes(path)
    with faults_of(path):
        scene = _parse(content, path.stem)
        files.check_words(scene, extension.vocabulary())
        return extended(scene, extension)


def scene_file(name: str | Path, folder: Path = Path()) -> Path | None:
    """The file that `name` means, taken from `folder`. A bare word is a built-in room, and has none."""
    path = locate(str(name).strip())
    return Path(os.path.normpath((folder / path).absolute())) if path.suffix or len(path.parts) > 1 else None


@lru_cache(maxsize=16)
def _parse(content: bytes, stem: str) -> Scene:
    data = parse_json(content)
    if isinstance(data, list) and data:  # A log of events, or one entry for each agent.
        data = data[0]
    keys = data.keys() if isinstance(data, dict) else ()
    if files.MARK in keys:
        return files.read_export(data)
    if "outline" in keys and "objects" in keys:
        return files.read_listing(data)
    if "sceneName" in keys:
        return files.read_dump(data)
    if "rooms" in keys or "walls" in keys:
        from crewplan.envs.household.scenes.houses.procthor import read_house

        return files.checked(read_house(printable(stem), data))
    raise InputError(
        "not a scene. Give a file from `crewplan scenes NAME --json` or `export`, a ProcTHOR house, "
        "or a whole event.metadata. A rescue scene in JSON needs --env rescue"
    )
