"""`crewplan.parallel_env`: a suite's episodes as a PettingZoo environment."""

from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crewplan.adapters.pettingzoo.trial import draw_trial
from crewplan.adapters.source import EpisodeSource
from crewplan.core.errors import InputError, MissingExtraError
from crewplan.episodes.conditions import Conditions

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
    from crewplan.adapters.pettingzoo.parallel import TeamEnv

    if not isinstance(max_objects, int) or not 1 <= max_objects <= 4096:
        raise InputError(f"max_objects: should be a whole number from 1 to 4096 (found {max_objects!r:.40})")
    source = EpisodeSource(suite, task, scene, robots, conditions=conditions, **options)
    return TeamEnv(partial(draw_trial, source), max_objects, render_mode)
