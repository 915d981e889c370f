"""A robot's own state, and what it sets out to do in a step."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from crewplan.core.actions import Action, ActionFailedError
from crewplan.core.builds import Build
from crewplan.core.steps import Outcome
from crewplan.core.things import Point
from crewplan.envs.household.sensing.gaze import PITCH_START
from crewplan.envs.household.vocabulary import ARM_LENGTH
from crewplan.envs.motion.fleet import Gaze
from crewplan.geometry.sight import Floats
from crewplan.safety.hazards import Hazard

_STEADY = Gaze()


class HazardError(ActionFailedError):
    def __init__(self, hazard: Hazard) -> None:
        #: The whole reason may name things that no robot has seen.
        self.for_planner = f"refused by the hazard rule {hazard.rule}"
        super().__init__(f"{self.for_planner}: {hazard.reason}")


@dataclass
class Robot:
    name: str
    index: int
    position: Point
    heading: float
    build: Build
    broken: bool = False
    pitch: float = PITCH_START
    #: The ids of the things in its reach.
    reaches: list[str] = field(default_factory=list)
    #: What it last went to or worked on. If it has to step aside, it comes back within reach of that.
    focus: str | None = None
    #: The action under way, those that wait behind it, and how many it has begun.
    attempt: "Attempt | None" = None
    queue: deque[Action] = field(default_factory=deque)
    steps: int = 0
    #: The id of the load that it has hold of for another robot, and the two ends of a pair that carries one.
    helping: str | None = None
    leader: "Robot | None" = field(default=None, repr=False, compare=False)
    helper: "Robot | None" = field(default=None, repr=False, compare=False)

    @property
    def busy(self) -> Action | None:
        """The action that it is on, or will take next."""
        return self.attempt.action if self.attempt else self.queue[0] if self.queue else None

    @property
    def front(self) -> Point:
        angle = math.radians(self.heading)
        x, z = self.position
        return round(x + ARM_LENGTH * math.sin(angle), 3), round(z + ARM_LENGTH * math.cos(angle), 3)


@dataclass
class Attempt:
    """An action under way."""

    action: Action | None = None
    target: str | None = None
    goal: Floats | None = None
    gaze: Gaze = _STEADY
    busy_s: float = 0.0
    #: What the arm has yet to do, once those seconds are over.
    work: Callable[[], None] | None = None
    #: The ids of what the robot sees by acting, wherever its camera points.
    shows: list[str] = field(default_factory=list)
    failure: ActionFailedError | None = None
    #: Whether the robot is unaware of its failure.
    unnoticed: bool = False

    @property
    def reports_success(self) -> bool:
        return self.failure is None or self.unnoticed

    @property
    def hazard(self) -> bool:
        return isinstance(self.failure, HazardError)

    def outcome(self) -> Outcome:
        reason = None if self.failure is None else str(self.failure)
        return Outcome(str(self.action), self.failure is None, reason, self.target, self.hazard)
