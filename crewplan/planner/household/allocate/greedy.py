"""`greedy`: `pacv`'s skills, search, corrector and verifier, with the nearest ready job first."""

from collections.abc import Sequence

from crewplan.planner.household.allocate.work import Fleet, Work
from crewplan.planner.pacv.loop import Pacv


class NearestAllocator:
    """Pairs the robot and the ready job that are nearest in seconds, then the next. The rest explore."""

    def assign(self, works: Sequence[Work], fleet: Fleet) -> dict[str, Work | None]:
        exploring = any(work.job is None for work in works)
        offers = [
            (work.optional, not work.loaded, fleet.seconds_to(robot, work.script[0].args[0]) + late, n, robot)
            for n, work in enumerate(works)
            if work.job and not (work.optional and exploring)
            for robot in fleet.robots
            if fleet.can(robot, work)
            for late in [2 * fleet.handicap(robot, work.script[0])]
        ]
        given: dict[str, Work | None] = {}
        for *_, number, robot in sorted(offers):
            if robot not in given and works[number] not in given.values():
                given[robot] = works[number]
        return dict.fromkeys(fleet.robots) | given


class Greedy(Pacv):
    """A baseline that differs from `pacv` in its allocator alone."""

    def __init__(self, thorough: bool = False, ask: bool = True) -> None:
        super().__init__(thorough, allocator=NearestAllocator, ask=ask)
