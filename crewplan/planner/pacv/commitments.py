"""Track which robot has undertaken which job, and by when."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

#: Each action may need a drive and a second try; then there is some grace for waiting on others.
_STEPS_AN_ACTION, _GRACE = 3, 8


@dataclass(frozen=True)
class Commitment:
    job: str
    robot: str
    deadline: int


class Ledger:
    """Each robot has at most one commitment. It ends when the robot turns to something else."""

    def __init__(self) -> None:
        self.open: dict[str, Commitment] = {}
        #: How often each job has missed a deadline.
        self.misses: Counter[str] = Counter()

    def commit(self, robot: str, job: str, step: int, actions: int) -> bool:
        """Record that a robot works on a job with so many actions left. Returns whether that is new."""
        if robot in self.open and self.open[robot].job == job:
            return False
        self.open[robot] = Commitment(job, robot, step + _STEPS_AN_ACTION * actions + _GRACE)
        return True

    def release(self, robot: str) -> Commitment | None:
        return self.open.pop(robot, None)

    def overdue(self, steps: Mapping[str, int]) -> list[Commitment]:
        """End the commitments whose deadline has passed, given each robot's own count of steps."""
        late = [each for robot, each in self.open.items() if steps.get(robot, 0) > each.deadline]
        for commitment in late:
            self.release(commitment.robot)
            self.misses[commitment.job] += 1
        return late
