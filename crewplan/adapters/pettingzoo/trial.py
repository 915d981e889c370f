"""One episode for `TeamEnv`, and how a suite gives one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from crewplan.adapters.source import EpisodeSource
from crewplan.core.steps import Environment, StepReport
from crewplan.core.things import Thing
from crewplan.core.timing import Timing
from crewplan.episodes.world import Listening


@dataclass(frozen=True)
class Trial:
    """One episode, not yet started."""

    env: Environment
    instruction: str
    max_steps: int
    #: The share of the goal that holds, given the true state of every thing by id.
    progress: Callable[[Mapping[str, Thing]], float]
    #: Is told of each step before `progress` is asked, for a goal that depends on what has happened.
    update: Callable[[StepReport], None] = lambda report: None
    #: Is told of the start, for a goal that depends on where the robots began.
    begin: Callable[[StepReport], None] = lambda report: None
    #: The episode is cut off once this many actions have failed.
    max_failures: int | None = None
    #: Once its deadline has passed, the episode ends and its progress is 0.
    timing: Timing | None = None


def draw_trial(source: EpisodeSource, seed: int) -> Trial:
    opened = source.open(seed)
    case, scorer = opened.settings.case, opened.scorer
    assert scorer is not None
    trial = Trial(
        opened.env,
        case.instruction,
        case.max_steps,
        lambda things: scorer.progress(),
        scorer.update,
        max_failures=case.max_failures,
        timing=case.timing,
    )
    return replace(trial, begin=scorer.begin) if isinstance(scorer, Listening) else trial
