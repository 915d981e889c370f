"""What `pacv`'s loop and its seats need of a world: a team to fill the roles, and a form of plan."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, Protocol, Self

from pydantic import BaseModel

from crewplan.core.actions import Action
from crewplan.core.briefing import Briefing
from crewplan.core.errors import RefusalError
from crewplan.core.observations import Observation
from crewplan.planner.belief import Belief
from crewplan.planner.prompts import Part

#: The worlds that have a `Team` in `crewplan.planner.WORLD.team`.
WORLDS = ("household", "rescue", "airspace")


class Plan(Protocol):
    """What an instruction means in some world: a frozen pydantic model with no free text."""

    @property
    def subtasks(self) -> Sequence[object]: ...

    @property
    def leave_alone(self) -> Sequence[str]: ...

    @property
    def depends_on_room(self) -> bool:
        """Whether to plan again after a look round."""

    @property
    def confidence(self) -> float: ...

    def in_words(self) -> list[str]: ...

    def model_copy(self, *, update: Mapping[str, Any]) -> Self: ...

    def model_dump_json(self, *, exclude: set[str], exclude_defaults: bool) -> str: ...


class Outlook(Protocol):
    """How the plan stands after a review."""

    @property
    def open_jobs(self) -> Sequence[object]: ...

    @property
    def problems(self) -> Sequence[str]:
        """Why a part of the plan cannot be done."""


class Team(Protocol):
    """Acts, corrects and verifies in one world. It is handed back only its own plans and outlooks."""

    belief: Belief

    @property
    def plan_type(self) -> type[BaseModel]: ...

    def observe(self, observations: Mapping[str, Observation]) -> None: ...

    def adopt(self, plan: Any) -> None: ...

    def review(self) -> Outlook: ...

    def act(self, outlook: Any) -> Mapping[str, Action]:
        """An action for each robot, or nothing once there is nothing more to do."""

    def wrap_up(self) -> None:
        """Note whatever the user should know of the finished work."""

    def read(self) -> Plan:
        """The offline reader's plan for the instruction. Raises `RefusalError`."""

    def check(self, plan: Any) -> None:
        """Raise `ValueError` for the first fault in a model's plan, without quoting it."""

    def how_to_plan(self) -> list[Part]: ...

    def surroundings(self) -> Part: ...

    def work_done(self) -> list[str]: ...

    def dead_ends(self) -> list[str]: ...

    def hand_over(self, outlook: Any) -> list[str]:
        """The work that is open, in words, for a model that chooses the actions itself."""


def make_team(briefing: Briefing, *, thorough: bool, corrects: bool, verifies: bool) -> Team:
    world = briefing.vocabulary.world
    if world not in WORLDS:
        raise RefusalError(f"pacv has no skills for the {world} world")
    team: Team = import_module(f"crewplan.planner.{world}.team").Team(
        briefing, thorough=thorough, corrects=corrects, verifies=verifies
    )
    return team
