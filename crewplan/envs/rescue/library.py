"""Finding a scene: one of the five published, the generated one, or a user's file."""

import re
from functools import cache
from pathlib import Path

from crewplan.core.errors import UnknownNameError
from crewplan.core.files import Document
from crewplan.envs.rescue.checks import first_fault
from crewplan.envs.rescue.layout import RescueLayout

_BUILT_IN = Path(__file__).with_name("scenes")
#: Drawn afresh for each seed and size of team. RescueHard1, RescueHard2 and so on are further draws.
GENERATED = "RescueHard"


def scene_names() -> list[str]:
    return [*sorted(path.stem for path in _BUILT_IN.glob("*.yaml")), GENERATED]


def is_file(name: str) -> bool:
    return Path(name).suffix.lower() in (".yaml", ".yml", ".json")


def built_in_name(name: str) -> str:
    """`3`, `scene 3` and `rescue3` all name Rescue3."""
    ending = re.sub(r"^(rescue|scene|sar)?[ _-]?", "", name.strip().casefold())
    if re.fullmatch(r"hard[1-9][0-9]{0,8}", ending):
        return GENERATED + ending.removeprefix("hard")
    for known in scene_names():
        if known.casefold() == f"rescue{ending}":
            return known
    raise UnknownNameError("rescue scene", name, scene_names())


@cache
def published_layout(name: str) -> RescueLayout:
    return read_layout(_BUILT_IN / f"{name}.yaml")


def read_layout(path: Path) -> RescueLayout:
    document = Document.read(path)
    layout = document.parse(RescueLayout)
    if fault := first_fault(layout):
        raise document.error(*fault)
    return layout.model_copy(update={"name": layout.name or path.stem})
