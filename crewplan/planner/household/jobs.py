"""A job is one effect on one known object. It is done when the belief shows that effect."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from crewplan.core.actions import Action
from crewplan.core.briefing import Terms
from crewplan.core.things import State
from crewplan.planner.belief import Belief
from crewplan.planner.household.plan import Liquid


@dataclass(frozen=True)
class Job:
    label: str
    do: Literal["put", "make", "hold", "visit"]
    thing: str
    state: State | None = None
    #: For a put: any of these will do.
    places: tuple[str, ...] = ()
    #: The type of place that is sought, while `places` is empty.
    sought: str = "place"
    #: Why it is done, if the plan did not ask for it.
    purpose: Literal["search", "tidy", "check", "recheck"] | None = None
    liquid: Liquid | None = None

    def __str__(self) -> str:
        if self.do == "put":
            kinds = dict.fromkeys(place.rpartition("_")[0] for place in self.places)
            where = self.places[0] if len(self.places) == 1 else "any " + (" or ".join(kinds) or self.sought)
            return f"put {self.thing} in/on {where}"
        if self.purpose in ("search", "check", "recheck"):
            return f"look {'in' if self.purpose == 'search' else 'at'} {self.thing}"
        if self.liquid:
            return f"fill {self.thing} with {self.liquid}"
        return f"make {self.thing} {self.state}" if self.do == "make" else f"{self.do} {self.thing}"

    def terms(self, after: tuple[str, ...] = (), resource: str | None = None) -> Terms:
        return Terms(self.thing, self.state, self.places, self.do == "hold", after, resource)

    def shown_by(self, belief: Belief) -> bool:
        thing = belief.things[self.thing]
        match self.do:
            case "make" if self.liquid:  # No camera tells liquids apart, so it must have been seen empty.
                return "filled" in thing.states and belief.was_ever(self.thing, "empty")
            case "make":
                return self.state in thing.states
            case "put":
                return any(support.name in self.places for support in belief.supports(self.thing))
            case "hold":
                return thing.held_by is not None
            case "visit":
                arrival = Action("NavigateTo", (self.thing,))
                return any(seen.last_action == arrival and seen.success for seen in belief.robots.values())


class Precedence:
    """Jobs that came first, filed by their objects and places."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._on: dict[str, list[Job]] = {}
        self._into: dict[str, list[Job]] = {}
        for job in jobs:
            self._on.setdefault(job.thing, []).append(job)
            for place in job.places:
                self._into.setdefault(place, []).append(job)

    def clashing(self, job: Job) -> list[str]:
        """The labels of those that act on its object, put something in that, or move or shut its place."""
        found = self._on.get(job.thing, []) + self._into.get(job.thing, [])
        for place in self._on.keys() & job.places:
            found += (other for other in self._on[place] if other.state != "open")
        return sorted(other.label for other in found)
