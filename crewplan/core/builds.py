"""A team's robots: their names, and how they differ."""

from collections.abc import Sequence
from itertools import cycle
from typing import Annotated, Literal, get_args

from pydantic import Field

from crewplan.core.files import AnyCase, FileModel, OneOrMore

ROBOT_NAMES = (
    "Alice", "Bob", "Charlie", "David", "Emma", "Finn", "Grace", "Hugo", "Iris", "Jack", "Kira", "Liam",
    "Maya", "Noah", "Olive", "Pablo", "Quinn", "Rosa", "Sam", "Tara", "Uma", "Victor", "Wendy", "Xavier",
    "Yara", "Zane", "Amir", "Bella", "Cleo", "Dmitri", "Elif", "Farid",
)  # fmt: skip

Skill = Literal["carry", "open", "toggle", "slice", "clean", "break", "fill"]


class Build(FileModel):
    """What one robot can do. By default, everything."""

    skills: Annotated[tuple[Annotated[Skill, AnyCase], ...], OneOrMore] = get_args(Skill)
    #: The most that it lifts, contents included, in kilograms.
    payload: float = Field(100.0, gt=0, le=1000)
    #: Its top speed, in metres a second.
    speed: float = Field(1.0, ge=0.1, le=1.0)
    #: A holonomic base moves in any direction. One on wheels must turn first.
    drive: Annotated[Literal["holonomic", "wheels"], AnyCase] = "holonomic"
    #: Exactly how many ticks pass before a command reaches its motors.
    delay: int = Field(0, ge=0, le=20)
    #: Whether the operator vouches for its reports. If not, others check them until it has earned trust.
    vouched: bool = True

    def lacks(self, skill: Skill | None) -> bool:
        """Whether the robot is without an action's skill. Driving, looking and talking need none."""
        return skill is not None and skill not in self.skills


def deal_builds(robots: Sequence[str], builds: Sequence[Build]) -> dict[str, Build]:
    """Give the builds to the robots in turn. With none, each can do everything."""
    return dict(zip(robots, cycle(builds or [Build()])))
