"""The one registry of worlds: built in, installed under an entry point, or in a user's file."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from crewplan.core.errors import CrewplanError, InputError, UnknownNameError
from crewplan.core.files import check_data
from crewplan.core.goals.goal import Goal
from crewplan.core.plugins import describe_failure
from crewplan.core.steps import Decentralisable, Environment
from crewplan.core.things import Scene
from crewplan.envs.household.ai2thor.settings import ThorSettings
from crewplan.episodes.checksums import check_unchanged
from crewplan.episodes.conditions import DEFAULT_ENV, Conditions, names_file
from crewplan.episodes.settings import DEFAULT_SCENE, Case, EpisodeSettings
from crewplan.episodes.world import ChecksConditions, HasScenes, Measured, Scored, TellsGoal, World

GROUP = "crewplan.worlds"
THOR = "ai2thor"


@dataclass(frozen=True)
class _Listing:
    #: As in an entry point. It is imported when first used.
    place: str
    about: str


_BUILT_IN = {
    DEFAULT_ENV: _Listing(
        "crewplan.benchmarks.household.world:WORLD", "crewplan's own simulator of the 120 iTHOR rooms"
    ),
    THOR: _Listing(
        "crewplan.benchmarks.household.ai2thor:WORLD",
        "the same rooms in AI2-THOR itself, whose player you provide",
    ),
    "rescue": _Listing(
        "crewplan.benchmarks.rescue.world:WORLD",
        "search and rescue on a grid: LLaMAR's five scenes, and harder ones",
    ),
    "airspace": _Listing(
        "crewplan.missions.world:WORLD", "drones over flat ground, for the missions of `crewplan fly`"
    ),
}


def world_names() -> dict[str, str]:
    """The built-in and installed worlds, each with one line about it. None of them is imported."""
    return {name: listing.about for name, listing in _listings().items()}


def is_built_in(env: str) -> bool:
    return env in _BUILT_IN


def world_of(conditions: Conditions) -> World[Any]:
    """The world that `env` names. A file runs only if `Conditions.with_world_file` has read it."""
    if file := conditions.world_file:
        return _from_file(file.load(), file.spec)
    if names_file(env := conditions.env):
        raise InputError(
            f"this episode's world is in a file, {env}, and a file that a stored run names is never run. "
            "If you trust it, name it yourself: crewplan.score(record, env='FILE.py:CLASS')"
        )
    return _by_name(env)


def env_of_scene(scene: str | Path | None) -> str:
    """A built-in scene's name begins with its environment's, as in Rescue3, unless that is the default.

    Of scene files, only those of the rescue world are YAML.
    """
    name = str(scene).casefold()
    if name.endswith((".yaml", ".yml")):
        return "rescue"
    return next((env for env in _BUILT_IN if name.startswith(env) and name.isalnum()), DEFAULT_ENV)


def check_conditions(conditions: Conditions) -> None:
    """Raise now whatever would fail every episode."""
    if conditions.tell == "goal":
        _teller(conditions)
    if isinstance(world := world_of(conditions), ChecksConditions):
        world.check(conditions)
    else:
        conditions.allow_only("tell")


def goal_to_tell(settings: EpisodeSettings[Any], scene: Scene) -> Goal | None:
    """Return the goal for a planner's briefing, if the conditions say to tell it."""
    if settings.conditions.tell != "goal":
        return None
    return _teller(settings.conditions).goal_to_tell(settings.case, scene)


def _teller(conditions: Conditions) -> TellsGoal[Any]:
    if not isinstance(world := world_of(conditions), TellsGoal):
        raise InputError(f"the {conditions.env} world has no goal to tell. Leave out --tell goal")
    return world


def player_of(conditions: Conditions) -> str | None:
    return ThorSettings.from_environment().label if conditions.env == THOR else None


def open_environment(
    settings: EpisodeSettings[Any], *, omniscient: bool, decentralised: bool = False
) -> Environment:
    """Raises `InputError` if the scene cannot hold the team."""
    check_unchanged(settings.conditions.checksums)
    world = world_of(settings.conditions)
    with blaming_world(settings.conditions):
        env = world.open(settings, omniscient=omniscient)
        if not is_built_in(settings.conditions.env):  # The type checker has seen to those.
            check_opened(world, settings, env)
        if decentralised and isinstance(env, Decentralisable):
            env.decentralise()
    return env


def check_opened(world: World[Any], settings: EpisodeSettings[Any], env: Environment) -> None:
    """Raise `InputError` if the environment or its scorer lacks something, before the first step."""

    def need(part: object, *names: str) -> None:
        if lacking := [name for name in names if not hasattr(part, name)]:
            owner = f"{type(part).__name__}, of the world {settings.conditions.env},"
            raise InputError(f"{owner} has no {' or '.join(lacking)}. See docs/how-to/world.md")

    need(env, "vocabulary", "robots", "scene", "period", "radius", "start", "step", "close")
    if isinstance(world, Scored) and (scorer := world.scorer(settings.case, env.scene)) is not None:
        need(scorer, "update", "progress")


@contextmanager
def blaming_world(conditions: Conditions) -> Iterator[None]:
    """Turn an exception in a plug-in world into one line that names its file."""
    try:
        yield
    except Exception as error:
        if isinstance(error, CrewplanError) or is_built_in(conditions.env):
            raise
        failure = describe_failure(error, _file_of(type(world_of(conditions))))
        raise InputError(f"the world {conditions.env} failed: {failure}") from error


def bare_case(world: World[Any], conditions: Conditions, scene: str | Path | None, **fields: Any) -> Case:
    """The case of an instruction that belongs to no suite."""
    own = (
        world.case_fields(scene, conditions)
        if isinstance(world, HasScenes)
        else {"scene": str(scene or DEFAULT_SCENE)}
    )
    case: Case = check_data(world.case_type, own | fields)
    return case


def _listings() -> dict[str, _Listing]:
    """A plug-in cannot take a built-in name, or a result's label would mislead."""
    entries = sorted(entry_points(group=GROUP), key=lambda entry: entry.name)
    installed = {each.name.casefold(): _Listing(each.value, f"plug-in {each.value}") for each in entries}
    return _BUILT_IN | {name: listing for name, listing in installed.items() if name not in _BUILT_IN}


@cache
def _by_name(env: str) -> World[Any]:
    if (listing := _BUILT_IN.get(env) or _listings().get(env)) is None:
        raise UnknownNameError("environment", env, _listings())
    label = f"{env} ({listing.place})"
    try:
        found = EntryPoint(env, listing.place, GROUP).load()
    except (Exception, SystemExit) as error:  # An author's code can raise anything.
        raise InputError(f"cannot load the world {label}: {type(error).__name__}: {error}") from error
    return make_world(found, label)


@cache
def _from_file(found: type, spec: str) -> World[Any]:
    return make_world(found, spec)


def _file_of(owner: type) -> str:
    return str(getattr(sys.modules.get(owner.__module__), "__file__", owner.__module__))


def make_world(found: Any, label: str) -> World[Any]:
    """A world from its class, or as it is. Raises `InputError` for whatever it lacks."""
    try:
        world: World[Any] = found() if isinstance(found, type) else found
    except (Exception, SystemExit) as error:
        raise InputError(
            f"cannot make the world {label}: {describe_failure(error, _file_of(found))}"
        ) from error
    case_type = getattr(world, "case_type", None)
    if not callable(getattr(world, "open", None)):
        lacking = "method open(settings, *, omniscient)"
    elif not isinstance(world, Scored | Measured):
        lacking = "method scorer(case, scene)"
    elif not (isinstance(case_type, type) and issubclass(case_type, Case)):
        lacking = "case_type, which is crewplan.Case or a subclass of it"
    else:
        return world
    raise InputError(f"the world {label} has no {lacking}. See docs/how-to/world.md")
