"""A team's robots: their names, and how they differ."""

from collections.abc import Mapping, Sequence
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

#: Every robot can drive, look and talk.
SKILL_FOR: Mapping[str, Skill] = {
    "PickupObject": "carry", "PutObject": "carry", "DropHandObject": "carry",
    "OpenObject": "open", "CloseObject": "open", "ToggleObjectOn": "toggle", "ToggleObjectOff": "toggle",
    "SliceObject": "slice", "CleanObject": "clean", "BreakObject": "break",
    "FillObjectWithLiquid": "fill", "EmptyLiquidFromObject": "fill",
}  # fmt: skip


class Build(FileModel):
    """What one robot can do. By default, everything."""

    skills: Annotated[tuple[Annotated[Skill, AnyCase], ...], OneOrMore] = get_args(Skill)
    #: The most that it lifts, contents included, in kilograms.
    payload: float = Field(100.0, gt=0, le=1000)
    #: Its top speed, in metres a second.
    speed: float = Field(1.0, ge=0.1, le=1.0)
    #: Whether the operator vouches for its reports. If not, others check them until it has earned trust.
    vouched: bool = True

    def lacks(self, verb: str) -> Skill | None:
        """The skill that the action needs, if the robot does not have it."""
        skill = SKILL_FOR.get(verb)
        return None if skill in self.skills else skill


def deal_builds(robots: Sequence[str], builds: Sequence[Build]) -> dict[str, Build]:
    """The robots take the builds in turn. With none, each can do everything."""
    return dict(zip(robots, cycle(builds or [Build()])))
