"""The planners of a run: users' and built-in ones, and the oracle, which alone is shown the goal."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

from crewplan.core.briefing import Planner
from crewplan.core.errors import InputError, UnknownNameError
from crewplan.core.things import Scene
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.registry import world_of
from crewplan.episodes.settings import EpisodeSettings
from crewplan.episodes.world import HasOracle, HasTeam
from crewplan.planner.pacv.loop import Pacv
from crewplan.planner.pacv.parts import check_team
from crewplan.planner.pacv.worlds import built_in_team
from crewplan.planner.registry import is_decentralised, load_planner, planner_names

ORACLE = "oracle"

#: A name, `name[setting=value]` or `file.py:Class`; a class; or a planner, copied for each episode.
PlannerChoice = str | Callable[[], Planner] | Planner


@dataclass(frozen=True)
class PlannerSpec:
    name: str
    #: None for the oracle.
    factory: Callable[[], Planner] | None
    needs_model: bool = False
    #: For `pacv` and its like, the roles that the user's own parts fill.
    roles: tuple[str, ...] | None = None
    #: Whether each robot is to know only what it saw or was told.
    decentralised: bool = False

    @property
    def privileged(self) -> bool:
        return self.factory is None

    def check_world(self, conditions: Conditions) -> None:
        """Raise `InputError` if the world lacks what this planner needs of it."""
        if self.privileged:
            oracle_world(conditions)
        elif self.roles is not None:
            world = world_of(conditions)
            team = world.team if isinstance(world, HasTeam) else built_in_team(conditions.env)
            if isinstance(team, type):  # What a function makes is checked when an episode starts.
                check_team(team, self.roles, conditions.env)

    def create(self, settings: EpisodeSettings[Any], scene: Scene) -> Planner:
        if self.factory is not None:
            return self.factory()
        return oracle_world(settings.conditions).oracle(settings.case, scene)


def oracle_world(conditions: Conditions) -> HasOracle[Any]:
    if not isinstance(world := world_of(conditions), HasOracle):
        raise InputError(
            f"the world {conditions.env} has no method oracle(case, scene). Name another planner"
        )
    return world


def all_planner_names() -> dict[str, str]:
    return planner_names() | {ORACLE: "knows the goal and every object; a yardstick for suites"}


def choose_planner(choice: PlannerChoice) -> PlannerSpec:
    if isinstance(choice, str):
        return _by_name(choice.strip())
    wants_model = getattr(choice, "needs_model", False) is True
    spec = partial(PlannerSpec, needs_model=wants_model, decentralised=is_decentralised(choice))
    if isinstance(choice, Pacv):
        for part in choice.parts.values():
            part.load()  # So that the run keeps the part's file as it is now.
        return spec(choice.label, partial(deepcopy, choice), roles=tuple(choice.parts))
    if isinstance(choice, Planner) and not isinstance(choice, type):
        return spec(type(choice).__name__, partial(deepcopy, choice))
    if not callable(choice):
        raise InputError(f"{choice!r} is not a planner, which has reset(briefing) and act(observations)")
    return spec(getattr(choice, "__name__", type(choice).__name__), choice)


def _by_name(spec: str) -> PlannerSpec:
    if spec.casefold() == ORACLE:
        return PlannerSpec(ORACLE, None)
    try:
        maker = load_planner(spec)
        return PlannerSpec(spec, maker, maker.needs_model, maker.roles, maker.decentralised)
    except UnknownNameError as error:
        if spec.isidentifier() and str(error).startswith("unknown planner"):
            raise UnknownNameError("planner", spec, all_planner_names()) from None
        raise
