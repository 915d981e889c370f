"""A saved crew: one JSON file of plain data, which names no code to run."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from pydantic import JsonValue, ValidationError

from crewplan.core.errors import InputError
from crewplan.core.files import read_bytes, writing
from crewplan.core.records import Stored
from crewplan.core.validation import explain
from crewplan.envs.household.resuming import Snapshot
from crewplan.episodes.crew.knowledge import Knowledge

VERSION = 1
_OPENING = '{"format": "crewplan crew", '
_LARGEST = 50 * 10**6


class CrewState(Stored):
    """How things stand between two orders."""

    #: None before the first.
    world: Snapshot | None = None
    knowledge: Knowledge = Knowledge()


class SavedCrew(Stored):
    scene: str
    robots: int
    seed: int
    conditions: dict[str, JsonValue]
    #: How many orders it has been given.
    orders: int
    now: CrewState
    #: How things stood before the last order that moved a robot.
    before: CrewState | None


def write_crew(crew: SavedCrew, path: Path) -> None:
    """Replace the file in one move, unless it is something other than a saved crew."""
    data = crew.model_dump(mode="json")
    text = _OPENING + json.dumps({"version": VERSION, "checksum": _checksum(data), "crew": data})[1:]
    partial = path.with_name(f"{path.name}.crewplan-partial") if path.name else path
    with writing(path):
        if os.path.lexists(path) and not _is_a_crew(path):
            raise InputError(f"{path} is there already, and is not a saved crew. Choose another name")
        with partial.open("w", encoding="utf-8") as file:
            file.write(text + "\n")
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)


def read_crew(path: Path) -> SavedCrew:
    try:
        whole = json.loads(read_bytes(path, _LARGEST))
        if whole["format"] != "crewplan crew":
            raise ValueError
        if whole["version"] != VERSION:
            raise InputError(
                f"{path} has format {whole['version']!r:.20}, and this crewplan reads {VERSION}. "
                "Upgrade crewplan"
            )
        if whole["checksum"] != _checksum(whole["crew"]):
            raise InputError(f"{path} has been changed since it was saved. Open a copy that has not")
        return SavedCrew.model_validate(whole["crew"])
    except InputError:
        raise
    except ValidationError as error:
        raise InputError(f"{path} is damaged: {explain(error)}") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(f"{path} is damaged, or is not a saved crew, such as a talk's crew.json") from None


def _is_a_crew(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_OPENING)) == _OPENING.encode()


def _checksum(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]
