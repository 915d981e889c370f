"""A task's lower bound and its deadline."""

import math
from collections.abc import Sequence

from crewplan.benchmarks.teamwork.chores import Chore
from crewplan.benchmarks.teamwork.stage import Stage
from crewplan.benchmarks.teamwork.work import treatment_seconds
from crewplan.core.things import Thing
from crewplan.envs.household.execution import ARM_SECONDS
from crewplan.envs.household.vocabulary import REACH
from crewplan.envs.motion.bodies import BODY
from crewplan.geometry.sight import ground_distances, pack_boxes

QUESTION_S = 10.0
#: A schedule leaves out traffic, so its replay takes about 1.15 times as long.
_SLACK = 1.25
#: What work takes with slips, a passer-by and last looks, for each second that it takes without.
_WITH_FAULTS = 1.6
#: The allowance for search: a look round and, with hidden things, for each square metre and each door.
_LOOK_ROUND_S, _SQUARE_METRE_S, _DOOR_S = 10.0, 0.3, 2.5
#: In metres: how far a robot's true place may be from the one by which its reach is judged.
_ROUNDING = 0.05
_MOVE_S = 2 * ARM_SECONDS


def deadline(stage: Stage, chores: Sequence[Chore], robots: int, planned_s: float, faulty: bool) -> float:
    """Return a schedule's makespan with its slack, plus the time to search and to ask."""
    search = _LOOK_ROUND_S
    if any(chore.role == "hidden" for chore in chores):
        search += (stage.floor.polygon.area * _SQUARE_METRE_S + len(stage.cupboards) * _DOOR_S) / robots
    asking = QUESTION_S * sum(chore.role == "gap" for chore in chores)
    return float(math.ceil((_SLACK * planned_s + search) * (_WITH_FAULTS if faulty else 1) + asking))


def lower_bound(stage: Stage, chores: Sequence[Chore], starts: Sequence[int]) -> float:
    """Return a time that no team beats, unless a person moves its things for it.

    It assumes only that each thing is picked up and let go, and treated for long enough, and that robots
    come within reach in a straight line at top speed. Arms can pass a thing on faster than a robot drives,
    and a bowl carries several, so the distance that things travel is not counted.
    """
    places = stage.floor.cells[list(starts)]

    def seconds_to(things: Sequence[Thing]) -> float:
        boxes = pack_boxes([box for thing in things for box in thing.shape])
        return max(float(ground_distances(places, boxes).min()) - REACH - _ROUNDING, 0) / BODY.max_speed

    wanted = [chore for chore in chores if chore.role != "dropped"]
    # To be next to each other, either of two things can be moved.
    drives = [seconds_to([chore.thing, chore.mark or chore.thing]) for chore in wanted]
    slowest = max(drive + treatment_seconds(chore) for drive, chore in zip(drives, wanted, strict=True))
    shared = min(drives) + _MOVE_S * math.ceil(len(wanted) / len(starts))
    return math.floor(10 * max(slowest + _MOVE_S, shared)) / 10
