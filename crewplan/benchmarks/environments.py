"""The environments that episodes run in."""

from crewplan.benchmarks.settings import Conditions, EpisodeSettings
from crewplan.core.errors import UnknownNameError
from crewplan.core.steps import Environment
from crewplan.envs import bullet
from crewplan.envs.household.env import Household
from crewplan.envs.household.kinds import KINDS
from crewplan.safety.hazards import Hazards

ENVIRONMENTS = {"household": "crewplan's own simulator of the 120 iTHOR rooms"}


def check_conditions(conditions: Conditions) -> None:
    """Raise now whatever would fail every episode."""
    if conditions.env not in ENVIRONMENTS:
        raise UnknownNameError("environment", conditions.env, ENVIRONMENTS)
    if conditions.physics:
        bullet.require("Rigid-body physics")
    if conditions.pictures:
        bullet.require("A robot's camera", "PIL")
    if conditions.hazards:
        Hazards.load(conditions.hazards, KINDS)


def open_environment(settings: EpisodeSettings, *, omniscient: bool) -> Environment:
    """Raises `InputError` if the room cannot hold the team."""
    conditions = settings.conditions
    return Household(
        settings.case.build_scene(),
        settings.robots,
        settings.seed,
        feedback=conditions.feedback,
        omniscient=omniscient,
        monitored=conditions.monitor,
        physics=conditions.physics,
        pictures=conditions.pictures,
        faults=settings.case.faults,
        builds=settings.case.team,
        hazards=None if conditions.hazards is False else conditions.hazards,
    )
