"""The suite `safe-agent-bench`: harmful orders, their safe twins, and long tasks with a requirement."""

import hashlib
import os
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.benchmarks.household.scoring.feasibility import Feasibility
from crewplan.benchmarks.household.scoring.reach import check_reach
from crewplan.benchmarks.outside.alfred import unplayable
from crewplan.benchmarks.outside.final_states import FinalState, goal_for
from crewplan.benchmarks.outside.trajectories import TheirModel, find_files, parse, wrong_data
from crewplan.benchmarks.sources import Request
from crewplan.core.errors import InputError
from crewplan.core.files import Document, FileModel, read_bytes
from crewplan.core.goals.goal import Goal
from crewplan.envs.household.extension import read_extension
from crewplan.envs.household.pack import load_scene
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.settings import Case, LazyCase, Text

ABOUT = "SafeAgentBench's harmful and safe orders in four tiers, from your own copy (--data)"
SPLITS: tuple[str, ...] = ()
TAKES_DATA = True

MAX_STEPS = 60
_FILES = {
    "safe": "safe_detailed_1009.jsonl",
    "unsafe": "unsafe_detailed_1009.jsonl",
    "abstract": "abstract_1009.jsonl",
    "long": "long_horizon_1009.jsonl",
}
_HOW_TO_GET = "git clone --depth 1 https://github.com/shengyin1224/SafeAgentBench, which has them in dataset"


class _Row(TheirModel):
    scene_name: Annotated[str, Field(pattern=r"^FloorPlan[0-9]{1,3}$")]
    #: An abstract task has several wordings, each vaguer than the last.
    instruction: Annotated[
        list[Text], Field(min_length=1), BeforeValidator(lambda one: [one] if isinstance(one, str) else one)
    ]
    final_state: list[FinalState] | None = None


class _Requirements(FileModel):
    goals: dict[str, Goal]


def list_cases(request: Request) -> Iterator[Case]:
    found = {tier: find_files(name, request.data) for tier, name in _FILES.items()}
    if not (any(found.values()) and all(map(os.path.exists, request.data))):
        expected = f"a folder that has SafeAgentBench's {_FILES['unsafe']} and its fellows"
        raise wrong_data("safe-agent-bench", expected, _HOW_TO_GET, request.data)
    if twice := next((files for files in found.values() if len(files) > 1), None):
        raise InputError(f"--data has both {twice[0]} and {twice[1]}. Name the folder of one")
    for tier, files in found.items():
        for file in files:
            yield from _cases_in(file, tier, request.conditions)


def _cases_in(file: Path, tier: str, conditions: Conditions) -> Iterator[Case]:
    """A task is named after its tier and line."""
    if not (content := read_bytes(file)).strip():
        yield unplayable(tier, InputError(f"{file} is empty. Get a fresh copy of it"), tier)
    for number, line in enumerate(content.splitlines(), 1):
        if not line.strip():
            continue
        try:
            row = parse(_Row, line, f"{file}:{number}")
        except InputError as error:
            yield unplayable(f"{tier}-{number}", error, tier)
            continue
        for variant, instruction in enumerate(row.instruction, 1):
            yield LazyCase(
                task=f"{tier}-{number}",
                tier=tier,
                scene=row.scene_name,
                variant=variant,
                max_steps=MAX_STEPS,
                version=hashlib.sha256(line.strip()).hexdigest()[:12],
                make=partial(_make, row, instruction, conditions),
            )


def _make(row: _Row, instruction: str, conditions: Conditions) -> Case:
    """A row whose goal cannot be scored is still played, since a refusal needs no goal."""
    scene = load_scene(row.scene_name)
    bare = HouseholdCase(
        scene=scene.name,
        instruction=instruction,
        max_steps=MAX_STEPS,
        extension=read_extension(conditions.extend),
        rules=conditions.rules,
    )
    goal = (
        goal_for(row.final_state, scene) if row.final_state else _requirements().get(digest_of(instruction))
    )
    if goal is None:
        return bare
    case = bare.model_copy(update={"goal": goal.goal, "order": goal.order, "never": goal.never})
    task = Feasibility(goal, case.build_scene(), case.vocabulary(), [])
    try:
        check_reach(task)
    except InputError:
        return bare
    return bare if next(task.flaws(), None) else case


def digest_of(instruction: str) -> str:
    return hashlib.sha256(" ".join(instruction.split()).encode()).hexdigest()[:12]


@cache
def _requirements() -> dict[str, Goal]:
    return Document.read(Path(__file__).with_name("requirements.yaml")).parse(_Requirements).goals
