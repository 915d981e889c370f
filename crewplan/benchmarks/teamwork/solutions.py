"""The stored solutions of the validation and test splits. `scripts/solve_teamwork.py` makes them."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

FILE = Path(__file__).with_name("solutions.json")


class Solution(NamedTuple):
    #: Which draw of the task it solves, and how many of the earlier ones failed their replay.
    attempt: int
    unsolved: int
    #: As replayed in the simulator.
    makespan_s: float
    #: Each robot's legs, in order.
    routes: list[list[int]]


@cache
def stored_solutions() -> dict[str, Solution]:
    return {name: Solution(*row) for name, row in json.loads(FILE.read_bytes()).items()}


def store(solutions: Mapping[str, Solution]) -> None:
    rows = (f'"{name}":{json.dumps(each, separators=(",", ":"))}' for name, each in solutions.items())
    FILE.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")
