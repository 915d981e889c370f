"""The true account of one step, which an environment gives to the record and never to a planner."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

from crewplan.core.actions import Action
from crewplan.core.briefing import Vocabulary
from crewplan.core.observations import Observation
from crewplan.core.things import Point, Scene, Thing

#: x, z, the velocity along each, and the heading in degrees.
Pose = tuple[float, float, float, float, float]

#: The side of the squares in which `StepReport.revealed` counts the room. Square (i, j) is centred on
#: (i * SQUARE, j * SQUARE).
SQUARE = 0.25


@dataclass(frozen=True, slots=True)
class Outcome:
    action: str
    success: bool
    reason: str | None = None
    #: The id of the object that the action named.
    target: str | None = None
    #: Whether a hazard rule refused it.
    hazard: bool = False


@dataclass(frozen=True, slots=True)
class Takeover:
    """A robot's monitor took it from its controller."""

    tick: int
    #: What was in the way (`robot`, `obstacle` or `person`), or wrong (`not finite` or `too fast`).
    reason: str
    #: The name of the robot in the way.
    other: str | None = None


@dataclass(frozen=True, slots=True)
class Track:
    """One robot's motion during a step. Acceleration is constant between two poses."""

    #: One for each tick, both ends included.
    poses: tuple[Pose, ...]
    #: The ticks during which the baseline controller drove.
    baseline: tuple[int, ...] = ()
    route: tuple[Point, ...] = ()
    #: For a robot that flies, its height and rate of climb at each pose.
    heights: tuple[tuple[float, float], ...] = ()
    takeovers: tuple[Takeover, ...] = ()


@dataclass(frozen=True, slots=True)
class Discovery:
    """The team's first sight of an object."""

    id: str
    name: str
    robot: str
    tick: int


@dataclass(frozen=True)
class StepReport:
    #: Under the free clock, only those of the actions that ended.
    outcomes: Mapping[str, Outcome]
    tracks: Mapping[str, Track]
    #: The new state of each object that changed or appeared. A carried object's box is not kept up.
    changed: tuple[Thing, ...] = ()
    discovered: tuple[Discovery, ...] = ()
    #: The squares first looked at, as (i, j, tick).
    revealed: tuple[tuple[int, int, int], ...] = ()
    #: Collisions that a physics engine counted, where one drove the robots.
    contacts: int | None = None
    #: What befell the team, such as a breakdown, in words.
    events: tuple[str, ...] = ()
    #: What the simulator would have refused, and was made to do, in words.
    forced: tuple[str, ...] = ()
    #: Where each person who walks about was at each tick, both ends included.
    people: tuple[tuple[Point, ...], ...] = ()
    #: Simulated seconds since the start, where the world counts them.
    time_s: float = 0.0
    #: Under the free clock, the most actions that any robot has begun so far.
    steps_used: int | None = None
    #: Under the free clock, the action of each robot that has not finished.
    under_way: Mapping[str, str] = field(default_factory=dict)
    #: The robots that have broken down. Under the free clock, an idle one has no outcome either.
    broken: tuple[str, ...] = ()


class Environment(Protocol):
    """One episode's world."""

    vocabulary: Vocabulary
    robots: tuple[str, ...]
    #: The scene after its set-up.
    scene: Scene
    #: Seconds in a tick.
    period: float
    #: Of a robot's body, in metres.
    radius: float

    def start(self) -> tuple[dict[str, Observation], StepReport]:
        """The first observations, and a report with no outcomes and one pose a robot."""

    def step(self, actions: Mapping[str, Action]) -> tuple[dict[str, Observation], StepReport]:
        """Run one action for each robot. A bad action fails with a reason; it never raises.

        A robot that has broken down acts and observes no more, so it is missing from the observations.
        """

    def close(self) -> None: ...


@runtime_checkable
class Decentralisable(Protocol):
    """An environment that can keep each robot's knowledge apart."""

    def decentralise(self) -> None:
        """Let each robot know only what it sees or is told. Called before `start`."""


@runtime_checkable
class KeepsTime(Protocol):
    """An environment in which a planner's thinking can take time."""

    def think(self, seconds: float) -> None:
        """Put off the start of new actions. Those under way go on."""
