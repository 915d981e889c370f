"""The Verify role: which legs are still to be flown, going by what the drones report."""

from collections.abc import Callable, Iterable, Sequence

from crewplan.core.briefing import Note
from crewplan.core.missions import Mission, Task
from crewplan.core.text import counted
from crewplan.geometry.flights import Move, Work
from crewplan.planner.airspace.legs import Leg, legs_of


class LegProgress:
    def __init__(self, tasks: Sequence[Task], mission: Mission, note: Callable[[Note], None]) -> None:
        self.tasks, self._note = {task.id: task for task in tasks}, note
        #: What remains of each leg.
        self.left: dict[str, Leg] = {}
        self._told: set[tuple[str, str]] = set()
        for task in tasks:
            legs = legs_of(task, mission)
            self.left |= {leg.id: leg for leg in legs}
            note(Note("planned", f"{task.kind} {task.id} ({counted(len(legs), 'leg')})", task.id))

    def verify(self, reports: Iterable[Work]) -> None:
        for work in reports:
            if _trim(self.left, work) and all(leg.task.id != work.task for leg in self.left.values()):
                self._note(Note("verified", f"{self._name(work.task)} at {work.end_s:.0f} s", work.task))

    def after(self, moves: Iterable[Move]) -> list[Leg]:
        """The legs that will be left once these moves are flown."""
        left = dict(self.left)
        for move in moves:
            _trim(left, move)
        return list(left.values())

    def assigned(self, task: str, drone: str) -> None:
        if (task, drone) not in self._told:
            self._told.add((task, drone))
            self._note(Note("assigned", self._name(task), task, drone))

    def _name(self, task: str) -> str:
        return f"{self.tasks[task].kind} {task}"


def _trim(left: dict[str, Leg], stretch: Work | Move) -> bool:
    """Cut the flown stretch from its leg, and return whether that finishes the leg."""
    if stretch.leg is None or stretch.leg not in left:
        return False
    if rest := left[stretch.leg].without(stretch.start, stretch.end):
        left[stretch.leg] = rest
        return False
    del left[stretch.leg]
    return True
