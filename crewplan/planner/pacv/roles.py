"""The four parts of `pacv` that a user can replace. Each is made afresh for an episode, with no arguments."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from crewplan.planner.belief import Belief
    from crewplan.planner.household.allocate import Fleet, Work
    from crewplan.planner.household.correct import Failure, Remedy
    from crewplan.planner.household.jobs import Job
    from crewplan.planner.household.search import Missing


class Allocator(Protocol):
    def assign(self, works: Sequence[Work], fleet: Fleet) -> Mapping[str, Work | None]:
        """Choose what each robot works on in this step.

        A robot may have only work that `fleet.can` allows, and only exploring can be shared. A robot that
        is left out explores if that is on offer, and else idles.
        """


class Corrector(Protocol):
    def correct(self, failure: Failure, belief: Belief) -> Remedy:
        """Choose what to do about an action that has just failed."""


class Verifier(Protocol):
    def is_done(self, job: Job, belief: Belief) -> bool:
        """Say whether a job's effect holds. Accepted jobs are asked about too, and reopened on False."""


class Search(Protocol):
    def next_containers(self, missing: Missing, belief: Belief) -> Sequence[str]:
        """Name those of `missing.closed` that are worth opening next. None at all ends the search."""


#: Each role's setting, and its protocol's method.
METHODS: dict[str, Callable[..., object]] = {
    "allocator": Allocator.assign,
    "corrector": Corrector.correct,
    "verifier": Verifier.is_done,
    "search": Search.next_containers,
}
