"""The suite `alfred`: a case for each sentence of each trajectory."""

import logging
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from crewplan.benchmarks.outside.alfred_case import MAX_STEPS, alfred_case
from crewplan.benchmarks.outside.trajectories import (
    FILE_NAME,
    Listed,
    find_files,
    list_trajectory,
    no_trajectories,
)
from crewplan.benchmarks.sources import Request
from crewplan.core.errors import InputError
from crewplan.core.text import counted
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.settings import Case, LazyCase

ABOUT = "ALFRED's instructions in seven types of task, from your own copy (--data)"
SPLITS = ("train", "val", "valid_seen", "valid_unseen", "test", "tests_seen", "tests_unseen")
TAKES_DATA = True

_NO_GOALS = "ALFRED's test splits have no goals, so they cannot be scored. Use valid_seen or valid_unseen"


def list_cases(request: Request) -> list[Case]:
    cases: list[Case] = []
    names, goalless = Counter[str](), 0

    def unique(name: str) -> str:
        names[name.casefold()] += 1
        return name if names[name.casefold()] == 1 else f"{name}-{names[name.casefold()]}"

    for file in _files(request.data, request.split):
        try:
            listed = list_trajectory(file)
        except InputError as error:
            cases.append(unplayable(unique(file.absolute().parent.name), error))
            continue
        if listed.outline.task_type is None and not _has_goal(listed):
            goalless += 1
        else:
            cases += _sentences(listed, unique(listed.outline.task_id), request.conditions)
    if not cases:
        raise InputError(_NO_GOALS)
    if goalless:
        logging.getLogger("crewplan").warning(
            "Leaving out %s of the test splits, which have no goals.", counted(goalless, "file")
        )
    return cases


def unplayable(task: str, error: InputError, tier: str | None = None) -> Case:
    """A case that is listed as not run."""
    return Case(task=task, tier=tier, scene="unknown", instruction="none", flaw=str(error))


def _files(data: Sequence[Path], split: str | None) -> list[Path]:
    if split and split.startswith("test"):
        raise InputError(_NO_GOALS)
    if not (all(map(os.path.exists, data)) and (files := find_files(FILE_NAME, data))):
        raise no_trajectories("alfred", data=data)
    if split is None:
        return files
    folders = ("valid_seen", "valid_unseen") if split == "val" else (split,)
    if not (chosen := [file for file in files if file.absolute().parts[-4:][0] in folders]):
        raise InputError(
            f"--data has no trajectories in a folder named {' or '.join(folders)}. Leave --split out, "
            "or name the folder above the splits"
        )
    return chosen


def _has_goal(listed: Listed) -> bool:
    """A file with targets and no type of task is damaged, and is not of a test split."""
    return b'"pddl_params"' in listed.path.read_bytes()


def _sentences(listed: Listed, task: str, conditions: Conditions) -> Iterator[LazyCase]:
    outline = listed.outline
    for number, annotation in enumerate(outline.turk_annotations.anns, 1):
        yield LazyCase(
            task=task,
            tier=outline.task_type,
            scene=outline.scene.floor_plan,
            variant=number,
            max_steps=MAX_STEPS,
            version=listed.version,
            make=partial(_make, listed, annotation.task_desc, conditions),
        )


def _make(listed: Listed, instruction: str, conditions: Conditions) -> Case:
    return alfred_case(listed.read(), instruction, conditions)
