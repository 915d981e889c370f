"""The environments that episodes run in. Each is imported when first used."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from crewplan.core.errors import UnknownNameError
from crewplan.core.steps import Environment
from crewplan.envs.household.ai2thor.settings import ThorSettings
from crewplan.episodes.checksums import check_seal
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.settings import EpisodeSettings
from crewplan.episodes.world import World

DEFAULT, THOR = "household", "ai2thor"


@dataclass(frozen=True)
class Listing:
    #: Under `crewplan`. It has a `World` called WORLD.
    module: str
    about: str


ENVIRONMENTS = {
    "household": Listing("benchmarks.household.world", "crewplan's own simulator of the 120 iTHOR rooms"),
    THOR: Listing(
        "benchmarks.household.ai2thor", "the same rooms in AI2-THOR itself, whose player you provide"
    ),
    "rescue": Listing(
        "benchmarks.rescue.world", "search and rescue on a grid: LLaMAR's five scenes, and harder ones"
    ),
    "airspace": Listing("missions.world", "drones over flat ground, for the missions of `crewplan fly`"),
}


def world_of(env: str) -> World:
    if env not in ENVIRONMENTS:
        raise UnknownNameError("environment", env, ENVIRONMENTS)
    world: World = import_module(f"crewplan.{ENVIRONMENTS[env].module}").WORLD
    return world


def env_of_scene(scene: str | Path | None) -> str:
    """A built-in scene's name begins with its environment's, as in Rescue3, unless that is the default.

    Of scene files, only those of the rescue world are YAML.
    """
    name = str(scene).casefold()
    if name.endswith((".yaml", ".yml")):
        return "rescue"
    return next((env for env in ENVIRONMENTS if name.startswith(env) and name.isalnum()), DEFAULT)


def check_conditions(conditions: Conditions) -> None:
    """Raise now whatever would fail every episode."""
    world_of(conditions.env).check(conditions)


def player_of(conditions: Conditions) -> str | None:
    return ThorSettings.from_environment().label if conditions.env == THOR else None


def open_environment(settings: EpisodeSettings, *, omniscient: bool) -> Environment:
    """Raises `InputError` if the scene cannot hold the team."""
    check_seal(settings.conditions.seal)
    return world_of(settings.conditions.env).open(settings, omniscient=omniscient)
