"""The Correct role: try a failed action again, then another robot, and in the end call it a dead end."""

from collections import Counter
from collections.abc import Callable, Mapping

from crewplan.core.briefing import Note
from crewplan.planner.belief import Belief
from crewplan.planner.rescue.jobs import Job

_REST_STEPS = 3
_MOST_FAILURES = 8


class Setbacks:
    """Counts failed actions, rests the robots that fail, and lists the dead ends."""

    def __init__(self, belief: Belief, note: Callable[[Note], None]) -> None:
        self._belief, self._note = belief, note
        #: Why each fire or person has been given up.
        self.dead_ends: dict[str, str] = {}
        self._in_a_row = Counter[str]()
        self._failures = Counter[str]()
        self._resting_until: dict[tuple[str, str], int] = {}

    def allows(self, robot: str, target: str) -> bool:
        return self._resting_until.get((robot, target), 0) <= self._belief.step

    @property
    def waiting(self) -> bool:
        """Whether a robot is being kept from some work for now."""
        return any(step > self._belief.step for step in self._resting_until.values())

    def review(self, jobs: Mapping[str, Job]) -> None:
        for robot, job in jobs.items():
            seen = self._belief.robots[robot]
            self._in_a_row[robot] = self._in_a_row[robot] + 1 if seen.success is False else 0
            if not self._in_a_row[robot]:
                if job.target and seen.last_action and seen.last_action.verb == "UseSupply":
                    del self._failures[job.target]
                continue
            remedy = "trying again"
            if job.target and self._in_a_row[robot] > 1:
                self._failures[job.target] += 1
                self._resting_until[robot, job.target] = self._belief.step + _REST_STEPS
                remedy = f"leaving {job.target} to others for {_REST_STEPS} steps"
                if self._failures[job.target] >= _MOST_FAILURES:
                    self.dead_ends[job.target] = remedy = f"work on {job.target} keeps failing"
            self._note(Note("corrected", f"{seen.last_action} failed: {remedy}", robot=robot))
