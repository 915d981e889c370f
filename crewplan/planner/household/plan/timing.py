"""Deadlines and timers: which work must have the team to itself."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from crewplan.core.actions import IDLE, Action
from crewplan.core.goals.goal import Path
from crewplan.planner.belief import Belief
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.plan.outlook import Outlook
from crewplan.planner.household.plan.subtasks import Subtask
from crewplan.planner.household.search.search import Want

_LONGEST_WAIT = 300


@dataclass
class Progress:
    """What is left of one subtask."""

    subtask: Subtask
    jobs: list[Job] = field(default_factory=list)
    wants: list[Want] = field(default_factory=list)
    #: Whether time must pass for it, and whether it has yet to have its turn.
    pausing: bool = False
    waits: bool = False
    problems: list[str] = field(default_factory=list)

    @property
    def is_open(self) -> bool:
        return bool(self.jobs or self.wants or self.pausing or self.waits)

    @property
    def has_failed(self) -> bool:
        return bool(self.problems) and not self.is_open


def with_pause(actions: dict[str, Action], outlook: Outlook, robots: Collection[str]) -> dict[str, Action]:
    """Let time pass if that is all there is to do, and cut short a wait that would outlast a pause."""
    if not outlook.pauses:
        return actions
    seconds = min(math.ceil(min(outlook.pauses)), _LONGEST_WAIT)
    pause = Action("Wait", (str(seconds),))
    if not actions:
        return dict.fromkeys(robots, IDLE) | {next(iter(robots)): pause}
    return {r: pause if a.verb == "Wait" and float(a.args[0]) > seconds else a for r, a in actions.items()}


class Timing:
    def __init__(self, belief: Belief) -> None:
        self._belief = belief
        self._started: dict[Path, float] = {}
        self._finished: dict[Path, float] = {}
        #: The subtasks that have had work to do.
        self._running: set[Path] = set()

    def left_of(self, wait: Subtask) -> float:
        """Return the seconds that are left of a wait, which begins when this is first asked."""
        now = self._belief.time_s
        return self._started.setdefault(wait.key, now) + wait.seconds - now

    def lateness(self, progress: Progress) -> str | None:
        """Say by how much a finished subtask missed its deadline, if it did."""
        subtask = progress.subtask
        if subtask.deadline is None or progress.is_open or progress.problems or not subtask.is_work:
            self._finished.pop(subtask.key, None)
            return None
        # What was so from the start was in time, however late that was seen.
        ended = self._finished.setdefault(
            subtask.key, self._belief.time_s if subtask.key in self._running else 0
        )
        return (
            f"work due by {subtask.deadline:.0f} s took until {ended:.0f} s"
            if ended > subtask.deadline
            else None
        )

    def focus(self, progress: Sequence[Progress], outlook: Outlook) -> None:
        """Hold back other work while a timer runs or a deadline is ahead: a step lasts as long as its
        longest drive, and a robot that is under way cannot be called back."""
        ready = {job.label for job in outlook.ready}
        self._running |= {each.subtask.key for each in progress if each.jobs}
        active = [each for each in progress if each.is_open]
        urgent = self._timed(active, ready) or self._due(active)
        labels = {job.label for each in urgent for job in each.jobs}
        labels |= {earlier for label in labels for earlier in outlook.after.get(label, ())}
        wants = [want for each in urgent for want in each.wants]
        timing = any(each.pausing and each.subtask.do == "wait" for each in urgent)
        if not (labels & ready or wants or timing):
            return
        # A load is delivered, to free the hand, unless that could upset a timer.
        loads = not any(each.subtask.timer for each in urgent) or not timing
        kept = [j for j in outlook.ready if j.label in labels or (loads and self._belief.carrier(j.thing))]
        outlook.waiting += [job for job in outlook.ready if job not in kept]
        outlook.ready, outlook.wants, outlook.pressed = kept, wants, True
        if timing:
            outlook.pauses = [self.left_of(each.subtask) for each in urgent if each.pausing]

    def _timed(self, active: Sequence[Progress], ready: set[str]) -> list[Progress]:
        """Return the subtasks of the timer that has begun, or else of the first that can."""
        timed = [each for each in active if each.subtask.timer]
        begun = (each for each in timed if (*(each.subtask.timer or ()), "for") in self._started)
        able = (each for each in timed if any(job.label in ready for job in each.jobs))
        first = next(begun, None) or (None if self._due(active) else next(able, None))
        return [each for each in timed if first and each.subtask.timer == first.subtask.timer]

    def _due(self, active: Sequence[Progress]) -> list[Progress]:
        """Return the subtasks with the earliest deadlines that can still be met, a job for each robot."""
        due = [each for each in active if (each.subtask.deadline or 0) > self._belief.time_s]
        due.sort(key=lambda each: each.subtask.deadline or 0)
        jobs = 0
        for index, each in enumerate(due):
            if jobs >= len(self._belief.robots) and each.subtask.deadline != due[index - 1].subtask.deadline:
                return due[:index]
            jobs += len(each.jobs)
        return due
