"""Giving each selector of a goal its group."""

import zlib
from collections.abc import Sequence
from typing import Literal

from crewplan.core.goals.clauses import Make, Put
from crewplan.core.goals.goal import Goal
from crewplan.core.goals.selectors import Selector
from crewplan.planner.household.grounding.selection import Selection
from crewplan.planner.household.plan.subtasks import Group

Count = int | Literal["all", "any"]


class Groups:
    """The same words mean the same objects, unless two clauses ask for ends that one object cannot have."""

    def __init__(self, goal: Goal, selection: Selection) -> None:
        self._selection = selection
        self.all: dict[int, Group] = {}
        #: For each description, the different ends that are asked of it in each respect.
        self._ends: dict[tuple[object, ...], list[object]] = {}
        clauses = (part for path, part in goal.walk() if path[0] != "never" and isinstance(part, Put | Make))
        self._handled = {_bare(each) for clause in clauses if clause.count == 1 for each in clause.subjects}

    def of(
        self, selectors: Sequence[Selector], count: Count, variant: object = 0, on: int | None = None
    ) -> int:
        """Return the id of the group. Each `variant` of a description chooses its objects afresh."""
        label = self._selection.labels.of(selectors[0]) if len(selectors) == 1 else None
        bare = tuple(_bare(self._selection.described(selector)) for selector in selectors)
        key = label or (*(each.model_dump_json() for each in bare), count, variant, on)
        number = zlib.crc32(repr(key).encode())
        self.all.setdefault(number, Group(number, bare, 1 if label else count, label, on))
        return number

    def subject(self, selector: Selector, count: Count, respect: object, end: object) -> int:
        """Return the group of what a clause leaves with some `end`, such as a place, or None for no end."""
        if end is None or count == "all":
            return self.of([selector], count)
        ends = self._ends.setdefault((_bare(selector), respect), [])
        ends += [] if end in ends else [end]
        return self.of([selector], count, ends.index(end))

    def places(self, selectors: Sequence[Selector], one: bool, portable: bool) -> int:
        """Return a group of places. It has one object if the goal says so, or has other work for it."""
        if portable and len(selectors) == 1 and _bare(selectors[0]) in self._handled:
            return self.of(selectors, 1)
        return self.of(selectors, 1 if one else "any", "place")


def _bare(selector: Selector) -> Selector:
    return selector.model_copy(update={"state": (), "was": (), "as_": None})
