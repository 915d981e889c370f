"""`crewplan.parallel_env`: a suite's episodes as a PettingZoo environment."""

import random
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crewplan.benchmarks.sweep.experiment import load_experiment
from crewplan.core.errors import InputError, MissingExtraError
from crewplan.core.files import check_arguments
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.registry import open_environment, world_of
from crewplan.episodes.settings import EpisodeSettings
from crewplan.episodes.world import Listening, Scored

if TYPE_CHECKING:
    from crewplan.adapters.pettingzoo.parallel import TeamEnv


def parallel_env(
    suite: str | Path,
    *,
    task: str | Sequence[str] | None = None,
    scene: str | Sequence[str] | None = None,
    robots: int = 2,
    max_objects: int = 128,
    render_mode: str | None = None,
    conditions: Conditions | None = None,
    **options: Any,
) -> "TeamEnv":
    """Each reset's seed draws one of the suite's episodes, from the tasks and scenes named.

    Any field of `Conditions` can also be given as a keyword, such as `feedback="reason"`.
    """
    if not all(map(find_spec, ("pettingzoo", "PIL"))):
        raise MissingExtraError.of("crewplan.parallel_env", "rl")
    from crewplan.adapters.pettingzoo.parallel import TeamEnv, Trial

    if not isinstance(max_objects, int) or not 1 <= max_objects <= 4096:
        raise InputError(f"max_objects: should be a whole number from 1 to 4096 (found {max_objects!r:.40})")
    experiment = load_experiment(
        suite, conditions=conditions, tasks=task, scenes=scene, robots=robots, **options
    )
    world = world_of(experiment.conditions)

    def draw(seed: int) -> Trial:
        case = random.Random(seed).choice(experiment.cases)
        fixed = {"case": case, "conditions": experiment.conditions, "robots": robots, "seed": seed}
        settings = check_arguments(EpisodeSettings, planner="policy", **fixed)
        if (case := settings.case).flaw:
            raise InputError(case.flaw)
        env = open_environment(settings, omniscient=False)
        scorer = world.scorer(settings.case, env.scene) if isinstance(world, Scored) else None
        if scorer is None:
            raise InputError(f"the task {case.task} has no goal that its world can give a reward for")
        trial = Trial(env, case.instruction, case.max_steps, lambda things: scorer.progress(), scorer.update)
        return replace(trial, begin=scorer.begin) if isinstance(scorer, Listening) else trial

    return TeamEnv(draw, max_objects, render_mode)
