"""A job is one effect on one known object. It is done when the belief shows that effect."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from crewplan.core.actions import Action
from crewplan.core.briefing import Terms
from crewplan.core.goals.clauses import Liquid, Relation
from crewplan.core.things import RoomKind, State
from crewplan.planner.belief import Belief
from crewplan.planner.household.grounding.placement import is_at, lies

PREPOSITIONS = {"inside": "inside", "on_top": "on top of", "next_to": "next to"}


@dataclass(frozen=True)
class Job:
    label: str
    do: Literal["put", "make", "hold", "visit"]
    thing: str
    state: State | None = None
    #: Any of these will do: for a put its places or landmarks, and for a hold what it is held near.
    places: tuple[str, ...] = ()
    #: The type of place that is sought, while `places` is empty.
    sought: str = "place"
    #: Why it is done, if the plan did not ask for it.
    purpose: Literal["search", "tidy", "check", "recheck"] | None = None
    liquid: Liquid | None = None
    #: How a put's thing is to lie to its places. With `room` there are none, and the skills choose one.
    relation: Relation = "in"
    room: RoomKind | None = None
    #: The appliances or vessels, one of which the thing must be in as it reaches its state.
    using: tuple[str, ...] = ()
    #: The robot that must do it.
    robot: str | None = None
    #: Whether its effect must hold at the end, in its turn, or just once and may then be tidied away.
    lasts: Literal["end", "turn", "once"] = "end"

    def __str__(self) -> str:
        if self.do == "put" and self.room:
            return f"put {self.thing} in the {self.room}"
        if self.do == "put":
            kinds = dict.fromkeys(place.rpartition("_")[0] for place in self.places)
            where = self.places[0] if len(self.places) == 1 else "any " + (" or ".join(kinds) or self.sought)
            return f"put {self.thing} {PREPOSITIONS.get(self.relation, 'in/on')} {where}"
        if self.purpose in ("search", "check", "recheck"):
            return f"look {'in' if self.purpose == 'search' else 'at'} {self.thing}"
        if self.liquid:
            return f"fill {self.thing} with {self.liquid}"
        return f"make {self.thing} {self.state}" if self.do == "make" else f"{self.do} {self.thing}"

    def terms(self, after: tuple[str, ...] = (), resource: str | None = None) -> Terms:
        places = self.places if self.do == "put" and self.relation != "next_to" else ()
        return Terms(self.thing, self.state, places, self.do == "hold", after, resource)

    def shown_by(self, belief: Belief) -> bool:
        thing = belief.things[self.thing]
        match self.do:
            case "make" if self.liquid:
                return "filled" in thing.states and thing.liquid == self.liquid
            case "make":
                return self.state in thing.states
            case "put" if self.room:
                return not belief.carrier(self.thing) and belief.is_in_room(self.thing, self.room)
            case "put":
                return lies(self.thing, self.relation, self.places, belief.things)
            case "hold":
                if thing.held_by is None or self.robot not in (None, thing.held_by):
                    return False
                holder, marks = belief.robots.get(thing.held_by), self.places
                known = (belief.things[mark] for mark in marks if mark in belief.things)
                return not marks or holder is None or any(is_at(holder, mark) for mark in known)
            case "visit":
                arrival = Action("NavigateTo", (self.thing,))
                stays = not self.purpose and belief.was_examined(self.thing)
                return any(
                    (seen.last_action == arrival and seen.success) or (stays and is_at(seen, thing))
                    for robot, seen in belief.robots.items()
                    if self.robot in (None, robot)
                )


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
