"""The environments that episodes run in. Each is imported when first used."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from crewplan.benchmarks.conditions import Conditions
from crewplan.benchmarks.seal import check_seal
from crewplan.benchmarks.settings import EpisodeSettings
from crewplan.benchmarks.worlds import World
from crewplan.core.errors import UnknownNameError
from crewplan.core.steps import Environment
from crewplan.envs.thor.settings import ThorSettings

DEFAULT, THOR = "household", "ai2thor"


@dataclass(frozen=True)
class Listing:
    #: Under `crewplan.benchmarks`. It has a `World` called WORLD.
    module: str
    about: str


ENVIRONMENTS = {
    "household": Listing("household", "crewplan's own simulator of the 120 iTHOR rooms"),
    THOR: Listing("thor", "the same rooms in AI2-THOR itself, whose player you provide"),
    "rescue": Listing("rescue.world", "search and rescue on a grid: LLaMAR's five scenes, and harder ones"),
    "airspace": Listing("airspace.world", "drones over flat ground, for the missions of `crewplan fly`"),
}


def world_of(env: str) -> World:
    if env not in ENVIRONMENTS:
        raise UnknownNameError("environment", env, ENVIRONMENTS)
    world: World = import_module(f"crewplan.benchmarks.{ENVIRONMENTS[env].module}").WORLD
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
