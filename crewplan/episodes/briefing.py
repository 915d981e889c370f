"""What every planner and outside agent is told of an episode."""

from typing import Any

from crewplan.core.briefing import Briefing
from crewplan.core.builds import deal_builds
from crewplan.core.steps import Environment
from crewplan.episodes.settings import EpisodeSettings


def plain_briefing(settings: EpisodeSettings[Any], env: Environment) -> Briefing:
    """A briefing with no model, memory, goal or person. It shares the environment's own vocabulary."""
    case = settings.case
    return Briefing(
        instruction=case.instruction,
        robots=tuple(env.robots),
        vocabulary=env.vocabulary,
        seed=settings.seed,
        max_steps=case.max_steps,
        floor=env.scene.floor,
        rooms=env.scene.rooms,
        deadline_s=case.timing.deadline_s if case.timing else None,
        question_s=case.person.seconds if case.person else 0.0,
        builds=deal_builds(env.robots, case.builds()),
    )
