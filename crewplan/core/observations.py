"""What a robot reports after each step."""

from dataclasses import dataclass, field
from typing import Any, NoReturn

from crewplan.core.actions import Action
from crewplan.core.things import Ability, Box, Details, Point


class FlatDetails(dict[str, Any]):
    """Details of plain numbers and text that cannot be changed, so a planner needs no copy of them.

    Unlike a `MappingProxyType`, it pickles and is valid JSON.
    """

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("these details cannot be changed. Work on a copy: dict(details)")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return FlatDetails, (dict(self),)


NO_DETAILS: Details = FlatDetails()


@dataclass(frozen=True, slots=True)
class Sighting:
    """An object as a robot sees it."""

    #: `Type_N`, numbered in the order that the team saw them, unless it is decentralised. Actions use it.
    name: str
    #: Opaque, and the same on every visit to the room.
    id: str
    kind: str
    box: Box
    abilities: frozenset[Ability]
    #: Single words, which prompts show. In a household, each is one of the vocabulary's `states`.
    states: frozenset[str]
    #: The name of what it is in or on.
    place: str | None = None
    held_by: str | None = None
    #: For a slice, the name of the whole.
    cut_from: str | None = None
    #: For a knob or a tap, the name of its burner or basin.
    controls: str | None = None
    #: In kilograms.
    mass: float = 0.0
    details: Details = field(default=NO_DETAILS, hash=False)
    materials: frozenset[str] = frozenset()
    #: Whether it rests on the outside of its place, as on top of a fridge, and so is not shut in.
    on_top: bool = False
    #: What a filled vessel holds, where that is known.
    liquid: str | None = None

    @property
    def height(self) -> float:
        """How far its underside is above the floor, in metres."""
        return round(max(self.box.bottom, 0.0), 2)


@dataclass(frozen=True, slots=True)
class Message:
    sender: str
    text: str
    #: What the sender gave as `Action.say`.
    data: object = field(default=None, hash=False)


@dataclass(frozen=True, slots=True)
class Writing:
    """A note or a label in a scene. Anyone may have written it."""

    #: The name of the object that it is on.
    on: str
    text: str


@dataclass(frozen=True, slots=True)
class Observation:
    """One robot's view of the step that has just ended."""

    robot: str
    #: How many steps have been taken. Under the free clock, how many actions this robot has begun.
    step: int
    position: Point
    heading: float
    holding: str | None
    #: All that it saw during the step, on the way too.
    seen: tuple[Sighting, ...]
    #: The names of known objects that it can act on without driving.
    in_reach: tuple[str, ...]
    #: The share of the room that the team has yet to look at; 0 once `Explore` has nothing to add.
    unexplored: float
    last_action: Action | None = None
    success: bool | None = None
    #: Why the action failed. Given with `--feedback reason`, and always when a hazard rule refused it.
    reason: str | None = None
    messages: tuple[Message, ...] = ()
    #: The camera's view as a PNG file, where the environment has one and it was asked for.
    picture: bytes | None = None
    details: Details = field(default=NO_DETAILS, hash=False)
    #: The notes on what it saw.
    writings: tuple[Writing, ...] = ()
    #: Whether a hazard rule refused the action.
    hazard: bool = False
    #: Under the free clock, the action that it is still on, or will take next.
    busy: Action | None = None
    #: Simulated seconds since the start, where the world counts them.
    time_s: float = 0.0
    #: Under the free clock, how often the planner has acted.
    decisions: int | None = None
    #: The name of the load that it has hold of for another robot, after `HelpCarry`.
    helping: str | None = None

    @property
    def stamp(self) -> int:
        """Orders observations in time, under either clock."""
        return self.step if self.decisions is None else self.decisions
