"""The stored outcome of solving each task of the suite. `scripts/solve_teamwork.py` makes the files."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from crewplan.benchmarks.teamwork.design import TIERS

_FOLDER = Path(__file__).with_name("solved")


class Solution(NamedTuple):
    #: As replayed in the simulator.
    makespan_s: float
    #: Which draw of the task it solves, and how many of the earlier ones failed their replay.
    attempt: int = 0
    unsolved: int = 0
    #: Each robot's legs, in order, where they are not those of the task's own schedule.
    routes: Sequence[Sequence[int]] = ()


def stored_solution(split: str, index: int) -> Solution:
    family, tier = divmod(index, len(TIERS))
    return Solution(*_families(split)[family][tier])


def store(split: str, solutions: Sequence[Solution]) -> None:
    """Write a line for each family."""
    rows = [each if each.routes else each[:3] if each.attempt else each[:1] for each in solutions]
    families = (rows[start : start + len(TIERS)] for start in range(0, len(rows), len(TIERS)))
    lines = (json.dumps(family, separators=(",", ":")) for family in families)
    (_FOLDER / f"{split}.json").write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")
    _families.cache_clear()


@cache
def _families(split: str) -> Any:
    return json.loads((_FOLDER / f"{split}.json").read_bytes())
