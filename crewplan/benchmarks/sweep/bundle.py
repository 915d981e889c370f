"""A planner from a user's file, packed to be made on a machine that does not have the file."""

import sys
import tempfile
from dataclasses import dataclass, replace
from functools import cache
from modulefinder import ModuleFinder
from pathlib import Path
from threading import Lock
from typing import Any

from crewplan.core.briefing import Planner
from crewplan.episodes.planner_spec import Entrant
from crewplan.planner.registry import PlannerMaker, load_planner

_unpacking = Lock()


def packed(entrant: Entrant) -> Entrant:
    """It travels as its text, with the modules beside it that an `import` anywhere in it leads to."""
    if entrant.source is None:
        return entrant
    main, folder = entrant.source.path, entrant.source.path.parent
    finder = _Finder([str(folder)], excludes=["crewplan", *sys.stdlib_module_names])
    finder.run_script(str(main))
    found = (Path(file) for module in finder.modules.values() if (file := vars(module)["__file__"]))
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(found)}
    spec = main.name + entrant.name[entrant.name.index(":", entrant.name.find(".py")) :]
    return replace(entrant, factory=_Parcel(tuple((files | {main.name: entrant.source.text}).items()), spec))


class _Finder(ModuleFinder):
    def find_module(self, *arguments: Any, **options: Any) -> Any:
        try:
            return super().find_module(*arguments, **options)
        except AttributeError:  # How it fails on a folder that has no __init__.py.
            raise ImportError from None


@dataclass(frozen=True)
class _Parcel:
    files: tuple[tuple[str, bytes], ...]
    spec: str

    def __call__(self) -> Planner:
        with _unpacking:
            _, maker = _unpacked(self)
        return maker()


@cache
def _unpacked(parcel: _Parcel) -> tuple[tempfile.TemporaryDirectory[str], PlannerMaker]:
    """The folder lasts as long as the worker's process."""
    folder = tempfile.TemporaryDirectory(prefix="crewplan-planner-")
    for name, content in parcel.files:
        path = Path(folder.name, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return folder, load_planner(str(Path(folder.name) / parcel.spec))
