"""When things were true. Each truth is worked out once, so a step's cost does not grow with the episode."""

from bisect import bisect_right
from collections.abc import Callable, Hashable
from typing import NamedTuple

from crewplan.benchmarks.household.scoring.history import History
from crewplan.benchmarks.household.scoring.selection import Binding
from crewplan.core.goals.bans import KeepOut
from crewplan.core.goals.clauses import Hold, Visit
from crewplan.core.goals.goal import Labels, walk
from crewplan.core.goals.syntax import GoalModel


class Timeline:
    """One truth from some moment on, as the moments at which it changed."""

    def __init__(self, origin: int) -> None:
        self.known = origin - 1
        self._changes: list[int] = []

    def add(self, true: bool) -> None:
        self.known += 1
        if true != len(self._changes) % 2:
            self._changes.append(self.known)

    def first(self, start: int, step: int) -> int | None:
        """The first moment from `start` to `step` at which it was true."""
        passed = bisect_right(self._changes, start)
        found = start if passed % 2 else self._changes[passed] if passed < len(self._changes) else None
        return found if found is not None and found <= step else None

    def since(self, step: int) -> int | None:
        """When it last came true, if it is true after `step`."""
        passed = bisect_right(self._changes, step)
        return self._changes[passed - 1] if passed % 2 else None

    def last_span(self, step: int) -> tuple[int, int | None] | None:
        """When it last came true by `step`, and when it then ceased to be, if it has."""
        passed = bisect_right(self._changes, step)
        if passed % 2:
            return self._changes[passed - 1], None
        return (self._changes[passed - 2], self._changes[passed - 1]) if passed else None


class _Facts(NamedTuple):
    #: Kept so that no other part can take its `id`.
    part: GoalModel
    labels: tuple[str, ...]
    follows_robots: bool


class Timelines:
    """Parts are told apart by `id`, since hashing one means walking through it."""

    def __init__(self, history: History, labels: Labels) -> None:
        self._history, self._labels = history, labels
        self._facts: dict[int, _Facts] = {}
        self._lines: dict[Hashable, Timeline] = {}

    def of(
        self,
        part: GoalModel,
        aspect: Hashable,
        binding: Binding,
        moments: range,
        truth: Callable[[int], bool],
    ) -> Timeline:
        """The timeline of one `aspect` of a part, filled in with `truth` over the moments."""
        if (facts := self._facts.get(id(part))) is None:
            facts = self._facts[id(part)] = _Facts(part, self._labels.used_in(part), follows_robots(part))
        key = id(part), aspect, moments.start, *(binding.get(label, "") for label in facts.labels)
        line = self._lines.get(key) or self._lines.setdefault(key, Timeline(moments.start))
        for step in range(line.known + 1, moments.stop):
            quiet = step > moments.start and self._history.moments[step].changed_at < step
            line.add(line.since(step) is not None if quiet and not facts.follows_robots else truth(step))
        return line

    def forget(self) -> None:
        self._lines.clear()


def follows_robots(part: GoalModel) -> bool:
    """Whether its truth can change in a step in which robots only drive."""
    return any(
        isinstance(each, Visit | KeepOut) or (isinstance(each, Hold) and each.near) for _, each in walk(part)
    )
