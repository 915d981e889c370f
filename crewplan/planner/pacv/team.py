"""What `pacv` needs of a world: a `Team`, and a `ModelTeam` if a language model is to plan for it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from crewplan.core.actions import Action
from crewplan.core.briefing import Briefing
from crewplan.core.errors import RefusalError
from crewplan.core.observations import Observation
from crewplan.planner.belief import Belief
from crewplan.planner.pacv.replies import PlanReply
from crewplan.planner.pacv.roles import Allocator, Corrector, Search, Verifier
from crewplan.planner.prompts import Part


@dataclass(frozen=True)
class TeamSettings:
    """`pacv`'s settings for one episode. A part is None where the team's own is to be used."""

    thorough: bool = False
    corrects: bool = True
    verifies: bool = True
    allocator: Allocator | None = None
    corrector: Corrector | None = None
    verifier: Verifier | None = None
    search: Search | None = None


class Status(Protocol):
    """How the plan stands."""

    @property
    def open_jobs(self) -> Sequence[object]: ...

    @property
    def problems(self) -> Sequence[str]:
        """Why a part of the plan cannot be done."""


class Team(Protocol):
    """Acts, corrects and verifies in one world. It is handed back only its own plans and statuses.

    A team that uses parts from its `TeamSettings` names their roles in an attribute `roles`.
    """

    belief: Belief

    def observe(self, observations: Mapping[str, Observation]) -> None:
        """Take a step's observations into the belief."""

    def correct(self) -> None:
        """Deal with what failed in the last step."""

    def read(self) -> object:
        """Return a plan for the instruction, made with no model, or raise `RefusalError`."""

    def adopt(self, plan: Any) -> None:
        """Work to this plan from now on."""

    def verify(self) -> Status:
        """Accept the work that is seen to be done, and return what is left."""

    def act(self, status: Any) -> Mapping[str, Action]:
        """Return an action for each robot, or nothing once there is nothing more to do."""

    def report(self, status: Any) -> None:
        """Note what the user should know as the episode ends."""


@runtime_checkable
class ModelTeam(Team, Protocol):
    """A team that can describe its world and work to a language model."""

    @property
    def reply_type(self) -> type[PlanReply]: ...

    def check(self, plan: Any) -> None:
        """Raise `ValueError` for the first fault in a model's plan, without quoting it."""

    def how_to_plan(self) -> list[Part]: ...

    def surroundings(self) -> list[Part]: ...

    def work_done(self) -> list[str]: ...

    def dead_ends(self) -> list[str]: ...

    def hand_over(self, status: Any) -> list[str]:
        """Describe the open work, for a model that chooses the actions itself."""

    def guard(self, actions: Mapping[str, Action], status: Any) -> Mapping[str, Action]:
        """Return the actions that such a model chose, with any that must not be taken replaced."""
        return actions


TeamMaker = Callable[[Briefing, TeamSettings], Team]


def for_a_model(team: Team, briefing: Briefing) -> ModelTeam:
    if not isinstance(team, ModelTeam):
        raise RefusalError(f"pacv cannot use a model in the {briefing.vocabulary.world} world")
    return team
