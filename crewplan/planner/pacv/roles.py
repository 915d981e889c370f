"""The four parts of `pacv` that a user can replace. Each is made afresh for an episode, with no arguments."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from crewplan.core.actions import Action
from crewplan.core.observations import Sighting
from crewplan.planner.belief import Belief
from crewplan.planner.household.allocate.work import Fleet, Work
from crewplan.planner.household.jobs import Job


class Allocator(Protocol):
    def assign(self, works: Sequence[Work], fleet: Fleet) -> Mapping[str, Work | None]:
        """Choose what each robot works on in this step.

        A robot may have only work that `fleet.can` allows, and only exploring can be shared. A robot that
        is left out explores if that is on offer, and else idles.
        """


#: retry: as before. new_pose: drive up to the object again first. elsewhere: prefer another robot, place or
#: object. give_up: never try this action again.
Remedy = Literal["retry", "new_pose", "elsewhere", "give_up"]


@dataclass(frozen=True)
class Failure:
    robot: str
    action: Action
    #: How often in a row the action has failed, for any robot, this time included.
    tries: int
    #: Known for a hazard, and otherwise only with `--feedback reason`.
    reason: str | None
    #: Whether a hazard rule refused the action.
    hazard: bool


class Corrector(Protocol):
    def correct(self, failure: Failure, belief: Belief) -> Remedy:
        """Choose what to do about an action that has just failed."""


class Verifier(Protocol):
    def is_done(self, job: Job, belief: Belief) -> bool:
        """Say whether a job's effect holds. Accepted jobs are asked about too, and reopened on False."""


@dataclass(frozen=True)
class Missing:
    """A thing that the work needs, and that a look round has not shown."""

    #: Any of these types will do.
    kinds: tuple[str, ...]
    #: The containers that nobody has seen inside, and that may be opened. There is at least one.
    closed: tuple[Sighting, ...]
    #: The types of container that the plan suggests.
    likely: tuple[str, ...]
    #: Whether robots still try more viewpoints meanwhile, which is cheaper than most doors.
    exploring: bool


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
