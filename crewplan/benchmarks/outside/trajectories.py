"""Find and read ALFRED's `traj_data.json` files."""

import os
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from crewplan.core.errors import InputError
from crewplan.core.files import read_bytes
from crewplan.episodes.settings import Text

FILE_NAME = "traj_data.json"
HOW_TO_GET = "git clone --depth 1 https://github.com/askforalfred/alfred, which has them in data/json_2.1.0"

TaskType = Literal[
    "look_at_obj_in_light", "pick_and_place_simple", "pick_and_place_with_movable_recep",
    "pick_clean_then_place_in_recep", "pick_cool_then_place_in_recep", "pick_heat_then_place_in_recep",
    "pick_two_obj_and_place",
]  # fmt: skip
_Number = Annotated[float, Field(ge=-1e4, le=1e4)]


class TheirModel(BaseModel):
    """The part of someone else's format that crewplan reads. Other keys are passed over."""

    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, defer_build=True)


class Vector(TheirModel):
    x: _Number
    y: _Number
    z: _Number


class Pose(TheirModel):
    name: Text = Field(alias="objectName")
    position: Vector
    rotation: Vector


class Toggle(TheirModel):
    kind: Text = Field(alias="objectType")
    on: bool = Field(alias="isOn")


class Start(TheirModel):
    x: _Number
    z: _Number
    rotation: _Number


class Room(TheirModel):
    floor_plan: Annotated[str, Field(pattern=r"^FloorPlan[0-9]{1,3}$")]


class Staging(Room):
    object_poses: Annotated[list[Pose], Field(max_length=1000)]
    object_toggles: list[Toggle]
    dirty_and_empty: bool
    init_action: Start


class Targets(TheirModel):
    """Types of object. One that the task has no use for is empty."""

    object_target: Text
    parent_target: str
    toggle_target: str
    mrecep_target: str
    object_sliced: bool


class Annotation(TheirModel):
    task_desc: str


class Annotations(TheirModel):
    anns: Annotated[list[Annotation], Field(min_length=1)]


class Outline(TheirModel):
    """What listing a trajectory needs. Those of the test splits have no `task_type`."""

    task_id: Text
    task_type: TaskType | None = None
    scene: Room
    turk_annotations: Annotations


class Trajectory(Outline):
    task_type: TaskType
    scene: Staging
    pddl_params: Targets


@dataclass(frozen=True)
class Listed:
    """A trajectory's file, as it was when the suite was listed."""

    path: Path
    outline: Outline
    version: str

    def read(self) -> Trajectory:
        content = read_bytes(self.path)
        if _version(content) != self.version:
            raise InputError(f"{self.path} has changed since the run began")
        return parse(Trajectory, content, self.path)


Parsed = TypeVar("Parsed", bound=BaseModel)


def parse(model: type[Parsed], content: bytes, where: Path | str) -> Parsed:
    try:
        return model.model_validate_json(content.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"]))
        cause = f"{field}: {fault['msg']}" if field else fault["msg"]
        raise InputError(f"{where} is damaged ({cause}). Get a fresh copy of it") from None


def list_trajectory(path: Path) -> Listed:
    content = read_bytes(path)
    return Listed(path, parse(Outline, content, path), _version(content))


def _version(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"


def find_files(name: str, data: Sequence[Path]) -> list[Path]:
    """Every file of that name in or below the paths, each once, in an order that no machine changes."""
    found = {os.path.realpath(file): file for path in data for file in _below(path, name)}
    return sorted(found.values(), key=lambda file: (file.absolute().parts[-3:], file))


def _below(path: Path, name: str) -> Iterator[Path]:
    if path.name == name and os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a long name)
        yield path
    seen = set()
    for folder, folders, files in os.walk(path, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            folders.clear()
        elif name in files:
            yield Path(folder, name)
        seen.add(real)


def wrong_data(suite: str, expected: str, how_to_get: str, data: Sequence[Path]) -> InputError:
    """The error for a `--data` that is missing, or does not lead to what the suite needs."""
    missing = [path for path in data if not os.path.exists(path)]  # noqa: PTH110
    named = ", ".join(map(str, missing or data))
    found = f"There is no {named}. " if missing else f"Found none in {named}. " if data else ""
    return InputError(f"{suite} needs --data with {expected}. {found}To get them: {how_to_get}")


no_trajectories = partial(
    wrong_data, expected=f"a folder that has ALFRED's {FILE_NAME} files below it", how_to_get=HOW_TO_GET
)
