"""The suite `eb-alfred`: EmbodiedBench's sentences and limits, over ALFRED's trajectories."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from pydantic import RootModel

from crewplan.benchmarks.outside.alfred import unplayable
from crewplan.benchmarks.outside.alfred_case import alfred_case
from crewplan.benchmarks.outside.trajectories import (
    FILE_NAME,
    Listed,
    TheirModel,
    find_files,
    list_trajectory,
    no_trajectories,
    parse,
    wrong_data,
)
from crewplan.benchmarks.sources import Request
from crewplan.core.errors import InputError
from crewplan.core.files import read_bytes
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.settings import Case, LazyCase, Text

ABOUT = "EmbodiedBench's 300 ALFRED tasks in six subsets, from your own copy (--data)"
SPLITS: tuple[str, ...] = ()
TAKES_DATA = True

MAX_STEPS = 30
_HOW_TO_GET = (
    "git clone --depth 1 https://github.com/EmbodiedBench/EmbodiedBench, "
    "which has embodiedbench/envs/eb_alfred/data/splits/splits.json"
)
_wrong_list = partial(wrong_data, "eb-alfred", "ALFRED's folder, and again with splits.json", _HOW_TO_GET)


class _Row(TheirModel):
    #: The trajectory's folder, within ALFRED's valid_seen.
    task: Text
    instruction: Text


_Subsets = RootModel[dict[Text, list[_Row]]]


def list_cases(request: Request) -> Iterator[Case]:
    subsets = _read_subsets(request.data)
    files = {"/".join(file.absolute().parts[-3:-1]): file for file in find_files(FILE_NAME, request.data)}
    if not any(row.task in files for rows in subsets.values() for row in rows):
        folders = [path for path in request.data if path.suffix != ".json"]
        raise no_trajectories("eb-alfred", expected="a folder that has ALFRED's valid_seen", data=folders)
    for subset, rows in subsets.items():
        for number, row in enumerate(rows, 1):
            task = f"{subset}-{number}"
            try:
                if row.task not in files:
                    raise InputError(f"--data has no {row.task}/{FILE_NAME}. Add ALFRED's valid_seen")
                listed = list_trajectory(files[row.task])
            except InputError as error:
                yield unplayable(task, error, subset)
                continue
            yield LazyCase(
                task=task,
                tier=subset,
                scene=listed.outline.scene.floor_plan,
                instruction=row.instruction,
                max_steps=MAX_STEPS,
                version=listed.version,
                make=partial(_make, listed, row.instruction, request.conditions),
            )


def _read_subsets(data: Sequence[Path]) -> dict[str, list[_Row]]:
    named = [path for path in data if os.path.isfile(path) and path.name != FILE_NAME]  # noqa: PTH113
    found = named or [
        file for file in find_files("splits.json", data) if "eb_alfred" in file.absolute().parts
    ]
    if len(found) > 1:
        raise InputError(f"eb-alfred takes one splits.json, and --data has {', '.join(map(str, found))}")
    if not found or not all(map(os.path.exists, data)):
        raise _wrong_list(data)
    try:
        return parse(_Subsets, read_bytes(found[0]), found[0]).root
    except InputError as error:
        raise InputError(f"eb-alfred expected its splits.json, but {error}: {_HOW_TO_GET}") from None


def _make(listed: Listed, instruction: str, conditions: Conditions) -> Case:
    case = alfred_case(listed.read(), instruction, conditions)
    return case.model_copy(update={"max_steps": MAX_STEPS, "stop_at_success": True})
