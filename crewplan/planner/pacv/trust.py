"""Score each robot's honesty, skill by skill, from what other robots saw of its claims."""

from collections import Counter
from collections.abc import Iterable

#: Trust is earned with this many outcomes and this score.
_OUTCOMES, _SCORE = 10, 0.9
#: Of the claims of a robot that has earned trust, one in this many is checked all the same.
_SPOT_CHECKS = 5


class Trust:
    """Keeps the scores and strikes. Robots that the operator has `vouched` for start out trusted."""

    def __init__(self, vouched: Iterable[str]) -> None:
        self._vouched = frozenset(vouched)
        self._outcomes: Counter[tuple[str, str, bool]] = Counter()
        self._let_pass: Counter[str] = Counter()
        #: The robots that have been caught in a false claim. They are never trusted again.
        self.strikes: set[str] = set()

    def record(self, robot: str, skill: str, true: bool) -> None:
        self._outcomes[robot, skill, true] += 1
        if not true:
            self.strikes.add(robot)

    def score(self, robot: str, skill: str) -> float:
        true, false = self._outcomes[robot, skill, True], self._outcomes[robot, skill, False]
        return (true + 1) / (true + false + 2)

    def trusts(self, robot: str, skill: str) -> bool:
        earned = self._outcomes[robot, skill, True] >= _OUTCOMES and self.score(robot, skill) >= _SCORE
        return robot not in self.strikes and (earned or robot in self._vouched)

    def spot_checks(self, robot: str) -> bool:
        """Whether to check a claim that would otherwise pass."""
        self._let_pass[robot] += 1
        return robot not in self._vouched and self._let_pass[robot] % _SPOT_CHECKS == 0

    def preferred(self, robots: frozenset[str], skill: str) -> frozenset[str]:
        """Filter out each robot that has a strike, unless no other scores higher."""
        if self.strikes.isdisjoint(robots):
            return robots
        best = max(self.score(robot, skill) for robot in robots)
        return frozenset(r for r in robots if r not in self.strikes or self.score(r, skill) == best)
